from datetime import datetime
from typing import Literal

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.kit.db import Base, Row, now, reference
from endoloop.kit.revisions import RevisedRow

Role = Literal["admin", "surgeon", "physician", "researcher"]


class UserRow(RevisedRow):
    __tablename__ = "users"
    __table_args__ = (Index(None, "issuer", "subject", unique=True),)

    username: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    role: Mapped[Role]
    password_hash: Mapped[str | None]
    active: Mapped[bool] = mapped_column(default=True)
    """Accounts are deactivated, never deleted, so that their work keeps its author."""
    issuer: Mapped[str | None]
    subject: Mapped[str | None]
    """With `issuer`, who this is at the sign-on provider. A name or an address proves nothing."""
    admitted_at: Mapped[datetime | None]
    """Of the last sign-on. None if that one showed them to be in no group that has a role."""
    provider_email: Mapped[str | None]

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None

    @property
    def has_sign_on(self) -> bool:
        return self.subject is not None

    @property
    def lacks_group(self) -> bool:
        return self.has_sign_on and self.admitted_at is None


class SessionRow(Row):
    __tablename__ = "sessions"

    token_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int] = reference(UserRow, cascade=True)
    expires_at: Mapped[datetime]

    user: Mapped[UserRow] = relationship(lazy="joined")


class InvitationRow(Row):
    """A one-time link that sets how an account signs in or, with no account, creates the admin."""

    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int | None] = reference(UserRow, cascade=True)
    expires_at: Mapped[datetime]

    user: Mapped[UserRow | None] = relationship()


class TokenRow(Row):
    __tablename__ = "api_tokens"

    token_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int] = reference(UserRow, cascade=True)
    name: Mapped[str]
    expires_at: Mapped[datetime | None]
    last_used_at: Mapped[datetime | None]

    user: Mapped[UserRow] = relationship(lazy="joined")

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= now()


class AttemptsRow(Base):
    """How many passwords were lately tried under one of the limits in `throttle.py`."""

    __tablename__ = "password_attempts"

    key: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    expires_at: Mapped[datetime]
