"""What happens inside a job's own process."""

import importlib
import logging
import os
import sys
from contextlib import suppress
from dataclasses import replace
from time import sleep

from endoloop.core.jobs.leases import Lease, LeaseLostError
from endoloop.core.jobs.tables import QUEUE_OF, JobKind
from endoloop.kit.db import Installation
from endoloop.kit.errors import (
    DatabaseUnavailableError,
    EndoloopError,
    FootageError,
    StorageUnavailableError,
)
from endoloop.kit.identity import keep_servers_reserve
from endoloop.kit.logs import logged_process
from endoloop.kit.settings import Settings
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.runtime.processes import follow_parent

LOST_THE_DATABASE, LOST_THE_STORAGE = os.EX_TEMPFAIL, os.EX_UNAVAILABLE
_RECONNECT_EVERY_S = 2

logger = logging.getLogger(__name__)


def module_of(kind: JobKind) -> str:
    """Has `run(job)`. Imported by name, so that a media worker never loads torch."""
    return f"endoloop_worker.jobs.{kind}"


def execute(settings: Settings, lease: Lease) -> None:
    follow_parent()
    os.nice(10)  # A surgeon's key press comes first.
    with logged_process(settings, job_id=lease.job_id):
        installation = Installation(settings)
        installation.storage = replace(installation.storage, scratch_key=lease.scratch_key)
        try:
            keep_servers_reserve(installation)
            perform(installation, lease)
        except DatabaseUnavailableError:
            sys.exit(LOST_THE_DATABASE)
        except StorageUnavailableError:
            _wait_for_storage(RunningJob(installation, lease))
            sys.exit(LOST_THE_STORAGE)


def _wait_for_storage(job: RunningJob) -> None:
    """Else an outage of a minute would use up every attempt of every queued job."""
    with suppress(LeaseLostError):
        job.stage("Waiting for the storage server")
        while not job.storage.is_reachable():
            sleep(_RECONNECT_EVERY_S)


def perform(installation: Installation, lease: Lease) -> None:
    job = RunningJob(installation, lease)
    with suppress(LeaseLostError):
        try:
            with job.storage.explaining_full_disk():
                importlib.import_module(module_of(lease.kind)).run(job)
        except (LeaseLostError, DatabaseUnavailableError, StorageUnavailableError):
            raise  # No fault of the job's: it is someone else's now, or will start again.
        except Exception as error:
            job.fail(*_reasons(error, lease.kind))
            # Only now: a job that has lost its lease may trip over its own deleted files.
            if not isinstance(error, EndoloopError):
                logger.exception("Job %d failed unexpectedly", job.id)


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
