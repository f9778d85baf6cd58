"""A job in a worker's process."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep

from endoloop.core.jobs import leases
from endoloop.core.jobs.held import HeldJob
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import DatabaseUnavailableError

_RECONNECT_EVERY_S = 1


class RunningJob(HeldJob):
    def __init__(self, installation: Installation, lease: leases.Lease) -> None:
        super().__init__(installation, lease)
        self._cores = sys.modules["torch"].get_num_threads() if "torch" in sys.modules else None

    @contextmanager
    def storing(self, files: Mapping[str, Path]) -> Iterator[Transaction]:
        """As `writing`, for a block that may `put` these files, which are sent beforehand."""
        with self.storage.sending_ahead(files), self.writing() as db:
            yield db

    @contextmanager
    def unless_deleted(self, *video_ids: int) -> Iterator[None]:
        """Leaves the block quietly if a file is missing because its video has been deleted."""
        try:
            yield
        except FileNotFoundError:
            with self.reading() as db:
                if all(db.get(VideoRow, video_id) for video_id in video_ids):
                    raise

    def _wait_for_database(self) -> None:
        """Hours of work should not be lost because they end while the database restarts."""
        while True:
            with suppress(DatabaseUnavailableError):
                with self._installation.transaction(read_only=True) as db:
                    db.connection()
                return
            sleep(_RECONNECT_EVERY_S)

    def _after_report(self, db: Transaction) -> None:
        """Two jobs that each take every core run at well under half the rate."""
        if self._cores:
            jobs = leases.count_running_here(db)
            sys.modules["torch"].set_num_threads(max(self._cores // max(jobs, 1), 1))
