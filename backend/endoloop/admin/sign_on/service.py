"""From who the provider says that someone is, to their account."""

from typing import NoReturn

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from endoloop.admin.people import service as people
from endoloop.admin.sign_on.identity import Identity
from endoloop.core.accounts import service as accounts
from endoloop.core.accounts.methods import may_sign_on
from endoloop.core.accounts.schemas import NewUser, UserChanges
from endoloop.core.accounts.tables import Role, UserRow
from endoloop.core.audit import service as audit
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, ForbiddenError
from endoloop.kit.revisions import Seen


def admit(
    db: Transaction, identity: Identity, invitation: str | None, address: str | None
) -> UserRow:
    """Groups decide, for the last admin too: whoever is put in an admins' group is the next."""
    user = db.scalar(select(UserRow).filter_by(issuer=identity.issuer, subject=identity.subject))
    if not identity.roles:
        _refuse(db, identity, user, address)
    if invitation:
        user = _link(db, identity, invitation, earlier=user)
        audit.record(db, "link_sign_on", audit.Actor(user.name, user.id, address))
    elif user is None:
        user = _create(db, identity)
        audit.note(db, account=user, detail=f"{user.username}, {user.role}")
        audit.record(db, "create_account", audit.Actor("Single sign-on", address=address))
    accounts.require_active(db, user)
    _require_sign_on(db, user)
    if (role := _role_of(identity, user)) != user.role:
        people.apply_changes(db, user, UserChanges(role=role), Seen())
        audit.record(db, "change_account", audit.Actor("Single sign-on", address=address))
    user.admitted_at, user.provider_email = now(), identity.email
    audit.note(db, detail="by single sign-on")
    audit.record(db, "sign_in", audit.Actor(user.name, user.id, address))
    return user


def _role_of(identity: Identity, user: UserRow) -> Role:
    """Someone in two roles' groups keeps the one in which they have been working."""
    keeps_role = user.role in identity.roles and "admin" not in identity.roles
    return user.role if keeps_role else identity.roles[0]


def _require_sign_on(db: Transaction, user: UserRow) -> None:
    if not may_sign_on(db.settings, user):
        raise ForbiddenError(f"“{user.username}” signs in only with a password.")


def _refuse(
    db: Transaction, identity: Identity, user: UserRow | None, address: str | None
) -> NoReturn:
    """Their work and tokens are kept, since the fault may be in a setting."""
    if user and may_sign_on(db.settings, user):
        db.lock(user)
        user.admitted_at = None
        accounts.revoke_access(db, user, keep_tokens=True)
    audit.note(db, detail=f"{identity.username} is in no group that has a role")
    actor = (
        audit.Actor(user.name, user.id, address) if user else audit.Actor("Someone", None, address)
    )
    audit.record(db, "refuse_sign_on", actor)
    db.commit()
    raise ForbiddenError(
        f"You signed in as {identity.username}, who is in no group that may use Endoloop. "
        "Ask your IT department to add you to one."
    )


def _create(db: Transaction, identity: Identity) -> UserRow:
    """A likely owner of an earlier account is stopped, or their work would seem to be lost."""
    plain = accounts.find_user(db, identity.username.partition("@")[0])
    unlinked = plain if plain and plain.issuer != identity.issuer else None
    if namesake := accounts.find_user(db, identity.username) or unlinked:
        advice = "Ask an admin for a one-time link."
        if not db.settings.password_only_for:
            advice = (
                "If it is yours, sign in with its password and link it under Account. "
                "Otherwise ask an admin for a one-time link."
            )
        raise ConflictError(
            f"An account called “{namesake.username}” exists, and is not linked to you. {advice}"
        )
    new = NewUser(username=identity.username, name=identity.name, role=identity.roles[0])
    try:
        user = accounts.create_user(db, new)
    except IntegrityError as error:
        raise ConflictError("Another tab has just signed you in. Try again.") from error
    user.issuer, user.subject = identity.issuer, identity.subject
    return user


def _link(db: Transaction, identity: Identity, token: str, earlier: UserRow | None) -> UserRow:
    """`earlier` is the account that this identity has had so far."""
    user = accounts.get_invitation(db, token).user
    if user is None:
        raise ForbiddenError("The first admin signs in with a password.")
    db.commit()  # Locks are taken in one order everywhere: admins, an account, its link.
    is_only_admin = people.is_only_admin(db, user)
    accounts.require_active(db, user)
    accounts.get_invitation(db, token)
    _require_sign_on(db, user)
    if is_only_admin and "admin" not in identity.roles:
        raise ConflictError(
            f"You are the only admin, and {identity.username} is in no group of admins. "
            "Join one, or make another admin first."
        )
    if earlier and earlier is not user:
        db.lock(earlier)
        if earlier.active:
            raise ConflictError(
                f"You have signed in here before, as “{earlier.username}”. "
                "Ask an admin to deactivate that account, and then link this one."
            )
        earlier.issuer = earlier.subject = earlier.admitted_at = None
        db.flush()
    # Tokens that were made under another identity may be another person's.
    accounts.revoke_access(db, user, keep_tokens=not user.has_sign_on or earlier is user)
    user.issuer, user.subject, user.password_hash = identity.issuer, identity.subject, None
    return user
