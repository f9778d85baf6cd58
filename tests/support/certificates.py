"""A hospital's own authority, and what it signs."""

import subprocess
from types import SimpleNamespace


def certificate_for_localhost(folder):
    """It signs itself, so it is also the authority that a client has to trust."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    command = [*request.split(), *names, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return SimpleNamespace(path=certificate, key=key)
