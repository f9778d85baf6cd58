"""Choosing an operation's next question as its labels change, with no worker in between.

Once its opening clips are answered, an unfinished operation has exactly one follow-up queued.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import bindparam, select

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import Resolution
from endoloop.methods.runs import runs_of
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.shortlist import LONG_LIST
from endoloop.methods.spreading.timeline import spread
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels.predictions import load, model_for_labellers
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tiers import Tier, is_locked, tier_of
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.queue.changes import NewClip, QueueChange, store
from endoloop.surgical.queue.schemas import Gap
from endoloop.surgical.queue.tables import FOLLOW_UPS, ClipReason, ClipRow, ClipState

FILMSTRIP_UNDER_S = 60
_FILMSTRIP_SAMPLES = range(4, 66)
# Each costs a search, and a project may have dozens of phases.
_LIKELY_ANSWERS, _FORESEEN_ANSWERS = 3, 10


class WaitingClip(NamedTuple):
    """An operation can have hundreds, too many to load in full for every answer."""

    id: int
    sample: int
    state: ClipState
    reason: ClipReason
    parent_id: int | None


_WAITING = (
    select(ClipRow.id, ClipRow.sample, ClipRow.state, ClipRow.reason, ClipRow.parent_id)
    .where(ClipRow.video_id == bindparam("video"), ClipRow.track_id == bindparam("track"))
    .where(ClipRow.reason != "second_opinion")
    .where((ClipRow.state == "queued") | (ClipRow.state == "prefetched"))
    .order_by(ClipRow.id)
)


def refresh(db: Transaction, tier: Tier) -> None:
    """Call when an operation's labels or opening clips have changed."""
    db.lock(tier.video)
    if tier.track.kind == "exclusive" and not tier.rating and not is_locked(db, tier.video):
        refresh_locked(db, tier, None)


def refresh_locked(db: Transaction, tier: Tier, prefetched: ClipRow | None) -> ClipRow | None:
    """Returns the new follow-up: `prefetched` if given, as a surgeon is already looking at it."""
    labels, change = OperationLabels(db, tier).resolved, QueueChange(tier)

    def search() -> ClipRow | None:
        return prefetched or _row_of(tier, _search(db, tier, _evidence(db, tier, labels)))

    follow_up = settle(change, labels, waiting_clips(db, tier), search)
    store(db, [change])
    if follow_up:
        follow_up.state = "queued"
        db.add(follow_up)
    return follow_up


def plan(
    db: Transaction,
    change: QueueChange,
    labels: Resolution,
    waiting: Sequence[WaitingClip],
    model: ModelRow | None = None,
) -> None:
    """Adds to `change` what `refresh` would do, once the tier has these labels, clips and model."""

    def search() -> NewClip | None:
        return _search(db, change.tier, _evidence(db, change.tier, labels, model))

    if follow_up := settle(change, labels, waiting, search):
        change.added.append(follow_up)


def settle(
    change: QueueChange,
    labels: Resolution,
    waiting: Sequence[WaitingClip],
    search: Callable[[], loop.Asked | None],
) -> loop.Asked | None:
    """Notes which clips are needless and whether any question is left. Returns the follow-up."""
    known, strategy = labels.definite, STRATEGIES[change.tier.video.project.strategy]
    stale = [
        each.id for each in waiting if each.reason in FOLLOW_UPS or known[each.sample] != UNKNOWN
    ]
    change.withdrawn += stale
    follow_up, change.is_finished = loop.next_step(
        strategy, labels, search, is_opening=len(waiting) > len(stale)
    )
    if change.is_finished:
        change.runs = runs_of(labels.likeliest)
    return follow_up


def prefetch(db: Transaction, clip: ClipRow, *, only_likely: bool) -> dict[int, ClipRow | None]:
    """What follows `clip`, if it is the last of its operation in the queue.

    By the id of the phase answered, likeliest first. None where that finishes the operation.
    """
    tier = tier_of(clip)
    strategy = STRATEGIES[tier.video.project.strategy]
    waiting = waiting_clips(db, tier)
    queued = [each.id for each in waiting if each.state == "queued"]
    if not strategy.follows_up or queued != [clip.id]:
        return {}
    earlier = [db.get_one(ClipRow, each.id) for each in waiting if each.parent_id == clip.id]
    ready = {each.if_phase_id: each for each in earlier}

    evidence = _evidence(db, tier, OperationLabels(db, tier).resolved)
    only_likely = only_likely or evidence.phase_count > LONG_LIST
    following: dict[int, ClipRow | None] = {}
    for place, (phase, imagined) in enumerate(_outcomes(clip, evidence)):
        phase_id = tier.track.phases[phase].id
        # One that is ready is always listed: the answer will bring it.
        if phase_id in ready:
            following[phase_id] = ready[phase_id]
        elif place < (_LIKELY_ANSWERS if only_likely else _FORESEEN_ANSWERS):
            following[phase_id] = follow_up = _row_of(tier, _search(db, tier, imagined))
            if follow_up:
                follow_up.parent_id, follow_up.if_phase_id = clip.id, phase_id
                db.add(follow_up)
    db.flush()
    return following


def waiting_clips(db: Transaction, tier: Tier) -> list[WaitingClip]:
    """Queued or prefetched, second opinions aside."""
    waiting = db.execute(_WAITING, {"video": tier.video.id, "track": tier.track.id})
    return list(map(WaitingClip._make, waiting.all()))


def _evidence(
    db: Transaction, tier: Tier, labels: Resolution, model: ModelRow | None = None
) -> Evidence:
    predictions = load(db, tier.video, model or model_for_labellers(db, tier))
    return loop.search_evidence(labels, predictions.probabilities if predictions else None)


def _outcomes(clip: ClipRow, evidence: Evidence) -> list[tuple[int, Evidence]]:
    """Each phase that may be answered, likeliest first, and what would then be known."""
    places = phase_places(clip.track)
    if clip.filmstrip:
        # Where exactly the boundary falls has little bearing on where to ask next.
        gap = Gap(**clip.filmstrip)
        before, after = places[gap.phase_before_id], places[gap.phase_after_id]
        closed = evidence.with_answer(Answer(clip.sample - 1, before))
        return [(after, closed.with_answer(Answer(clip.sample, after)))]
    likely = [places[phase_id] for phase_id in clip.likely_phase_ids]
    if not likely:
        nearby = spread(evidence).phases
        distances = np.abs(np.arange(len(nearby)) - clip.sample)
        likely = [each for each in dict.fromkeys(nearby[distances.argsort()].tolist()) if each >= 0]
    is_spot_check = clip.reason == "spot_check"
    return [
        (phase, evidence.with_answer(Answer(clip.sample, phase, is_spot_check)))
        for phase in dict.fromkeys([*likely, *range(evidence.phase_count)])
    ]


def _search(db: Transaction, tier: Tier, evidence: Evidence) -> NewClip | None:
    question = STRATEGIES[tier.video.project.strategy].follow_up(evidence)
    if question is None:
        return None
    clip = NewClip(int(question.sample), question.reason, likely_phases=question.likely_phases)
    if gap := question.gap:
        index = frame_index(db.storage, tier.video)
        start_s, end_s = index.times_s[index.samples[[gap.left, gap.right]]]
        if end_s - start_s < FILMSTRIP_UNDER_S and gap.right - gap.left + 1 in _FILMSTRIP_SAMPLES:
            return clip._replace(filmstrip=gap)
    return clip


def _row_of(tier: Tier, clip: NewClip | None) -> ClipRow | None:
    if clip is None:
        return None
    return ClipRow(**clip.columns(tier), video=tier.video, track=tier.track, state="prefetched")
