"""Jobs as the people who start them see them."""

from collections.abc import Iterable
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
    return enqueue_all(db, kind, project_id, [subject_id])[0]


def enqueue_all(
    db: Transaction, kind: JobKind, project_id: int, subject_ids: Iterable[int]
) -> list[JobRow]:
    rows = [JobRow(kind=kind, project_id=project_id, subject_id=each) for each in subject_ids]
    db.add_all(rows)
    db.flush()
    send(db, *rows)
    return rows


def send(db: Transaction, *rows: JobRow) -> None:
    moment = db.clock()
    for job in rows:
        job.sent_at = moment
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
