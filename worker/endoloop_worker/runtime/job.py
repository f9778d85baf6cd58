"""A job's view of the installation: it may read freely, but write only under its lease."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from time import monotonic, sleep

from endoloop.core.jobs import leases
from endoloop.core.jobs.service import finish
from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Installation, Transaction, now
from endoloop.kit.errors import DatabaseUnavailableError
from endoloop.kit.progress import Progress, part_of

_REPORT_EVERY_S = 0.5
_RECONNECT_EVERY_S = 1
_SHARE_BEFORE_ESTIMATING, _SECONDS_BEFORE_ESTIMATING = 0.03, 30


class RunningJob:
    def __init__(self, installation: Installation, lease: leases.Lease) -> None:
        self.id = lease.job_id
        self.subject_id = lease.subject_id
        self.settings = installation.settings
        self.storage = installation.storage
        self._installation = installation
        self._lease = lease
        self._reported = monotonic()
        self._first_report: tuple[float, float] | None = None
        self._cores = sys.modules["torch"].get_num_threads() if "torch" in sys.modules else None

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
    def storing(self, files: Mapping[str, Path]) -> Iterator[Transaction]:
        """As `writing`, for a block that may `put` these files, which are sent beforehand."""
        with self.storage.sending_ahead(files), self.writing() as db:
            yield db

    @contextmanager
    def publishing(self) -> Iterator[Transaction]:
        """The results and the job's end are one commit, so nothing is published twice."""
        with self.writing() as db:
            yield db
            finish(db.get_one(JobRow, self.id), "done")

    @contextmanager
    def unless_deleted(self, *video_ids: int) -> Iterator[None]:
        """Leaves the block quietly if a file is missing because its video has been deleted."""
        try:
            yield
        except FileNotFoundError:
            with self.reading() as db:
                if all(db.get(VideoRow, video_id) for video_id in video_ids):
                    raise

    def fail(self, reason: str, reason_for_admins: str | None = None) -> None:
        with self.writing() as db:
            finish(job := db.get_one(JobRow, self.id), "failed", reason)
            job.named_failure = reason_for_admins

    def stage(self, name: str, start: float = 0, end: float = 1) -> Progress:
        """Begin a step that should take from `start` to `end` of the job's time."""

        def report(share: float) -> None:
            if monotonic() - self._reported >= _REPORT_EVERY_S:
                self._first_report = self._first_report or (monotonic(), share)
                self._report(name, share)

        self._report(name, start)
        return part_of(report, start, end)

    def _wait_for_database(self) -> None:
        """Hours of work should not be lost because they end while the database restarts."""
        while True:
            with suppress(DatabaseUnavailableError):
                with self._installation.transaction(read_only=True) as db:
                    db.connection()
                return
            sleep(_RECONNECT_EVERY_S)

    def _report(self, stage: str, share: float) -> None:
        self._reported = monotonic()
        with suppress(DatabaseUnavailableError), self._installation.transaction() as db:
            job = leases.hold(db, self._lease)
            job.stage, job.progress = stage, float(share)
            job.expected_end = self._expected_end(share)
            self._divide_cores(leases.count_running_here(db))

    def _expected_end(self, share: float) -> datetime | None:
        """By the pace since the first report, because a restarted job begins part of the way."""
        started, first_share = self._first_report or (monotonic(), share)
        seconds, gained = monotonic() - started, share - first_share
        is_telling = gained >= _SHARE_BEFORE_ESTIMATING or seconds >= _SECONDS_BEFORE_ESTIMATING
        if gained <= 0 or not is_telling:
            return None
        return now() + timedelta(seconds=float(seconds * (1 - share) / gained))

    def _divide_cores(self, jobs: int) -> None:
        """Two jobs that each take every core run at well under half the rate."""
        if self._cores:
            sys.modules["torch"].set_num_threads(max(self._cores // max(jobs, 1), 1))
