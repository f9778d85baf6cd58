"""API tokens, with which a script acts as the person who made them."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial

from sqlalchemy import select, update

from endoloop.core.accounts.digests import digest
from endoloop.core.accounts.methods import require_recent_admission
from endoloop.core.accounts.schemas import NewToken
from endoloop.core.accounts.service import require_active
from endoloop.core.accounts.tables import TokenRow, UserRow
from endoloop.kit.db import Installation, Transaction, now
from endoloop.kit.errors import DatabaseUnavailableError, NotFoundError, NotSignedInError

PREFIX = "endoloop_"
_LAST_USE_PRECISION = timedelta(minutes=1)


def create_token(db: Transaction, user: UserRow, new_token: NewToken) -> tuple[TokenRow, str]:
    """The row, and the secret, which is stored nowhere."""
    require_active(db, user)
    secret = PREFIX + secrets.token_urlsafe()
    expires_at = now() + timedelta(days=new_token.days) if new_token.days else None
    row = TokenRow(token_hash=digest(secret), user=user, name=new_token.name, expires_at=expires_at)
    return db.insert(row), secret


def list_tokens(db: Transaction, user: UserRow) -> Sequence[TokenRow]:
    return db.scalars(select(TokenRow).where(TokenRow.user == user).order_by(TokenRow.id)).all()


def get_own_token(db: Transaction, user: UserRow, token_id: int) -> TokenRow:
    token = db.get(TokenRow, token_id)
    if token is None or token.user_id != user.id:
        raise NotFoundError("You have no such token.")
    return token


def user_of_token(installation: Installation, db: Transaction, secret: str) -> UserRow:
    token = db.scalar(select(TokenRow).where(TokenRow.token_hash == digest(secret)))
    if token is None:
        raise NotSignedInError("This API token is wrong, or has been revoked.")
    if token.is_expired:
        raise NotSignedInError("This API token has expired.")
    require_recent_admission(db.settings, token.user)
    if token.last_used_at is None or now() - token.last_used_at > _LAST_USE_PRECISION:
        # Afterwards, since the request's own transaction may be one that only reads.
        db.after_commit.append(partial(_note_use, installation, token.id))
    return token.user


def _note_use(installation: Installation, token_id: int) -> None:
    # The request has succeeded by now, and a full disk must not make it look failed.
    with suppress(DatabaseUnavailableError), installation.transaction() as db:
        db.execute(update(TokenRow).where(TokenRow.id == token_id).values(last_used_at=now()))
