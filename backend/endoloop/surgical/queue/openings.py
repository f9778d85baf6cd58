"""The clips that open an operation or a round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from endoloop.core.training.models.tables import ModelRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import Resolution
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels.priors import is_finished
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tiers import Tier, is_locked
from endoloop.surgical.queue import follow_ups
from endoloop.surgical.queue.changes import NewClip, QueueChange, store
from endoloop.surgical.queue.follow_ups import WaitingClip
from endoloop.surgical.queue.leases import IS_UNHELD
from endoloop.surgical.queue.tables import ClipRow


@dataclass(frozen=True)
class ModelScores:
    """One model's view of an operation's clips."""

    for_strategy: NDArray[np.floating] | None  # (samples,)
    dependency: NDArray[np.floating]  # (samples,)
    matrices: NDArray[np.floating]  # (samples, steps, keys)


def queue_openings(db: Transaction, tier: Tier, scores: ModelScores, model: ModelRow) -> None:
    """For an operation that came after the model."""
    db.lock(tier.video)
    picks = pick_openings(db, {tier: scores}, tier.video.project.opening_clips, model=model)
    store(db, [plan_openings(db, tier, picks[tier.video.id], model)])


def pick_openings(
    db: Transaction,
    pool: Mapping[Tier, ModelScores],
    budget: int,
    *,
    model: ModelRow,
    avoid_overlap: bool = True,
    seed: int = 0,
) -> defaultdict[int, list[NewClip]]:
    """From a pool of one track, by video id."""
    picks = defaultdict[int, list[NewClip]](list)
    if not (tiers := [tier for tier in pool if _is_open(db, tier)]):
        return picks
    candidates = [
        loop.Candidate(
            OperationLabels(db, tier).resolved,
            pool[tier].for_strategy,
            _queued_samples(_split_waiting(db, tier)[0]),
        )
        for tier in tiers
    ]
    chosen = _choose(tiers[0], candidates, budget, avoid_overlap=avoid_overlap, seed=seed)
    for rank, (place, sample) in enumerate(chosen):
        scores = pool[tiers[place]]
        picks[tiers[place].video.id].append(
            NewClip(
                int(sample),
                "opening",
                rank,
                model_id=model.id,
                dependency_score=float(scores.dependency[sample]),
                dependencies=scores.matrices[sample].tolist(),
            )
        )
    return picks


def plan_openings(
    db: Transaction, tier: Tier, picks: Sequence[NewClip], model: ModelRow
) -> QueueChange:
    """The picks that are still open, in place of the clips that nobody holds."""
    if not _is_open(db, tier):
        return QueueChange(tier)
    labels, (kept, unheld) = OperationLabels(db, tier).resolved, _split_waiting(db, tier)
    is_closed = labels.is_decided | labels.blanked | (labels.stated != UNKNOWN)
    is_closed[_queued_samples(kept)] = True
    added = [pick for pick in picks if not is_closed[pick.sample]]
    return _with_follow_up(db, QueueChange(tier, unheld, added=added), labels, kept, model)


def plan_first_openings(
    db: Transaction, tier: Tier, labels: Resolution | None = None
) -> QueueChange:
    """Those that need no model. `labels` are those that it will have, if not its own."""
    if not _is_open(db, tier):
        return QueueChange(tier)
    labels, (kept, unheld) = labels or OperationLabels(db, tier).resolved, _split_waiting(db, tier)
    pool = [loop.Candidate(labels, None, _queued_samples(kept))]
    budget = tier.video.project.opening_clips
    chosen = _choose(tier, pool, budget, avoid_overlap=True, seed=tier.video.id)
    added = [NewClip(int(sample), "opening", rank) for rank, (_, sample) in enumerate(chosen)]
    return _with_follow_up(db, QueueChange(tier, unheld, added=added), labels, kept, None)


def _choose(
    tier: Tier, pool: Sequence[loop.Candidate], budget: int, *, avoid_overlap: bool, seed: int
) -> list[tuple[int, int]]:
    project = tier.video.project
    return loop.choose_openings(
        STRATEGIES[project.strategy],
        pool,
        budget,
        clip_length=project.clip_length,
        avoid_overlap=avoid_overlap,
        seed=seed,
    )


def _with_follow_up(
    db: Transaction,
    change: QueueChange,
    labels: Resolution,
    kept: Sequence[WaitingClip],
    model: ModelRow | None,
) -> QueueChange:
    if not (change.added or _queued_samples(kept)):
        follow_ups.plan(db, change, labels, kept, model)
    return change


def _is_open(db: Transaction, tier: Tier) -> bool:
    return not ((tier.track.id and is_finished(db, tier)) or is_locked(db, tier.video))


def _split_waiting(db: Transaction, tier: Tier) -> tuple[list[WaitingClip], list[int]]:
    """Those that stay, and the ids of the queued ones that nobody holds."""
    own = select(ClipRow.id).filter_by(video_id=tier.video.id, track_id=tier.track.id)
    free = own.where(ClipRow.state == "queued", ClipRow.reason != "second_opinion", IS_UNHELD)
    unheld = list(db.scalars(free))
    return [each for each in follow_ups.waiting_clips(db, tier) if each.id not in unheld], unheld


def _queued_samples(waiting: Sequence[WaitingClip]) -> list[int]:
    """A prefetched clip does not count: it is asked only if its parent is answered."""
    return [each.sample for each in waiting if each.state == "queued"]
