"""What the surgical and the capsule loop each give the shared jobs."""

from collections.abc import Callable, Sequence
from typing import Protocol

from endoloop.core.projects.tables import ProjectKind
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.jobs import capsule as capsule_loop
from endoloop_worker.jobs import surgical as surgical_loop
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.training import (
    PublishVideo,
    Trained,
    TrainingRun,
    TuningLabels,
    TuningRun,
)
from endoloop_worker.runtime.job import RunningJob


class Loop(Protocol):
    @property
    def ENCODER(self) -> EncoderSpec: ...  # noqa: N802

    def read_early(
        self, job: RunningJob, video: VideoRow, model: ModelRow | None
    ) -> Callable[[], None]:
        """Shows what needs no features. Returns what to call as chunks of them are stored."""

    def read_new_video(
        self, job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
    ) -> PublishVideo: ...

    def train(self, run: TrainingRun) -> Trained: ...

    def take_over(self, job: RunningJob, row: RoundRow) -> Callable[[Transaction], None]:
        """What is left to do when an admin has activated the round's model."""

    def tuning_labels(
        self, db: Transaction, row: RoundRow, videos: Sequence[VideoRow]
    ) -> TuningLabels: ...

    def finetune(self, run: TuningRun) -> None: ...


LOOPS: dict[ProjectKind, Loop] = {"surgical": surgical_loop, "capsule": capsule_loop}
