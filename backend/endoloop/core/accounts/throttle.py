"""Limits on guessing passwords, counted in the database so that every process shares them."""

import hmac
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from sqlalchemy import delete, update
from sqlalchemy.dialects import postgresql, sqlite

from endoloop.core.accounts.digests import digest
from endoloop.core.accounts.tables import AttemptsRow, UserRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ThrottledError

WINDOW = timedelta(minutes=5)
PER_PERSON = 5
PER_USERNAME = 20
PER_ADDRESS = 100


@dataclass(frozen=True)
class Client:
    address: str
    cookies: Mapping[str, str]


@dataclass(frozen=True)
class Limit:
    subject: tuple[str, ...]
    attempts: int

    @property
    def key(self) -> str:
        # Hashed, because people type their password as their username.
        return digest(json.dumps(self.subject))


def known_browser_cookie(user: UserRow) -> tuple[str, str]:
    """The name and value that show a browser to have known the account's present password."""
    proof = hmac.new((user.password_hash or "").encode(), b"known browser", "sha256")
    return f"endoloop_known_{user.id}", proof.hexdigest()


def sign_in_limits(username: str, user: UserRow | None, client: Client) -> list[Limit]:
    """A known browser has a count of its own, which no stranger's guesses can use up."""
    if user and user.has_password:
        name, value = known_browser_cookie(user)
        if hmac.compare_digest(client.cookies.get(name, "").encode(), value.encode()):
            return [Limit(("known browser", username, client.address), PER_PERSON)]
    return [
        Limit(("person", username, client.address), PER_PERSON),
        Limit(("username", username), PER_USERNAME),
        Limit(("address", client.address), PER_ADDRESS),
    ]


def password_change_limits(user: UserRow) -> list[Limit]:
    return [Limit(("password change", user.username), PER_PERSON)]


def count_attempt(db: Transaction, limits: Sequence[Limit]) -> None:
    """Commits before the password is checked, so guesses sent at once are all counted.

    An attempt that is refused here is rolled back, and so never makes the wait longer.
    """
    db.execute(delete(AttemptsRow).where(AttemptsRow.expires_at <= now()))
    db.commit()
    insert = sqlite.insert if db.get_bind().dialect.name == "sqlite" else postgresql.insert
    blocked_until = []
    for limit in limits:
        count, expires_at = db.execute(
            insert(AttemptsRow)
            .values(key=limit.key, count=1, expires_at=now() + WINDOW)
            .on_conflict_do_update(index_elements=["key"], set_={"count": AttemptsRow.count + 1})
            .returning(AttemptsRow.count, AttemptsRow.expires_at)
        ).one()
        if count > limit.attempts:
            blocked_until.append(expires_at)
    if blocked_until:
        seconds = max(1, ceil((max(blocked_until) - now()).total_seconds()))
        wait = "a minute" if seconds <= 60 else f"{ceil(seconds / 60)} minutes"
        raise ThrottledError(f"Too many wrong passwords. Try again in {wait}.", seconds)
    db.commit()


def forgive(db: Transaction, limits: Sequence[Limit]) -> None:
    """After a right password: the person starts afresh, and shared counts lose this attempt."""
    own, *shared = limits
    db.execute(delete(AttemptsRow).where(AttemptsRow.key == own.key))
    for limit in shared:
        counted = update(AttemptsRow).where(AttemptsRow.key == limit.key)
        db.execute(counted.values(count=AttemptsRow.count - 1))
