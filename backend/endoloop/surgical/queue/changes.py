"""What is to become of a tier's questions. It is worked out by reading, and stored in bulk.

Phases are places in the track's list, so that a track need not be stored yet.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, delete, func, select, update

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among, insert_all
from endoloop.kit.db import Transaction
from endoloop.methods.runs import Run
from endoloop.methods.strategies import base
from endoloop.surgical.labels.tables import FinishedOperationRow
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS, Tier
from endoloop.surgical.queue.leases import IS_UNHELD
from endoloop.surgical.queue.schemas import Gap
from endoloop.surgical.queue.tables import ClipReason, ClipRow


class NewClip(NamedTuple):
    sample: int
    reason: ClipReason
    rank: int = 0
    label: int | None = None
    likely_phases: Sequence[int] = ()
    filmstrip: base.Gap | None = None
    model_id: int | None = None
    dependency_score: float | None = None
    dependencies: list[list[float]] | None = None

    def columns(self, tier: Tier) -> dict[str, Any]:
        phases, filmstrip = tier.track.phases, None
        if gap := self.filmstrip:
            filmstrip = Gap(
                first_sample=gap.left,
                last_sample=gap.right,
                phase_before_id=phases[gap.phase_before].id,
                phase_after_id=phases[gap.phase_after].id,
            ).model_dump()
        return {
            "project_id": tier.video.project_id,
            "video_id": tier.video.id,
            "track_id": tier.track.id,
            "sample": self.sample,
            "reason": self.reason,
            "rank": self.rank,
            "label_id": None if self.label is None else phases[self.label].id,
            "likely_phase_ids": [phases[place].id for place in self.likely_phases],
            "filmstrip": filmstrip,
            "model_id": self.model_id,
            "dependency_score": self.dependency_score,
            "dependencies": self.dependencies,
        }


@dataclass
class QueueChange:
    tier: Tier
    withdrawn: list[int] = field(default_factory=list)
    restored: list[int] = field(default_factory=list)
    """Withdrawn clips that are wanted again."""
    added: list[NewClip] = field(default_factory=list)
    is_finished: bool | None = None
    """None leaves that as it is."""
    runs: Sequence[Run] = ()
    """A finished operation's likeliest phases."""

    def on(self, track: TrackRow) -> Self:
        """For one that was worked out before its track was stored."""
        return replace(self, tier=Tier(self.tier.video, track))


def store(db: Transaction, changes: Iterable[QueueChange]) -> None:
    """With their videos locked."""
    changes = list(changes)
    restored = [clip_id for each in changes for clip_id in each.restored]
    withdrawn = [clip_id for each in changes for clip_id in each.withdrawn]
    for state, ids in (("queued", restored), ("withdrawn", withdrawn)):
        if ids:
            db.execute(update(ClipRow).where(among(ClipRow.id, ids)).values(state=state))
    added = [clip.columns(each.tier) for each in changes for clip in each.added]
    insert_all(db, ClipRow, sorted(added, key=lambda clip: clip["rank"]))

    judged = defaultdict(list)
    for each in changes:
        if each.is_finished is not None:
            judged[each.tier.track.id].append(each.tier.video.id)
    for track_id, video_ids in judged.items():
        of_track = delete(FinishedOperationRow).filter_by(track_id=track_id)
        db.execute(of_track.where(among(FinishedOperationRow.video_id, video_ids)))
    insert_all(db, FinishedOperationRow, [_finished(each) for each in changes if each.is_finished])


def _finished(change: QueueChange) -> dict[str, object]:
    tier, phases = change.tier, change.tier.track.phases
    runs = [(run.start, run.end, phases[run.phase].id) for run in change.runs]
    return {"video_id": tier.video.id, "track_id": tier.track.id, "runs": runs}


def states(db: Transaction, which: ColumnElement[bool]) -> dict[int, object]:
    """By video: a value that differs once a change that was worked out for it may be wrong."""
    own = select(
        VideoRow.id,
        VideoRow.mask_revision,
        VideoRow.split,
        VideoRow.id.in_(LOCKED_VIDEO_IDS),
        VideoRow.label_revision,
        func.sum(ClipRow.id),
        func.sum(ClipRow.id).filter(ClipRow.state == "queued", IS_UNHELD),
    )
    is_waiting = (ClipRow.video_id == VideoRow.id) & ClipRow.state.in_(["queued", "prefetched"])
    own = own.outerjoin_from(VideoRow, ClipRow, is_waiting).where(which)
    return {
        row[0]: tuple(row) for row in db.execute(own.group_by(VideoRow.id).order_by(VideoRow.id))
    }
