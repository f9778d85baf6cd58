"""Jobs as workers see them: claimed atomically, held by heartbeat, re-sent when lost."""

import socket
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from sqlalchemy import ColumnElement, func, select

from endoloop.core.jobs.presence import count_online, own_name
from endoloop.core.jobs.service import finish, send
from endoloop.core.jobs.tables import JobKind, JobRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction, now

MAX_ATTEMPTS = 3


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


@dataclass(frozen=True)
class Lease:
    job_id: int
    attempt: int
    kind: JobKind
    subject_id: int

    @classmethod
    def of(cls, job: JobRow) -> Self:
        return cls(job.id, job.attempts, job.kind, job.subject_id)

    @property
    def scratch_key(self) -> str:
        return keys.job_scratch(self.job_id, self.attempt)


def claim(db: Transaction, job_id: int) -> Lease | None:
    job = _lock(db, job_id)
    if job is None or job.state != "queued":
        return None
    job.state, job.host, job.started_at = "running", socket.gethostname(), now()
    job.worker = own_name(job.queue)
    job.attempts += 1
    _renew(db, job)
    return Lease.of(job)


def has_lapsed(db: Transaction, job: JobRow) -> bool:
    return job.state == "running" and bool(job.lease_ends_at and job.lease_ends_at < db.clock())


def take_over(db: Transaction, job_id: int) -> Lease | None:
    """Claims a job even from a holder who has died, since no worker may be there to sweep."""
    if (job := _lock(db, job_id)) and has_lapsed(db, job):
        give_back(db, job, "it was cut off")
    return claim(db, job_id)


def hold(db: Transaction, lease: Lease) -> JobRow:
    """Renew the lease, and lock the job so that it stays ours until the transaction ends."""
    job = _lock(db, lease.job_id)
    if job is None or job.state != "running" or job.attempts != lease.attempt:
        raise LeaseLostError
    _renew(db, job)
    return job


def give_back(db: Transaction, job: JobRow, cause: str) -> None:
    """Let a job that was cut off start again, unless that keeps happening."""
    job.lost_attempts += 1
    if job.lost_attempts >= MAX_ATTEMPTS:
        finish(job, "failed", f"Gave up after {job.lost_attempts} attempts: {cause}.")
    else:
        requeue(db, job)


def requeue(db: Transaction, job: JobRow) -> None:
    job.state, job.progress, job.stage, job.expected_end = "queued", 0, None, None
    send(db, job)


def sweep(db: Transaction) -> None:
    """Recover the jobs whose worker or message was lost."""
    db.abort_if_silent(db.settings.job_lease_s)
    moment, is_running = db.clock(), JobRow.state == "running"
    for job in _lock_without_waiting(db, is_running, JobRow.lease_ends_at < moment):
        give_back(db, job, "its worker stopped answering")

    # Waiting is a sign of a lost message only while a worker has nothing to do.
    busy = Counter(job.queue for job in db.scalars(select(JobRow).where(is_running)))
    online = count_online(db)
    is_overdue = JobRow.sent_at < moment - timedelta(seconds=db.settings.job_lease_s)
    for job in _lock_without_waiting(db, JobRow.state == "queued", is_overdue):
        if busy[job.queue] < getattr(online, job.queue):
            send(db, job)


def list_held(db: Transaction) -> list[Lease]:
    return [Lease.of(job) for job in db.scalars(select(JobRow).filter_by(state="running"))]


def count_running_here(db: Transaction) -> int:
    here = select(func.count(JobRow.id)).filter_by(state="running", host=socket.gethostname())
    return db.execute(here).scalar_one()


def _lock(db: Transaction, job_id: int) -> JobRow | None:
    # Else a worker that froze with this lock would keep its job for ever.
    db.abort_if_silent(db.settings.job_lease_s)
    return db.get(JobRow, job_id, with_for_update=True)


def _lock_without_waiting(db: Transaction, *conditions: ColumnElement[bool]) -> Sequence[JobRow]:
    """A locked job is being published or cancelled, and must not hold up the rescue of others."""
    jobs = select(JobRow).where(*conditions).order_by(JobRow.id)
    return db.scalars(jobs.with_for_update(skip_locked=True)).all()


def _renew(db: Transaction, job: JobRow) -> None:
    job.lease_ends_at = db.clock() + timedelta(seconds=db.settings.job_lease_s)
