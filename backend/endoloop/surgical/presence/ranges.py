"""Queuing an overlapping track's clips, where frames are unreviewed and not blanked."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.kit.db import Transaction
from endoloop.media.breaks import sample_breaks
from endoloop.methods.breaks import clips_ending_at
from endoloop.methods.strategies.ranges import (
    Pick,
    clip_ends,
    deal_evenly,
    doubts,
    pick_least_certain,
)
from endoloop.surgical.labels import chances
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.tiers import Tier, is_locked, tier_of
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.queue.changes import NewClip, QueueChange, store
from endoloop.surgical.queue.leases import IS_UNHELD
from endoloop.surgical.queue.tables import ClipRow

# However long its list, an operation opens with no more clips than this many labels would get.
_OPENED_LABELS = 10


class _Clips:
    """An operation cut into clips, and which labels each may be asked about."""

    def __init__(self, db: Transaction, tier: Tier) -> None:
        self.tier, self.places = tier, phase_places(tier.track)
        index, length = frame_index(db.storage, tier.video), tier.video.project.clip_length
        self.breaks = sample_breaks(index)
        self.ends = clip_ends(len(index.samples), length, self.breaks)
        firsts, lasts = index.samples[clips_ending_at(self.ends, length, self.breaks).T[[0, -1]]]
        self.is_unknown = np.ones((len(self.ends), len(tier.track.phases)), np.bool_)
        for start, end in tier.video.blanks:
            self.is_unknown[lasts.searchsorted(start) : firsts.searchsorted(end)] = False
        for label, held in enumerate(OperationMarks(db, tier).resolved.holding):
            for start, end, _ in held:
                self.is_unknown[lasts.searchsorted(start) : firsts.searchsorted(end), label] = False

    def place_of(self, clip: ClipRow) -> tuple[int, int]:
        assert clip.label_id is not None
        return int(self.ends.searchsorted(clip.sample)), self.places[clip.label_id]

    def open_beside(self, asked: Sequence[ClipRow]) -> NDArray[np.bool_]:
        """(clips, labels) A clip waits for one label at a time, and "unsure" is final."""
        is_open = self.is_unknown.copy()
        for clip in asked:
            place, label = self.place_of(clip)
            is_open[place, slice(None) if clip.state == "queued" else label] = False
        return is_open


def plan_first_ranges(db: Transaction, tier: Tier) -> QueueChange:
    """Evenly spaced ones, for each label that has never been asked about in this operation."""
    if is_locked(db, tier.video):
        return QueueChange(tier)
    clips, asked = _Clips(db, tier), _asked(db, tier)
    new = sorted(set(clips.places.values()) - {clips.place_of(clip)[1] for clip in asked})
    if not new:
        return QueueChange(tier)
    # Where not all get a clip, other operations ask about the others.
    labels = np.random.default_rng(tier.video.id).permutation(new).tolist()
    count = tier.video.project.opening_clips * min(len(labels), _OPENED_LABELS)
    dealt = deal_evenly(clips.open_beside(asked), labels, count)
    added = _ranked([clips], [Pick(0, *each) for each in dealt], None)
    return QueueChange(tier, added=added[tier.video.id])


def queue_ranges(db: Transaction, tier: Tier, model: ModelRow) -> None:
    """For an operation that came after the model."""
    db.lock(tier.video)
    picks = pick_ranges(db, [tier], tier.video.project.opening_clips, model)
    store(db, [plan_ranges(db, tier, picks[tier.video.id], model)])


def pick_ranges(
    db: Transaction, tiers: Sequence[Tier], budget: int, model: ModelRow
) -> defaultdict[int, list[NewClip]]:
    """The model's least certain, by video id."""
    pool, doubted = [], []
    for tier in tiers:
        if (seen := _seen_by(db, tier, model)) is not None:
            pool.append(clips := _Clips(db, tier))
            doubted.append(doubt := doubts(seen, tier.video.project.clip_length, clips.breaks))
            doubt[~clips.open_beside(_split_asked(db, clips, seen)[0])] = np.nan
    return _ranked(pool, pick_least_certain(doubted, budget) if pool else [], model.id)


def plan_ranges(
    db: Transaction, tier: Tier, picks: Sequence[NewClip], model: ModelRow
) -> QueueChange:
    """The picks that are still open, in place of the clips that nobody holds."""
    if (seen := _seen_by(db, tier, model)) is None:
        return QueueChange(tier)
    kept, replaced = _split_asked(db, clips := _Clips(db, tier), seen)
    is_open = clips.open_beside(kept)
    added = [each for each in picks if is_open[clips.ends.searchsorted(each.sample), each.label]]
    return QueueChange(tier, replaced, added=added)


def _seen_by(db: Transaction, tier: Tier, model: ModelRow) -> chances.Chances | None:
    return None if is_locked(db, tier.video) else chances.load(db, tier.video, model)


def _split_asked(
    db: Transaction, clips: _Clips, seen: chances.Chances
) -> tuple[list[ClipRow], list[int]]:
    """Those that stay, and the ids of those that a model's picks replace.

    Clips of a label that it has no opinion on stay, or that label would never be learned.
    """
    has_opinion = np.asarray(~np.isnan(seen).all(0))
    known = [label_id for label_id, place in clips.places.items() if has_opinion[place]]
    queued = select(ClipRow.id).filter_by(video_id=clips.tier.video.id, state="queued")
    replaced = list(db.scalars(queued.where(ClipRow.label_id.in_(known), IS_UNHELD)))
    return [each for each in _asked(db, clips.tier) if each.id not in replaced], replaced


def withdraw_needless(db: Transaction, tier: Tier) -> set[int]:
    """The clips that have been reviewed or blanked since they were queued. Returns their ids."""
    clips = _Clips(db, tier)
    queued = select(ClipRow).filter_by(
        video_id=tier.video.id, track_id=tier.track.id, state="queued"
    )
    needless = [
        each.id for each in db.scalars(queued) if not clips.is_unknown[clips.place_of(each)]
    ]
    # One that a colleague's lease has locked is withdrawn by that lease.
    free = queued.where(ClipRow.id.in_(needless)).with_for_update(skip_locked=True)
    withdrawn = db.scalars(free).all()
    for clip in withdrawn:
        clip.state = "withdrawn"
    return {clip.id for clip in withdrawn}


def withdraw_from(db: Transaction, hand: Sequence[ClipRow]) -> bool:
    """Whether any of a hand was needless. Asking here spares every writer of marks the telling."""
    tiers = dict.fromkeys(tier_of(clip) for clip in hand if clip.label_id)
    withdrawn = {clip_id for tier in tiers for clip_id in withdraw_needless(db, tier)}
    return any(clip.id in withdrawn for clip in hand)


def _asked(db: Transaction, tier: Tier) -> Sequence[ClipRow]:
    own = select(ClipRow).filter_by(video_id=tier.video.id, track_id=tier.track.id)
    return db.scalars(own.where(ClipRow.state != "withdrawn")).all()


def _ranked(
    pool: Sequence[_Clips], picks: Sequence[Pick], model_id: int | None
) -> defaultdict[int, list[NewClip]]:
    """An operation's clips are asked label by label, so that the eye looks for one thing."""
    ranks: dict[tuple[int, int], int] = {}
    ranked = defaultdict[int, list[NewClip]](list)
    for operation, clip, label in picks:
        sample, rank = pool[operation].ends[clip], ranks.setdefault((operation, label), len(ranks))
        ranked[pool[operation].tier.video.id].append(
            NewClip(int(sample), "presence", rank, label, model_id=model_id)
        )
    return ranked
