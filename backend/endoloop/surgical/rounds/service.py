"""What a surgical round would learn from. Mappings are by video id."""

from collections.abc import Iterable, Sequence

import numpy as np

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Phases
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.methods.workload import CLIPS_PER_STEP, surgical_steps
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.service import OperationLabels

MIN_CLIPS = 10
# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 6


def training_phases(db: Transaction, videos: Iterable[VideoRow]) -> dict[int, Phases]:
    found = {}
    for video in videos:
        if video.split == "train":
            labels = OperationLabels.for_training(db, video)
            spreads = STRATEGIES[video.project.strategy].follows_up
            phases = labels.resolved.to_learn(spreads=spreads)
            if (phases != UNKNOWN).any():
                found[video.id] = phases
    return found


def find_missing(db: Transaction, videos: Sequence[VideoRow]) -> str | None:
    labelled = [OperationLabels.for_training(db, video) for video in videos]
    phases = np.concatenate([labels.resolved.to_learn(spreads=False) for labels in labelled])
    phases = phases[phases != UNKNOWN]
    distinct = len(np.unique(phases))
    if len(phases) >= MIN_CLIPS and distinct >= 2:
        return None
    return (
        f"A round needs {MIN_CLIPS} labelled clips from at least 2 phases; the training videos "
        f"have {len(phases)} from {distinct}. Answer queued clips or import phase files."
    )


def finetuning_cost(db: Transaction, videos: Sequence[VideoRow], epochs: int) -> float:
    clips = sum(int((each != UNKNOWN).sum()) for each in training_phases(db, videos).values())
    clip_length = videos[0].project.clip_length if videos else 0
    return _TRAINING_COST * surgical_steps(clips, epochs) * CLIPS_PER_STEP * clip_length


def has_seen(db: Transaction, model: ModelRow, video: VideoRow) -> bool:
    return predictions.exist(db, video, model)
