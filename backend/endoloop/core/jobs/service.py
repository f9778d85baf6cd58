"""Jobs as the people who start them see them."""

from functools import partial

from endoloop.core.jobs.broker import wake_worker
from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import UNFINISHED, JobKind, JobRow, JobState
from endoloop.core.notices.service import notify_of_round
from endoloop.kit.db import Transaction, now


def failure_for_admins(job: JobRow) -> str | None:
    return job.named_failure or job.failure


def describe(job: JobRow, *, to_admin: bool) -> Job:
    return Job.of(job, failure=failure_for_admins(job) if to_admin else job.failure)


def enqueue(db: Transaction, kind: JobKind, project_id: int, subject_id: int) -> JobRow:
    job = db.insert(JobRow(kind=kind, project_id=project_id, subject_id=subject_id))
    send(db, job)
    return job


def send(db: Transaction, job: JobRow) -> None:
    job.sent_at = db.clock()
    db.after_commit.append(partial(wake_worker, db.settings.broker, job.id, job.queue))


def cancel(db: Transaction, job: JobRow) -> None:
    """Takes effect at once: the job's worker has lost its lease and can publish nothing."""
    db.lock(job)
    if job.state in UNFINISHED:
        finish(job, "cancelled")


def finish(job: JobRow, state: JobState, failure: str | None = None) -> None:
    job.state, job.failure, job.finished_at = state, failure, now()
    if state == "done":
        job.progress, job.stage = 1, None
    if job.kind == "round":
        notify_of_round(job)
