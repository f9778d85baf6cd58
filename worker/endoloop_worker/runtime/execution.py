"""What happens inside a job's own process."""

import importlib
import os
import sys
from contextlib import suppress
from dataclasses import replace
from time import sleep

from endoloop.core.jobs.leases import Lease, LeaseLostError
from endoloop.core.jobs.tables import JobKind
from endoloop.kit.db import Installation
from endoloop.kit.errors import (
    DatabaseUnavailableError,
    StorageUnavailableError,
)
from endoloop.kit.identity import keep_servers_reserve
from endoloop.kit.logs import logged_process
from endoloop.kit.settings import Settings
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.runtime.processes import follow_parent

LOST_THE_DATABASE, LOST_THE_STORAGE = os.EX_TEMPFAIL, os.EX_UNAVAILABLE
_RECONNECT_EVERY_S = 2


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
    with suppress(LeaseLostError), job.failing_on_error():
        importlib.import_module(module_of(lease.kind)).run(job)
