"""The code flow, with PKCE, state and a nonce. The server stores nothing of an attempt.

All three derive from one secret, which the tab that began keeps. A cookie would not do: any of a
hospital's other sites could plant one.
"""

import hmac
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import StarletteIntegration, StarletteOAuth2App

from endoloop.admin.sign_on.identity import Identity, groups_in, identity_in
from endoloop.admin.sign_on.schemas import SignOnAttempt, SignOnReturn
from endoloop.core.accounts.digests import digest
from endoloop.kit.errors import ForbiddenError, ProviderError
from endoloop.kit.settings import Settings
from endoloop.kit.tls import explain_connection_failure, tls_context

_PATIENCE_S = 10
_START_AGAIN = "This sign-in has expired, or was begun elsewhere. Please start again."

logger = logging.getLogger(__name__)


async def begin(settings: Settings, *, ask_again: bool) -> SignOnAttempt:
    secret = secrets.token_urlsafe()
    with _explaining_failures():
        request = await _client(settings).create_authorization_url(
            _return_url(settings),
            state=_derive("state", secret),
            nonce=_derive("nonce", secret),
            code_verifier=_derive("verifier", secret),
            **({"prompt": "login"} if ask_again else {}),
        )
    return SignOnAttempt(url=request["url"], secret=secret)


async def identify(settings: Settings, back: SignOnReturn) -> Identity:
    if not hmac.compare_digest(back.state, _derive("state", back.secret)):
        raise ForbiddenError(_START_AGAIN)
    with _explaining_failures():
        client = _client(settings)
        token = await client.fetch_access_token(
            _return_url(settings), code=back.code, code_verifier=_derive("verifier", back.secret)
        )
        claims = await client.parse_id_token(token, _derive("nonce", back.secret))
        if claims is None:
            raise AuthlibBaseError("no_id_token")
        is_brief = groups_in(settings, claims) is None or "name" not in claims
        if is_brief and "userinfo_endpoint" in client.server_metadata:
            token["userinfo"] = claims  # Authlib then checks that both are about one person.
            return identity_in(settings, {**await client.userinfo(token=token), **claims})
    return identity_in(settings, claims)


def _client(settings: Settings) -> StarletteOAuth2App:
    """A new one reads the provider's settings and keys afresh, and so notices an outage."""
    assert settings.oidc_issuer
    secret = settings.oidc_client_secret
    return StarletteOAuth2App(
        StarletteIntegration("provider"),
        client_id=settings.oidc_client_id,
        client_secret=secret.get_secret_value() if secret else None,
        issuer=settings.oidc_issuer,
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": " ".join(dict.fromkeys(["openid", *settings.oidc_scopes.split()])),
            "code_challenge_method": "S256",
            "timeout": _PATIENCE_S,
            "verify": tls_context(settings.ca_file),
        },
    )


def _return_url(settings: Settings) -> str:
    return f"{settings.public_url}/sign-on"


def _derive(purpose: str, secret: str) -> str:
    return digest(f"{purpose} {secret}")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, httpx2.HTTPError, OSError, ValueError) as error:
        if isinstance(error, AuthlibBaseError) and error.error == "invalid_grant":
            raise ForbiddenError(_START_AGAIN) from error
        cause = _cause_of(error)
        logger.warning("The sign-on provider failed", extra={"cause": cause})
        raise ProviderError(
            f"The sign-in service is not available: {cause}. Try again later, or tell an admin."
        ) from error


def _cause_of(error: Exception) -> str:
    if isinstance(error, AuthlibBaseError):
        return f"it and Endoloop’s settings disagree ({error.error})"
    if isinstance(error, httpx2.HTTPStatusError):
        return f"it answered with error {error.response.status_code}"
    if isinstance(error, httpx2.HTTPError | OSError):
        return explain_connection_failure(error)
    return "its answer cannot be read"
