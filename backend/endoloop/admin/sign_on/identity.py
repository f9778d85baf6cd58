"""What the provider's claims say of a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from endoloop.core.accounts.tables import Role
from endoloop.kit.errors import ForbiddenError
from endoloop.kit.settings import Settings
from endoloop.kit.web import MailAddress, Name

Claims = Mapping[str, Any]

_NAME = TypeAdapter[str](Name)
_ADDRESS = TypeAdapter[str](MailAddress)


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    username: str
    name: str
    email: str | None
    roles: list[Role]
    """Those that their groups give, admin first."""


def identity_in(settings: Settings, claims: Claims) -> Identity:
    if settings.oidc_groups_claim in claims.get("_claim_names", {}):
        raise ForbiddenError(
            "You are in more groups than the provider can list. "
            "Ask your IT department to send only those that Endoloop uses."
        )
    groups, subject = groups_in(settings, claims) or set(), str(claims["sub"])
    email = _valid(_ADDRESS, claims.get("email"))
    username = _valid(_NAME, claims.get("preferred_username")) or email or subject
    return Identity(
        issuer=claims["iss"],
        subject=subject,
        username=username[:200].casefold(),
        name=_valid(_NAME, claims.get("name")) or username[:200],
        email=None if claims.get("email_verified") is False else email,
        roles=[role for role in get_args(Role) if groups & _groups_of(settings, role)],
    )


def groups_in(settings: Settings, claims: Claims) -> set[str] | None:
    """A claim's name may have dots of its own, or lead through them to a nested one."""
    found: object = claims.get(settings.oidc_groups_claim)
    if found is None:
        found = claims
        for key in settings.oidc_groups_claim.split("."):
            found = found.get(key) if isinstance(found, Mapping) else None
    if isinstance(found, str):
        return {found}
    return {str(each) for each in found} if isinstance(found, list) else None


def _groups_of(settings: Settings, role: Role) -> set[str]:
    listed: str = getattr(settings, f"oidc_{role}_groups")
    return {each.strip() for each in listed.split(";")} - {""}


def _valid(kind: TypeAdapter[str], claim: object) -> str | None:
    try:
        return kind.validate_python(claim)
    except ValidationError:
        return None
