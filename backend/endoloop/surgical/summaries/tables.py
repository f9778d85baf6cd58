from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.kit.db import Base
from endoloop.surgical.queue.tables import ClipRow

TimedLanes = list[list[tuple[int, int, int, float]]]
"""Each run's start frame, end frame, category and start in seconds."""


class Paired(NamedTuple):
    """Two surgeons' answers to one clip."""

    first_author_id: int | None
    second_author_id: int | None
    first_phase_id: int
    second_phase_id: int


class Worked(NamedTuple):
    """By one person. Imports are nobody's work."""

    author_id: int
    changes: int
    seconds: float
    rating_seconds: float
    last_at: str  # ISO 8601, in UTC
    # The rest is of their standing labels among the project's own.
    first_label_id: int | None
    answers: int
    standing_seconds: float


class Rated(NamedTuple):
    rater_id: int | None
    imported_name: str | None
    is_qualification: bool
    is_handed_in: bool
    lanes: TimedLanes | None  # None if nothing is labelled


class Used(NamedTuple):
    """One label of an overlapping track, during one phase."""

    label_id: int
    phase_id: int
    present_s: float
    reviewed_s: float
    example: tuple[bool, float, float]  # is present, seconds and start


class SummaryRow(Base):
    """Of one track of one operation. Only `service` writes one, and any may be deleted.

    JSON gives plain lists back for the tuples above.
    """

    __tablename__ = "summaries"
    # Whether any is out of date is asked often, and should not read the wide rows.
    __table_args__ = (
        Index(
            "ix_summaries_stamp",
            *("track_id", "video_id", "label_revision", "mask_revision", "settings", "priors"),
            "learnable_samples",
        ),
    )

    video_id: Mapped[int] = mapped_column(
        ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True
    )
    track_id: Mapped[int] = mapped_column(ForeignKey("tracks.id"), primary_key=True)

    # What it was made from.
    label_revision: Mapped[int]
    mask_revision: Mapped[int]
    settings: Mapped[str]
    """A digest."""
    priors: Mapped[str | None]
    """A digest. None if nothing is spread."""

    labelled_share: Mapped[float]
    answers: Mapped[int]
    is_confirmed: Mapped[bool]
    is_vouched_for: Mapped[bool]
    to_recheck: Mapped[int]
    learnable_samples: Mapped[int]
    covered_share: Mapped[float]
    """Labelled or blanked."""

    examples: Mapped[list[list[int]] | None] = mapped_column(JSON(none_as_null=True))
    """Of each label, the samples stated present, and on an overlapping track those absent."""
    runs: Mapped[list[tuple[int, float, float]]] = mapped_column(JSON)
    """Phase id, start and end in seconds."""
    used: Mapped[list[Used]] = mapped_column(JSON)
    worked: Mapped[list[Worked]] = mapped_column(JSON)
    paired: Mapped[list[Paired]] = mapped_column(JSON)
    rated: Mapped[list[Rated] | None] = mapped_column(JSON(none_as_null=True))
    reference: Mapped[TimedLanes | None] = mapped_column(JSON(none_as_null=True))
    """Only where it has raters."""


class DisputeRow(Base):
    """Part of its tier's summary."""

    __tablename__ = "disputes"
    __table_args__ = (Index(None, "track_id", "is_settled", "since", "video_id"),)

    clip_id: Mapped[int] = mapped_column(
        ForeignKey("clips.id", ondelete="CASCADE"), primary_key=True
    )
    video_id: Mapped[int] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"), index=True)
    track_id: Mapped[int] = mapped_column(ForeignKey("tracks.id"))
    since: Mapped[int]
    """The id of the label that made it a dispute."""
    is_settled: Mapped[bool]
    revision: Mapped[int]
    timing: Mapped[dict[str, Any]] = mapped_column(JSON)
    """The fields of its `Clip` that come from the video's index."""
    opinions: Mapped[list[tuple[int, int | None]]] = mapped_column(JSON)
    """The ids of author and phase, as for the next."""
    decision: Mapped[tuple[int, int | None] | None] = mapped_column(JSON(none_as_null=True))
    decided_at: Mapped[datetime | None]

    clip: Mapped[ClipRow] = relationship()
