"""What becomes of an operation's questions when it is decoded or masked."""

from sqlalchemy import select

from endoloop.core.kinds import Casework
from endoloop.core.videos.files import blanked_samples
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.tiers import Tier, exclusive_tiers
from endoloop.surgical.presence import ranges
from endoloop.surgical.queue import follow_ups
from endoloop.surgical.queue.changes import QueueChange, store
from endoloop.surgical.queue.openings import plan_first_openings
from endoloop.surgical.queue.tables import ClipRow


def prepare(db: Transaction, video: VideoRow) -> None:
    for track in video.project.tracks:
        open_tier(db, Tier(video, track))


def open_tier(db: Transaction, tier: Tier) -> None:
    db.lock(tier.video)
    store(db, [plan_first_questions(db, tier)])


def plan_first_questions(db: Transaction, tier: Tier) -> QueueChange:
    """Those that need no model."""
    if tier.track.retired or tier.track.kind == "whole_video":
        return QueueChange(tier)
    plan = plan_first_openings if tier.track.kind == "exclusive" else ranges.plan_first_ranges
    return plan(db, tier)


def apply_mask(db: Transaction, video: VideoRow) -> None:
    """Withdraw every question about a blanked frame, second opinions too, and ask elsewhere."""
    blanked = blanked_samples(db.storage, video)
    waiting = (ClipRow.video_id == video.id) & ClipRow.state.in_(["queued", "prefetched"])
    for clip in db.scalars(select(ClipRow).where(waiting)):
        if blanked[clip.sample]:
            clip.state = "withdrawn"
    for tier in exclusive_tiers(video):
        follow_ups.refresh(db, tier)
    for track in video.project.tracks:
        if track.kind == "overlapping":
            ranges.withdraw_needless(db, Tier(video, track))


def casework(db: Transaction, video: VideoRow) -> Casework:
    return Casework()
