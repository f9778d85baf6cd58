"""A line when a job starts, and one when its worker lets go of it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from endoloop.core.jobs.leases import Lease
from endoloop.core.jobs.tables import JobRow
from endoloop.kit.db import Installation
from endoloop.kit.errors import DatabaseUnavailableError

logger = logging.getLogger(__name__)


@contextmanager
def logged_job(installation: Installation, lease: Lease) -> Iterator[None]:
    """The reason for a failure stays in the database: it may name the video."""
    fields = {"job_id": lease.job_id, "kind": lease.kind, "attempt": lease.attempt}
    logger.info("Job started", extra=fields | {"subject_id": lease.subject_id})
    started = monotonic()
    try:
        yield
    finally:
        state: str | None = None
        with suppress(DatabaseUnavailableError), installation.transaction(read_only=True) as db:
            job = db.get(JobRow, lease.job_id)
            state = job.state if job else None
        level = logging.INFO if state in {"done", "cancelled"} else logging.WARNING
        outcome = {"state": state, "duration_s": round(monotonic() - started, 2)}
        logger.log(level, "Job ended", extra=fields | outcome)
