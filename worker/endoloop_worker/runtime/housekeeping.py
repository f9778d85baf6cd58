"""What every worker does besides its jobs, so that an installation needs no scheduler."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from endoloop.admin.erasure.files import finish_erasures
from endoloop.core.jobs import broker, leases
from endoloop.core.videos.uploads import delete_abandoned_uploads
from endoloop.kit import keys
from endoloop.kit.db import Installation, now
from endoloop.kit.errors import DatabaseUnavailableError, StorageUnavailableError
from endoloop.kit.storage import Storage

_TIDY_COPIES_EVERY_S = 5
_ERASE_EVERY_S = 60
_TIDY_EVERY_S = 600
_SCRATCH_ABANDONED_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


def keep_house(installation: Installation) -> None:
    settings = installation.settings
    often_s = min(settings.job_lease_s / 6, 5)
    repeat(Sweeper(installation).sweep, often_s)
    repeat(partial(delete_scratch_of_lost_jobs, installation), often_s)
    repeat(partial(finish_erasures, installation), _ERASE_EVERY_S)
    repeat(partial(broker.tidy, settings.broker), _TIDY_EVERY_S)
    keep_data_folder(installation.storage)


def keep_data_folder(storage: Storage) -> None:
    """With a bucket, each machine has its own to look after."""
    repeat(partial(delete_abandoned_scratch, storage.local), _TIDY_EVERY_S)
    repeat(partial(delete_abandoned_uploads, storage), _TIDY_EVERY_S)
    repeat(storage.tidy_copies, _TIDY_COPIES_EVERY_S)


def repeat(chore: Callable[[], None], every_s: float) -> None:
    """In a thread of its own, so that a slow or failing chore holds up no other."""

    def loop() -> None:
        while True:
            try:
                # Logged where they are raised.
                with suppress(DatabaseUnavailableError, StorageUnavailableError):
                    chore()
            except Exception:
                logger.exception("Housekeeping failed, and will be tried again")
            time.sleep(every_s)

    threading.Thread(target=loop, daemon=True).start()


class Sweeper:
    """Judges leases only after watching for a whole one, without a break.

    While the database was down or the machine asleep, healthy workers could not renew theirs.
    """

    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._lease = timedelta(seconds=installation.settings.job_lease_s)
        self._watched: tuple[datetime, datetime] | None = None

    def sweep(self) -> None:
        with self._installation.transaction() as db:
            moment = db.clock()
            since, until = self._watched or (moment, moment)
            if moment - until > self._lease / 2:
                since = moment
            self._watched = since, moment
            if moment - since >= self._lease:
                leases.sweep(db)


def delete_scratch_of_lost_jobs(installation: Installation) -> None:
    # Listed first, so that a job that starts meanwhile is not taken for lost.
    if folders := set(installation.storage.local.keys_in(keys.JOBS_SCRATCH)):
        with installation.transaction(read_only=True) as db:
            folders -= {lease.scratch_key for lease in leases.list_held(db)}
        for key in folders:
            installation.storage.local.delete(key)


def delete_abandoned_scratch(storage: Storage) -> None:
    """What a killed server or command left. No row says whether they still run."""
    oldest_kept = (now() - _SCRATCH_ABANDONED_AFTER).timestamp()
    for key in set(storage.keys_in(keys.SCRATCH)) - {keys.JOBS_SCRATCH}:
        with suppress(FileNotFoundError):
            if _last_written(storage.path(key)) < oldest_kept:
                storage.delete(key)


def _last_written(folder: Path) -> float:
    return max(path.stat().st_mtime for path in [folder, *folder.rglob("*")])
