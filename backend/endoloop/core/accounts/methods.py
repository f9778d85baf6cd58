"""Who signs in with a password, and who through the provider."""

from datetime import timedelta

from endoloop.core.accounts.tables import UserRow
from endoloop.kit.db import now
from endoloop.kit.errors import NotSignedInError
from endoloop.kit.settings import Settings


def may_use_password(settings: Settings, user: UserRow) -> bool:
    """Beside single sign-on, a password would let in someone who has lost their group."""
    if settings.password_only_for:
        return user.username == settings.password_only_for
    return not (settings.oidc_issuer and user.has_sign_on)


def may_sign_on(settings: Settings, user: UserRow) -> bool:
    """The admin who keeps a password depends on the provider in nothing."""
    return bool(settings.oidc_issuer) and user.username != settings.password_only_for


def require_recent_admission(settings: Settings, user: UserRow) -> None:
    """For API tokens. Groups are seen only at a sign-on, and a leaver never makes another."""
    if not (user.has_sign_on and may_sign_on(settings, user)):
        return
    lifetime = timedelta(days=settings.oidc_token_days)
    if user.admitted_at is None or now() - user.admitted_at > lifetime:
        raise NotSignedInError("This API token is suspended until its owner next signs in.")
