"""What a surgical round would learn from. Mappings are by video id."""

from collections.abc import Sequence

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import Phases, Resolution
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.methods.workload import CLIPS_PER_STEP, surgical_steps
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.service import OperationLabels

# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 6


def training_phases(db: Transaction, videos: Sequence[VideoRow]) -> dict[int, Phases]:
    labels = _training_labels(db, videos)
    return loop.training_set(STRATEGIES[videos[0].project.strategy], labels) if labels else {}


def find_missing(db: Transaction, videos: Sequence[VideoRow]) -> str | None:
    return loop.too_few_labels(_training_labels(db, videos).values())


def finetuning_cost(db: Transaction, videos: Sequence[VideoRow], epochs: int) -> float:
    clips = sum(int((each != UNKNOWN).sum()) for each in training_phases(db, videos).values())
    clip_length = videos[0].project.clip_length if videos else 0
    return _TRAINING_COST * surgical_steps(clips, epochs) * CLIPS_PER_STEP * clip_length


def has_seen(db: Transaction, model: ModelRow, video: VideoRow) -> bool:
    return predictions.exist(db, video, model)


def _training_labels(db: Transaction, videos: Sequence[VideoRow]) -> dict[int, Resolution]:
    training = [video for video in videos if video.split == "train"]
    return {video.id: OperationLabels.for_training(db, video).resolved for video in training}
