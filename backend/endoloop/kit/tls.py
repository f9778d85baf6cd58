"""How Endoloop checks the servers that it calls."""

import ssl
from functools import cache
from pathlib import Path


@cache
def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def explain_connection_failure(error: BaseException) -> str:
    """As a clause about the server. It quotes nothing that the server sent."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"its certificate is not trusted ({cause.verify_message.rstrip('.')}). "
                "A hospital’s own authority goes in ENDOLOOP_CA_FILE"
            )
        if isinstance(cause, ssl.SSLError) and cause.reason:
            return f"TLS failed ({cause.reason})"
        cause = cause.__cause__ or cause.__context__
    return "it cannot be reached"
