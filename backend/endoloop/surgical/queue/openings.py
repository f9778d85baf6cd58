"""The clips that open an operation or a round."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import update

from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import loop
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels.priors import is_finished
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.queue import follow_ups
from endoloop.surgical.queue.leases import IS_UNHELD
from endoloop.surgical.queue.tables import ClipRow


@dataclass(frozen=True)
class ModelScores:
    """One model's view of an operation's clips."""

    for_strategy: NDArray[np.floating] | None  # (samples,)
    dependency: NDArray[np.floating]  # (samples,)
    matrices: NDArray[np.floating]  # (samples, steps, keys)


def queue_openings(
    db: Transaction,
    pool: Mapping[VideoRow, ModelScores | None],
    budget: int,
    *,
    model_id: int | None = None,
    avoid_overlap: bool = True,
    seed: int = 0,
) -> int:
    """Replace the pool's clips that nobody holds. Returns how many openings were queued."""
    for video in pool:
        db.lock(video)
    videos = [video for video in pool if not is_finished(db, video)]
    if not videos:
        return 0
    stale = ClipRow.video_id.in_([video.id for video in videos]) & (ClipRow.state == "queued")
    stale &= (ClipRow.reason != "second_opinion") & IS_UNHELD
    db.execute(update(ClipRow).where(stale).values(state="withdrawn"))

    project = videos[0].project
    picks = loop.choose_openings(
        STRATEGIES[project.strategy],
        [_candidate(db, video, pool[video]) for video in videos],
        budget,
        clip_length=project.clip_length,
        avoid_overlap=avoid_overlap,
        seed=seed,
    )
    for rank, (place, sample) in enumerate(picks):
        video = videos[place]
        clip = ClipRow(project_id=project.id, video=video, sample=int(sample), reason="opening")
        clip.rank, clip.model_id = rank, model_id
        if scores := pool[video]:
            clip.dependency_score = float(scores.dependency[sample])
            clip.dependencies = scores.matrices[sample].tolist()
        db.add(clip)
    for video in videos:
        if not _queued_samples(db, video):
            follow_ups.refresh(db, video)
    return len(picks)


def _candidate(db: Transaction, video: VideoRow, scores: ModelScores | None) -> loop.Candidate:
    labels, held = OperationLabels(db, video).resolved, _queued_samples(db, video)
    return loop.Candidate(labels, scores.for_strategy if scores else None, held)


def _queued_samples(db: Transaction, video: VideoRow) -> list[int]:
    """A prefetched clip does not count: it is asked only if its parent is answered."""
    return [each.sample for each in follow_ups.waiting_clips(db, video) if each.state == "queued"]
