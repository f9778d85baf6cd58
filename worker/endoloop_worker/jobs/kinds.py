"""What the surgical and the capsule loop each give the shared jobs."""

from collections.abc import Callable, Sequence
from typing import Protocol

from endoloop.core.projects.service import find_track
from endoloop.core.projects.tables import ProjectKind, ProjectRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.jobs import capsule as capsule_loop
from endoloop_worker.jobs import presence
from endoloop_worker.jobs import surgical as surgical_loop
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.training import (
    Measured,
    Publish,
    PublishVideo,
    Trained,
    TrainingRun,
    TuningLabels,
    TuningRun,
)
from endoloop_worker.runtime.job import RunningJob


class Learner(Protocol):
    """Makes and runs the models of a track, or of a project that has none."""

    def read_new_video(
        self, job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
    ) -> PublishVideo: ...

    def train(self, run: TrainingRun) -> Trained: ...

    def take_over(self, job: RunningJob, row: RoundRow) -> Publish:
        """What is left to do when an admin has activated the round's model."""

    def measure(self, job: RunningJob, model: ModelRow, video_ids: Sequence[int]) -> Measured:
        """On videos that it has read."""


class Loop(Learner, Protocol):
    @property
    def ENCODER(self) -> EncoderSpec: ...  # noqa: N802

    def read_early(
        self, job: RunningJob, video: VideoRow, model: ModelRow | None
    ) -> Callable[[], None]:
        """Shows what needs no features. Returns what to call as chunks of them are stored."""

    def tuning_labels(
        self, db: Transaction, row: RoundRow, videos: Sequence[VideoRow]
    ) -> TuningLabels: ...

    def finetune(self, run: TuningRun) -> None: ...


LOOPS: dict[ProjectKind, Loop] = {"surgical": surgical_loop, "capsule": capsule_loop}


def learner_of(job: RunningJob, project_id: int, track_id: int | None) -> Learner:
    with job.reading() as db:
        project = db.get_one(ProjectRow, project_id)
        track = find_track(project, track_id)
    if track and track.kind == "overlapping":
        return presence
    return LOOPS[project.kind]
