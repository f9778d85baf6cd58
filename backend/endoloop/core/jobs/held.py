"""A job's view of the installation: it may read freely, but write only under its lease."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta
from time import monotonic

from endoloop.core.jobs import leases
from endoloop.core.jobs.service import finish
from endoloop.core.jobs.tables import QUEUE_OF, JobKind, JobRow
from endoloop.kit.db import Installation, Transaction, now
from endoloop.kit.errors import (
    DatabaseUnavailableError,
    EndoloopError,
    FootageError,
    StorageUnavailableError,
)
from endoloop.kit.progress import Progress, part_of

_REPORT_EVERY_S = 0.5
_SHARE_BEFORE_ESTIMATING, _SECONDS_BEFORE_ESTIMATING = 0.03, 30

logger = logging.getLogger(__name__)


class HeldJob:
    def __init__(self, installation: Installation, lease: leases.Lease) -> None:
        self.id = lease.job_id
        self.subject_id = lease.subject_id
        self.settings = installation.settings
        self.storage = installation.storage
        self._installation = installation
        self._lease = lease
        self._reported = monotonic()
        self._first_report: tuple[float, float] | None = None

    def reading(self) -> AbstractContextManager[Transaction]:
        self._wait_for_database()
        return self._installation.transaction(read_only=True)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Raises LeaseLostError if the job has been cancelled or given to another worker."""
        self._wait_for_database()
        with self._installation.transaction() as db:
            leases.hold(db, self._lease)
            yield db

    @contextmanager
    def publishing(self) -> Iterator[Transaction]:
        """The results and the job's end are one commit, so nothing is published twice."""
        with self.writing() as db:
            yield db
            finish(db.get_one(JobRow, self.id), "done")

    def fail(self, reason: str, reason_for_admins: str | None = None) -> None:
        with self.writing() as db:
            finish(job := db.get_one(JobRow, self.id), "failed", reason)
            job.named_failure = reason_for_admins

    @contextmanager
    def failing_on_error(self) -> Iterator[None]:
        try:
            with self.storage.explaining_full_disk():
                yield
        except (leases.LeaseLostError, DatabaseUnavailableError, StorageUnavailableError):
            raise  # No fault of the job's: it is someone else's now, or will start again.
        except Exception as error:
            self.fail(*_reasons(error, self._lease.kind))
            # Only now: a job that has lost its lease may trip over its own deleted files.
            if not isinstance(error, EndoloopError):
                logger.exception("Job %d failed unexpectedly", self.id)

    def stage(self, name: str, start: float = 0, end: float = 1) -> Progress:
        """Begin a step that should take from `start` to `end` of the job's time."""

        def report(share: float) -> None:
            if monotonic() - self._reported >= _REPORT_EVERY_S:
                self._first_report = self._first_report or (monotonic(), share)
                self._report(name, share)

        self._report(name, start)
        return part_of(report, start, end)

    def _wait_for_database(self) -> None:
        """A request that runs a job does not."""

    def _after_report(self, db: Transaction) -> None:
        pass

    def _report(self, stage: str, share: float) -> None:
        self._reported = monotonic()
        with suppress(DatabaseUnavailableError), self._installation.transaction() as db:
            job = leases.hold(db, self._lease)
            job.stage, job.progress = stage, float(share)
            job.expected_end = self._expected_end(share)
            self._after_report(db)

    def _expected_end(self, share: float) -> datetime | None:
        """By the pace since the first report, because a restarted job begins part of the way."""
        started, first_share = self._first_report or (monotonic(), share)
        seconds, gained = monotonic() - started, share - first_share
        is_telling = gained >= _SHARE_BEFORE_ESTIMATING or seconds >= _SECONDS_BEFORE_ESTIMATING
        if gained <= 0 or not is_telling:
            return None
        return now() + timedelta(seconds=float(seconds * (1 - share) / gained))


def _reasons(error: Exception, kind: JobKind) -> tuple[str, str | None]:
    """What any member is told, and what admins are told instead."""
    if isinstance(error, FootageError):
        return error.discreet, str(error)
    if isinstance(error, EndoloopError):
        return str(error), None
    what, where = f"Unexpected {type(error).__name__}", "The worker's log has the details."
    quoted = f"{what}: {error}. {where}"
    # Only media jobs open the files that were added, whose names a library's error may quote.
    return (f"{what}. {where}", quoted) if QUEUE_OF[kind] == "media" else (quoted, None)
