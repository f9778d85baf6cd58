"""The state of workers, queues, broker, bucket and disk, read afresh each time."""

import shutil
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, func, select

from endoloop.admin.monitoring.schemas import (
    BrokerStatus,
    BucketStatus,
    DiskStatus,
    ProjectJob,
    QueueStatus,
    Status,
    WorkerStatus,
)
from endoloop.core.jobs import presence
from endoloop.core.jobs.broker import find_fault
from endoloop.core.jobs.service import failure_for_admins
from endoloop.core.jobs.tables import QUEUE_OF, QUEUES, JobRow, Queue
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.service import default_name
from endoloop.kit.bundled import RELEASE
from endoloop.kit.db import Transaction, now
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage

_RECENT = timedelta(days=7)
_FAILURES_LISTED = 20


def describe(db: Transaction) -> Status:
    failed = _jobs(_failed_lately()).order_by(JobRow.finished_at.desc()).limit(_FAILURES_LISTED)
    return Status(
        release=RELEASE,
        database="SQLite" if db.get_bind().dialect.name == "sqlite" else "PostgreSQL",
        encoder=default_name(db.settings),
        precision=db.settings.precision,
        broker=describe_broker(db.settings),
        bucket=describe_bucket(db.storage),
        disk=describe_disk(db),
        queues=[describe_queue(db, queue) for queue in QUEUES],
        workers=_describe_workers(db),
        failures=[
            ProjectJob.of(job, project_name=name, failure=failure_for_admins(job))
            for job, name in db.execute(failed)
        ],
    )


def describe_broker(settings: Settings) -> BrokerStatus:
    if settings.broker_url is None:
        return BrokerStatus(is_embedded=True, is_reachable=True)
    return BrokerStatus(is_embedded=False, is_reachable=not find_fault(settings.broker))


def describe_bucket(storage: Storage) -> BucketStatus | None:
    if not storage.is_remote:
        return None
    return BucketStatus(url=str(storage), is_reachable=storage.is_reachable())


def describe_disk(db: Transaction) -> DiskStatus:
    total, _used, free = shutil.disk_usage(db.storage.root)
    return DiskStatus(total_bytes=total, free_bytes=free, reserve_bytes=db.storage.reserve_bytes)


def describe_queue(db: Transaction, queue: Queue) -> QueueStatus:
    is_waiting = JobRow.state == "queued"
    figures = select(
        func.count().filter(is_waiting),
        func.min(JobRow.created_at).filter(is_waiting),
        func.count().filter(JobRow.state == "running"),
        func.count().filter(_failed_lately()),
    ).where(JobRow.state.in_(["queued", "running", "failed"]))
    kinds = [kind for kind, its_queue in QUEUE_OF.items() if its_queue == queue]
    waiting, oldest, running, failed = db.execute(figures.where(JobRow.kind.in_(kinds))).one()
    return QueueStatus(
        name=queue,
        workers=getattr(presence.count_online(db), queue),
        waiting=waiting,
        running=running,
        oldest_wait_s=max((now() - oldest).total_seconds(), 0) if oldest else None,
        recent_failures=failed,
    )


def _describe_workers(db: Transaction) -> list[WorkerStatus]:
    running = {
        job.worker: ProjectJob.of(job, project_name=name)
        for job, name in db.execute(_jobs(JobRow.state == "running"))
    }
    online = presence.list_online(db)
    return [
        WorkerStatus.of(worker, is_online=worker in online, job=running.get(worker.name))
        for worker in presence.list_workers(db)
    ]


def _jobs(condition: ColumnElement[bool]) -> Select[JobRow, str]:
    return select(JobRow, ProjectRow.name).join(ProjectRow).where(condition)


def _failed_lately() -> ColumnElement[bool]:
    return (JobRow.state == "failed") & (JobRow.finished_at > now() - _RECENT)
