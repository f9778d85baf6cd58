from datetime import datetime
from typing import Literal

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.core.projects.tables import ProjectRow
from endoloop.kit.db import Base, Row, now, reference

JobKind = Literal[
    "decode",
    "encode",
    "round",
    "assist",
    "try_encoder",
    "pack",
    "export",
    "measure",
    "describe",
    "screen",
    "import_labels",
]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
Queue = Literal["media", "model"]

QUEUES: tuple[Queue, ...] = ("media", "model")
QUEUE_OF: dict[JobKind, Queue] = {
    "decode": "media",
    "screen": "model",
    "export": "media",
    "describe": "media",
    "import_labels": "media",
    "encode": "model",
    "round": "model",
    "assist": "model",
    "try_encoder": "model",
    "pack": "model",
    "measure": "model",
}
KEEP_FROM_ANY_VIDEO: tuple[JobKind, ...] = ("round", "measure")
"""They store what they make of the pictures of videos that are not their subject."""
UNFINISHED: tuple[JobState, ...] = ("queued", "running")


class JobRow(Row):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "project_id", "state", "sent_at"),
        Index(None, "project_id", "finished_at"),
    )

    project_id: Mapped[int] = reference(ProjectRow, cascade=True)
    kind: Mapped[JobKind]
    subject_id: Mapped[int]
    """The video, round, assisted job, encoder, export, import or measurement that it is about.

    A round that has its model only repeats its last step, in which the model takes over.
    """
    state: Mapped[JobState] = mapped_column(default="queued", index=True)
    stage: Mapped[str | None]
    progress: Mapped[float] = mapped_column(default=0)
    expected_end: Mapped[datetime | None]
    failure: Mapped[str | None]
    """For any member of the project, so it names no file of a video."""
    named_failure: Mapped[str | None]
    """For admins, where they are told more."""
    attempts: Mapped[int] = mapped_column(default=0)
    """Also the lease: only the worker whose claim set this number may publish."""
    lost_attempts: Mapped[int] = mapped_column(default=0, server_default="0")
    """Those that ended in a crash or in silence. Stopping a worker loses none."""
    lease_ends_at: Mapped[datetime | None]
    host: Mapped[str | None]
    worker: Mapped[str | None]
    sent_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    encoding_s: Mapped[float] = mapped_column(default=0)

    @property
    def queue(self) -> Queue:
        return QUEUE_OF[self.kind]

    @property
    def seconds_left(self) -> float | None:
        if self.state != "running" or self.expected_end is None:
            return None
        return max((self.expected_end - now()).total_seconds(), 0)


class WorkerRow(Base):
    """Presence is a row because the embedded broker has no broadcast."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    queue: Mapped[Queue]
    host: Mapped[str]
    device: Mapped[str]
    seen_at: Mapped[datetime]
