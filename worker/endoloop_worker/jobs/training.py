"""What a round hands to a loop, and what it gets back.

Loops compute outside any transaction, and return the writes to make as a function.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.models.schemas import Comparison, Metrics
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress
from endoloop.methods.encoders import EncoderSpec
from endoloop.methods.held_out import HeldOut
from endoloop_worker.jobs.features import Features
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.training.schedule import Schedule

Output = TypeVar("Output")
Publish = Callable[[Transaction], None]
PublishVideo = Callable[[Transaction, VideoRow], None]
TuningLabels = dict[int, list[NDArray[Any]]]
"""By video id. Only the kind knows what the arrays mean."""

SCORED, _SAVED = 0.94, 0.97


@dataclass(frozen=True)
class TuningRun:
    project: ProjectRow
    labels: dict[Path, list[NDArray[Any]]]
    """By the video's pack of stills."""
    spec: EncoderSpec
    schedule: Schedule
    checkpoints: Path
    out: Path
    report: Progress


@dataclass(frozen=True)
class TrainingRun:
    job: RunningJob
    features: dict[int, Features]
    pooling: str
    active: ModelRow | None
    held_out: HeldOut
    spent: float
    """The share of the job's time that fine-tuning and encoding took."""
    unpublished: list[str] = field(default_factory=list)
    """The keys of the new model's files, to which no row points yet."""

    def stage(self, name: str, start: float, end: float) -> Progress:
        left = 1 - self.spent
        return self.job.stage(name, self.spent + start * left, self.spent + end * left)

    def saving(self, db: Transaction) -> Iterator[VideoRow]:
        videos, report = self.videos(db), self.stage("Saving", SCORED, _SAVED)
        for done, video in enumerate(videos, 1):
            yield video
            report(done / len(videos))

    def picking(self) -> Progress:
        return self.stage("Choosing clips", _SAVED, 1)

    def round(self, db: Transaction) -> RoundRow:
        return db.get_one(RoundRow, self.job.subject_id)

    def videos(self, db: Transaction) -> list[VideoRow]:
        """Those of the run's videos that still exist, and have not been set aside for testing."""
        videos = list_decoded(db, self.round(db).project)
        return [video for video in videos if video.id in self.features and video.split != "test"]


@dataclass(frozen=True)
class Measured:
    video_ids: list[int]
    """Those of the videos that had labels to measure on."""
    metrics: Metrics | None
    comparison: Comparison | None = None


@dataclass(frozen=True)
class Trained:
    save_weights: Callable[[Path], None]
    save_output: Callable[[ModelRow], Publish]
    """Writes each video's file. The model has its id, but is not stored yet."""
    settings: dict[str, Any]
    examples: int
    answers: int
    minutes: float
    training_video_ids: list[int]
    validation_video_ids: list[int]
    metrics: Metrics | None
    comparison: Comparison | None
    phase_ids: list[int] = field(default_factory=list)
    lesion_types: list[str] = field(default_factory=list)
    threshold: float | None = None


def stored_output(
    db: Transaction,
    load: Callable[[Transaction, VideoRow, ModelRow | None], Output | None],
    model: ModelRow | None,
    video_ids: Collection[int],
) -> dict[int, Output]:
    """What the model has made of those videos that still exist, and that it has seen."""
    videos = filter(None, (db.get(VideoRow, each) for each in sorted(video_ids)))
    loaded = {video.id: load(db, video, model) for video in videos}
    return {each: made for each, made in loaded.items() if made is not None}
