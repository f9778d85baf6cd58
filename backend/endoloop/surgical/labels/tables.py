from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, declared_attr, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import PhaseRow, TrackKind, TrackRow
from endoloop.core.videos.label_revisions import watch
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Base, Row, now, reference
from endoloop.surgical.queue.tables import ClipRow

LabelSource = Literal[
    "answered", "second_opinion", "adjudicated", "imported", "edited", "confirmed"
]


class RatingRow(Row):
    """One rater's own timelines of an operation, made blind to all others."""

    __tablename__ = "ratings"

    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    rater_id: Mapped[int | None] = reference(UserRow, index=True)
    imported_name: Mapped[str | None]
    """What an imported file calls a rater who has no account."""
    is_qualification: Mapped[bool] = mapped_column(default=False)
    """It measures the rater against the reference, and counts for nothing else."""
    submitted_at: Mapped[datetime | None]

    video: Mapped[VideoRow] = relationship()
    rater: Mapped[UserRow | None] = relationship()

    @property
    def project_id(self) -> int:
        return self.video.project_id

    @property
    def video_name(self) -> str:
        return self.video.name

    @property
    def rater_name(self) -> str:
        return self.rater.name if self.rater else self.imported_name or ""


class ReferenceLockRow(Base):
    """While it exists, none of the operation's own labels changes, on any track."""

    __tablename__ = "reference_locks"

    video_id: Mapped[int] = mapped_column(
        ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True
    )
    locked_by_id: Mapped[int] = reference(UserRow)
    locked_at: Mapped[datetime] = mapped_column(default=now)

    video: Mapped[VideoRow] = relationship()
    locked_by: Mapped[UserRow] = relationship()

    @property
    def video_name(self) -> str:
        return self.video.name


class UnlockingRow(Row):
    """Not only in the audit log: its reason may speak of the patient, and must be erasable."""

    __tablename__ = "reference_unlockings"

    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    author_id: Mapped[int] = reference(UserRow)
    reason: Mapped[str]

    author: Mapped[UserRow] = relationship()


class StatementRow(Row):
    """What someone said on a tier. It is only ever added, or retracted."""

    __abstract__ = True

    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    track_id: Mapped[int] = reference(TrackRow)
    rating_id: Mapped[int | None] = reference(RatingRow, cascade=True, index=True)
    source: Mapped[LabelSource]
    author_id: Mapped[int | None] = reference(UserRow, index=True)
    """None for an import from the command line."""
    batch: Mapped[UUID] = mapped_column(index=True)
    seconds: Mapped[float] = mapped_column(default=0)
    """The time spent on a batch is on its first row."""
    retracted_at: Mapped[datetime | None]

    @declared_attr.directive
    def __table_args__(cls) -> tuple[Index]:  # noqa: N805
        # Without it, SQLite looks for one tier among all the statements that have no rating.
        return (Index(None, "video_id", "track_id", "rating_id"),)

    @declared_attr
    def author(cls) -> Mapped[UserRow | None]:  # noqa: N805
        return relationship(UserRow)


class LabelRow(StatementRow):
    """On an exclusive track. `methods.labels.resolve` says which holds."""

    __tablename__ = "labels"

    start_frame: Mapped[int]
    end_frame: Mapped[int]
    phase_id: Mapped[int | None] = reference(PhaseRow)
    """None when its author was unsure."""
    clip_id: Mapped[int | None] = reference(ClipRow, cascade=True, index=True)

    clip: Mapped[ClipRow | None] = relationship()


class MarkRow(StatementRow):
    """On an overlapping track. `methods.presence.resolve` says which holds."""

    __tablename__ = "marks"

    start_frame: Mapped[int]
    end_frame: Mapped[int]
    phase_id: Mapped[int] = reference(PhaseRow)
    is_present: Mapped[bool | None]
    """None makes the frames unreviewed again."""
    attributes: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)


class ValueRow(StatementRow):
    """On a whole-video track. The last one holds."""

    __tablename__ = "video_values"

    phase_id: Mapped[int | None] = reference(PhaseRow)
    """None clears it."""


STATEMENT_TABLES: dict[TrackKind, type[StatementRow]] = {
    "exclusive": LabelRow,
    "overlapping": MarkRow,
    "whole_video": ValueRow,
}
watch(RatingRow, *STATEMENT_TABLES.values())


class FinishedOperationRow(Base):
    """A tier with no question left. Derived from its labels, to learn priors from."""

    __tablename__ = "finished_operations"
    __table_args__ = (Index(None, "track_id", "video_id"),)

    video_id: Mapped[int] = mapped_column(
        ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True
    )
    track_id: Mapped[int] = mapped_column(ForeignKey("tracks.id"), primary_key=True)
    runs: Mapped[list[tuple[int, int, int]]] = mapped_column(JSON)
    """Start sample, end sample and phase id."""
