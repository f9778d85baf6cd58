"""What the surgical and the capsule loop each do for a new video and in a round."""

from typing import Protocol

from endoloop.core.projects.tables import ProjectKind
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop_worker.jobs import capsule as capsule_loop
from endoloop_worker.jobs import surgical as surgical_loop
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.training import PublishVideo, Trained, TrainingRun
from endoloop_worker.runtime.job import RunningJob


class Loop(Protocol):
    def read_new_video(
        self, job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
    ) -> PublishVideo: ...

    def train(self, run: TrainingRun) -> Trained: ...


LOOPS: dict[ProjectKind, Loop] = {"surgical": surgical_loop, "capsule": capsule_loop}
