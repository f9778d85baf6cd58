from datetime import datetime

from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import Queue
from endoloop.kit.settings import Precision
from endoloop.kit.web import Schema


class ProjectJob(Job):
    project_id: int
    project_name: str


class WorkerStatus(Schema):
    name: str
    host: str
    queue: Queue
    device: str
    is_online: bool
    seen_at: datetime
    job: ProjectJob | None


class QueueStatus(Schema):
    name: Queue
    workers: int
    waiting: int
    running: int
    oldest_wait_s: float | None
    recent_failures: int
    """In the last seven days."""


class BrokerStatus(Schema):
    is_embedded: bool
    is_reachable: bool


class BucketStatus(Schema):
    url: str
    is_reachable: bool


class DiskStatus(Schema):
    """Of the disk that holds the data folder."""

    total_bytes: int
    free_bytes: int
    reserve_bytes: int


class Status(Schema):
    release: str
    database: str
    encoder: str
    """What new projects start with, as is `precision`."""
    precision: Precision
    broker: BrokerStatus
    bucket: BucketStatus | None
    """None if the files are in the data folder."""
    disk: DiskStatus
    queues: list[QueueStatus]
    workers: list[WorkerStatus]
    failures: list[ProjectJob]
    """The latest of the recent ones."""
