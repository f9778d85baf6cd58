from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import PhaseRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Base, Row, reference
from endoloop.surgical.queue.tables import ClipRow

LabelSource = Literal[
    "answered", "second_opinion", "adjudicated", "imported", "edited", "confirmed"
]


class LabelRow(Row):
    """A fact about a range of frames. `methods.labels.resolve` says which holds."""

    __tablename__ = "labels"

    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    start_frame: Mapped[int]
    end_frame: Mapped[int]
    phase_id: Mapped[int | None] = reference(PhaseRow)
    """None when its author was unsure."""
    source: Mapped[LabelSource]
    author_id: Mapped[int | None] = reference(UserRow, index=True)
    """None for an import from the command line."""
    batch: Mapped[UUID] = mapped_column(index=True)
    seconds: Mapped[float] = mapped_column(default=0)
    """The time spent on a batch is on its first label."""
    clip_id: Mapped[int | None] = reference(ClipRow, cascade=True, index=True)
    retracted_at: Mapped[datetime | None]

    clip: Mapped[ClipRow | None] = relationship()
    author: Mapped[UserRow | None] = relationship()


class FinishedOperationRow(Base):
    """An operation with no question left. Derived from its labels, to learn priors from."""

    __tablename__ = "finished_operations"

    video_id: Mapped[int] = mapped_column(
        ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True
    )
    runs: Mapped[list[tuple[int, int, int]]] = mapped_column(JSON)
    """Start sample, end sample and phase id."""
