from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Base, Row, reference


class NoticeRow(Row):
    """About one video or round. People are shown a topic's rows together, as one notice."""

    __tablename__ = "notices"
    __table_args__ = (Index(None, "user_id", "project_id", "topic"),)

    user_id: Mapped[int] = reference(UserRow, cascade=True)
    project_id: Mapped[int] = reference(ProjectRow, cascade=True)
    topic: Mapped[str]
    video_id: Mapped[int | None] = reference(VideoRow, cascade=True, index=True)
    round_id: Mapped[int | None] = reference(RoundRow, cascade=True)
    read_at: Mapped[datetime | None]
    awaits_mail: Mapped[bool] = mapped_column(default=True, index=True)
    is_recurring: Mapped[bool] = mapped_column(default=False)
    """Its topic's, so that the mailer can tell in one query whose turn it is."""


class MailboxRow(Base):
    """A person's choices about mail, and how sending to them stands."""

    __tablename__ = "mailboxes"

    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    address: Mapped[str | None]
    """In place of the one that the sign-on provider gives."""
    wants_mail: Mapped[bool] = mapped_column(default=True)
    wants_test: Mapped[bool] = mapped_column(default=False)
    held_until: Mapped[datetime | None]
    """The lease of the process that is sending."""
    reminded_at: Mapped[datetime | None]
    """When a mail last told of a recurring topic."""
    tried_at: Mapped[datetime | None]
    failure: Mapped[str | None]
    """Of the last try."""
