"""A tier, as ELAN calls it, is one track of one operation: the project's labels, or one rater's."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import ColumnElement, and_, select

from endoloop.core.projects.tables import TrackKind, TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.surgical.labels.tables import RatingRow, ReferenceLockRow, StatementRow
from endoloop.surgical.queue.tables import ClipRow

Statement = TypeVar("Statement", bound=StatementRow)
TierKey = tuple[int, int | None]
"""Within a track: the ids of its video and its rating."""

LOCKED_VIDEO_IDS = select(ReferenceLockRow.video_id).correlate(None)


@dataclass(frozen=True)
class Tier:
    video: VideoRow
    track: TrackRow
    rating: RatingRow | None = None
    """None for the project's own labels, which alone are asked about and learned from."""

    @property
    def key(self) -> TierKey:
        return self.video.id, self.rating.id if self.rating else None

    @property
    def columns(self) -> dict[str, int | None]:
        """Those that put a new statement here."""
        video_id, rating_id = self.key
        return {"video_id": video_id, "track_id": self.track.id, "rating_id": rating_id}

    def holds(self, table: type[StatementRow]) -> ColumnElement[bool]:
        return and_(*(getattr(table, name) == value for name, value in self.columns.items()))

    def require_kind(self, kind: TrackKind) -> "Tier":
        if self.track.kind != kind:
            raise InputError(f"“{self.track.name}” is another kind of track.")
        return self


def standing_by_tier(
    db: Transaction, table: type[Statement], track: TrackRow, videos: Iterable[VideoRow]
) -> defaultdict[TierKey, list[Statement]]:
    """Oldest first."""
    theirs = among(table.video_id, [video.id for video in videos])
    standing = select(table).where(table.track_id == track.id, theirs, table.retracted_at.is_(None))
    found = defaultdict(list)
    for row in db.scalars(standing.order_by(table.id)):
        found[row.video_id, row.rating_id].append(row)
    return found


def tier_of(clip: ClipRow) -> Tier:
    return Tier(clip.video, clip.track)


def exclusive_tiers(video: VideoRow) -> list[Tier]:
    return [Tier(video, track) for track in video.project.tracks if track.kind == "exclusive"]


def is_locked(db: Transaction, video: VideoRow) -> bool:
    """Its own labels cannot change, so nothing may be asked about it."""
    return db.scalar(LOCKED_VIDEO_IDS.where(ReferenceLockRow.video_id == video.id)) is not None


def require_open(db: Transaction, tier: Tier) -> None:
    """Whatever changes labels calls this, with the video locked."""
    if tier.rating:
        # Read again, as it was loaded before the video was locked.
        is_open = select(RatingRow.submitted_at.is_(None)).where(RatingRow.id == tier.rating.id)
        if not db.scalar(is_open):
            raise ConflictError("This timeline has been handed in. An admin can reopen it.")
    elif is_locked(db, tier.video):
        raise ConflictError(
            f"The reference of “{tier.video.name}” is locked. An adjudicator can unlock it."
        )
