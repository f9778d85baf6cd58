import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import bindparam, delete, select

from endoloop.core.accounts import throttle
from endoloop.core.accounts.digests import digest
from endoloop.core.accounts.methods import may_use_password
from endoloop.core.accounts.passwords import hash_password, is_password
from endoloop.core.accounts.schemas import Acceptance, Credentials, NewUser, PasswordChange, Person
from endoloop.core.accounts.tables import InvitationRow, SessionRow, TokenRow, UserRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import (
    ConflictError,
    ForbiddenError,
    InputError,
    NotFoundError,
    NotSignedInError,
)

INVITATION_LIFETIME = timedelta(days=7)


def distinct_names(db: Transaction) -> dict[int, str]:
    """By id. Files know people only by name, so namesakes have their usernames added."""
    users = db.execute(select(UserRow.id, UserRow.name, UserRow.username)).all()
    holders = Counter(name for _, name, _ in users)
    return {id: f"{name} ({login})" if holders[name] > 1 else name for id, name, login in users}


def people_by_id(db: Transaction) -> dict[int, Person]:
    return {row.id: Person.of(row) for row in db.execute(select(UserRow.id, UserRow.name))}


def create_user(db: Transaction, user: NewUser) -> UserRow:
    if find_user(db, user.username):
        raise ConflictError(f"The username “{user.username}” is taken.")
    return db.insert(UserRow(**user.model_dump()))


def find_user(db: Transaction, username: str) -> UserRow | None:
    return db.scalar(select(UserRow).where(UserRow.username == username.casefold()))


def get_user(db: Transaction, user_id: int) -> UserRow:
    if user := db.get(UserRow, user_id):
        return user
    raise NotFoundError("There is no such account.")


def require_active(db: Transaction, user: UserRow) -> None:
    """Locks the account, so that nothing is issued while a deactivation revokes the rest."""
    db.lock(user)
    if not user.active:
        raise ConflictError(f"{user.name}’s account is deactivated. An admin can reactivate it.")


def revoke_access(db: Transaction, user: UserRow, *, keep_tokens: bool = False) -> None:
    """End the account's sessions, one-time links and API tokens."""
    db.execute(delete(SessionRow).where(SessionRow.user_id == user.id))
    db.execute(delete(InvitationRow).where(InvitationRow.user_id == user.id))
    if not keep_tokens:
        db.execute(delete(TokenRow).where(TokenRow.user_id == user.id))


def reset_password(db: Transaction, user: UserRow, password_hash: str) -> None:
    """Whoever knew the old password may have made tokens with it, so those go too."""
    if not may_use_password(db.settings, user):
        raise ForbiddenError(f"This account signs in with {db.settings.oidc_name}, not a password.")
    user.password_hash = password_hash
    user.issuer = user.subject = user.admitted_at = None
    revoke_access(db, user)


@contextmanager
def confirming_password(db: Transaction, user: UserRow, password: str) -> Iterator[None]:
    """The block runs between transactions, so it may be slow. After it the account is locked."""
    limits, checked_hash = throttle.password_change_limits(user), _usable_hash(db, user)
    throttle.count_attempt(db, limits)
    if not is_password(password, checked_hash):
        raise ForbiddenError("The current password is wrong.")
    yield
    _require_unchanged(db, user, checked_hash)
    throttle.forgive(db, limits)


def change_password(db: Transaction, user: UserRow, change: PasswordChange) -> None:
    with confirming_password(db, user, change.current_password):
        new_hash = hash_password(change.password)
    user.password_hash = new_hash
    revoke_access(db, user, keep_tokens=True)


def authenticate(db: Transaction, credentials: Credentials, client: throttle.Client) -> UserRow:
    user = find_user(db, credentials.username)
    limits = throttle.sign_in_limits(credentials.username, user, client)
    throttle.count_attempt(db, limits)
    checked_hash = _usable_hash(db, user) if user else None
    if not is_password(credentials.password, checked_hash) or user is None:
        raise NotSignedInError("The username or password is wrong.")
    _require_unchanged(db, user, checked_hash)
    throttle.forgive(db, limits)
    return user


def _usable_hash(db: Transaction, user: UserRow) -> str | None:
    return user.password_hash if may_use_password(db.settings, user) else None


def _require_unchanged(db: Transaction, user: UserRow, checked_hash: str | None) -> None:
    """No lock was held while the password was being checked."""
    require_active(db, user)
    if user.password_hash != checked_hash:
        raise NotSignedInError("The password has just been changed.")


def invite(db: Transaction, user: UserRow | None) -> str:
    """The path of a new one-time link."""
    return f"/welcome/{issue_invitation(db, user, INVITATION_LIFETIME)}"


def issue_invitation(db: Transaction, user: UserRow | None, lifetime: timedelta) -> str:
    """Its token. It replaces the account's earlier ones."""
    if user:
        require_active(db, user)
    user_id = user.id if user else None
    db.execute(delete(InvitationRow).where(InvitationRow.user_id == user_id))
    token = secrets.token_urlsafe()
    expires_at = now() + lifetime
    db.add(InvitationRow(token_hash=digest(token), user_id=user_id, expires_at=expires_at))
    return token


def invite_first_admin(db: Transaction) -> str | None:
    """With passwords off, the admin who keeps one must have one, whatever others there are."""
    if _lacks_first_admin(db):
        return invite(db, None)
    if not (username := db.settings.password_only_for):
        return None
    user = find_user(db, username)
    if not (user and user.active and user.role == "admin"):
        raise InputError(f"ENDOLOOP_PASSWORD_ONLY_FOR: “{username}” is not an active admin.")
    return None if user.has_password else invite(db, user)


def _lacks_first_admin(db: Transaction) -> bool:
    if username := db.settings.password_only_for:
        return find_user(db, username) is None
    return not db.scalar(select(UserRow.id).where(UserRow.role == "admin").limit(1))


def get_invitation(db: Transaction, token: str) -> InvitationRow:
    invitation = db.scalar(
        select(InvitationRow)
        .where(InvitationRow.token_hash == digest(token), InvitationRow.expires_at > now())
        .with_for_update()
    )
    # The first admin may have come by single sign-on, and left their link in the server's output.
    if invitation is None or not (invitation.user_id or _lacks_first_admin(db)):
        raise NotFoundError("This link has been used or has expired. Ask an admin for a new one.")
    return invitation


def accept_invitation(db: Transaction, token: str, acceptance: Acceptance) -> UserRow:
    user = get_invitation(db, token).user
    db.commit()
    password_hash = hash_password(acceptance.password)
    if user:
        db.lock(user)
    # Again, as the link may have been used or revoked during the hashing.
    db.delete(get_invitation(db, token))
    if user is None:
        if not (acceptance.username and acceptance.name):
            raise InputError("The first admin needs a name and a username.")
        if (required := db.settings.password_only_for) not in {None, acceptance.username}:
            raise InputError(f"Only the username “{required}” may have a password here.")
        admin = NewUser(username=acceptance.username, name=acceptance.name, role="admin")
        user = create_user(db, admin)
    reset_password(db, user, password_hash)
    return user


def start_session(db: Transaction, user: UserRow) -> str:
    db.execute(delete(SessionRow).where(SessionRow.expires_at < now()))
    token = secrets.token_urlsafe()
    expires_at = now() + timedelta(hours=db.settings.session_hours)
    db.add(SessionRow(token_hash=digest(token), user_id=user.id, expires_at=expires_at))
    return token


def end_session(db: Transaction, token: str) -> None:
    db.execute(delete(SessionRow).where(SessionRow.token_hash == digest(token)))


_USER_OF_SESSION = (
    select(UserRow)
    .join(SessionRow)
    .where(
        SessionRow.token_hash == bindparam("token_hash"), SessionRow.expires_at > bindparam("now")
    )
)


def user_of_session(db: Transaction, token: str | None) -> UserRow:
    user = db.scalar(_USER_OF_SESSION, {"token_hash": digest(token or ""), "now": now()})
    if user is None:
        raise NotSignedInError("Please sign in.")
    return user
