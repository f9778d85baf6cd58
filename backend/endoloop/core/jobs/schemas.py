from datetime import datetime

from endoloop.core.jobs.tables import JobKind, JobState
from endoloop.kit.web import Schema


class Job(Schema):
    id: int
    kind: JobKind
    state: JobState
    stage: str | None
    progress: float
    seconds_left: float | None
    failure: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class WorkersOnline(Schema):
    """How many workers serve each queue: `media` decodes; `model` encodes and runs rounds."""

    media: int
    model: int
