from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import PhaseRow, ProjectRow, TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Row, reference
from endoloop.media.breaks import sample_breaks
from endoloop.media.index import FrameIndex
from endoloop.methods.breaks import clips_ending_at

ClipState = Literal["prefetched", "queued", "answered", "withdrawn"]
ClipReason = Literal["opening", "boundary", "spot_check", "recheck", "second_opinion", "presence"]

FOLLOW_UPS: tuple[ClipReason, ...] = ("boundary", "spot_check", "recheck")


class ClipRow(Row):
    """A question about one sample: the clip's last. Only clips that were queued have a row.

    On an overlapping track it is about one label, in all of the clip.
    A clip that is no longer wanted is withdrawn, not deleted: its answer may be on its way.
    """

    __tablename__ = "clips"
    # A lease finds its clips by these, without reading the whole queue.
    __table_args__ = (
        Index(None, "track_id", "state", "rank", "id"),
        Index(None, "track_id", "state", "video_id", "rank", "id"),
        Index(None, "track_id", "state", "reason"),
        Index(None, "track_id", "state", "holder_id"),
        Index(None, "track_id", "state", "lease_ends_at"),
    )

    project_id: Mapped[int] = reference(ProjectRow)
    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    track_id: Mapped[int] = reference(TrackRow)
    sample: Mapped[int]
    state: Mapped[ClipState] = mapped_column(default="queued")
    reason: Mapped[ClipReason]
    rank: Mapped[int] = mapped_column(default=0)
    """Lower is asked sooner."""
    holder_id: Mapped[int | None] = reference(UserRow, index=True)
    lease_ends_at: Mapped[datetime | None]

    label_id: Mapped[int | None] = reference(PhaseRow)
    """What an overlapping track's clip asks about."""

    # Of an opening clip that a model picked.
    model_id: Mapped[int | None] = reference(ModelRow, index=True)
    dependency_score: Mapped[float | None]
    dependencies: Mapped[list[list[float]] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )

    # Of a follow-up.
    likely_phase_ids: Mapped[list[int]] = mapped_column(JSON, default=list)
    filmstrip: Mapped[dict[str, int] | None] = mapped_column(JSON(none_as_null=True))

    parent_id: Mapped[int | None] = mapped_column(
        ForeignKey("clips.id", ondelete="CASCADE"), index=True
    )
    """The clip that this one repeats for a second opinion, or was prefetched behind."""
    if_phase_id: Mapped[int | None] = reference(PhaseRow)
    """The answer to the parent that makes a prefetched clip the next question."""
    not_for_id: Mapped[int | None] = reference(UserRow)
    """Who gave the first opinion."""

    video: Mapped[VideoRow] = relationship()
    track: Mapped[TrackRow] = relationship()

    def first_sample(self, index: FrameIndex) -> int:
        length = self.video.project.clip_length
        return int(clips_ending_at(self.sample, length, sample_breaks(index))[0])

    @property
    def blind(self) -> bool:
        return self.reason == "second_opinion"
