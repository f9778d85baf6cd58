"""Running each job in a fresh process, while this one keeps its lease alive.

A fresh process can be killed to cancel, returns all its memory, and may use CUDA and start
processes of its own. It is forked from a server that has imported torch, so it starts at once.
"""

import multiprocessing
from contextlib import suppress
from multiprocessing.process import BaseProcess

from endoloop.core.jobs import leases
from endoloop.core.jobs.leases import Lease, LeaseLostError
from endoloop.core.jobs.tables import Queue
from endoloop.kit.db import Installation
from endoloop.kit.errors import DatabaseUnavailableError
from endoloop_worker.runtime.execution import LOST_THE_DATABASE, LOST_THE_STORAGE, execute
from endoloop_worker.runtime.job_log import logged_job
from endoloop_worker.runtime.preload import modules_to_preload

_HEARTBEAT_S = 1
_GRACE_S = 10


class Supervisor:
    def __init__(self, installation: Installation, queue: Queue) -> None:
        self._installation = installation
        self._processes = multiprocessing.get_context("forkserver")
        self._processes.set_forkserver_preload(modules_to_preload(installation, queue))
        # The first start waits for those imports, which may take longer than a lease lasts.
        rehearsal = self._processes.Process()
        rehearsal.start()
        rehearsal.join()

    def run(self, job_id: int) -> None:
        with suppress(DatabaseUnavailableError):  # The sweeper will see to the job.
            with self._installation.transaction() as db:
                lease = leases.claim(db, job_id)
            if lease:
                with logged_job(self._installation, lease):
                    self._supervise(lease)

    def _supervise(self, lease: Lease) -> None:
        process = self._processes.Process(target=execute, args=(self._installation.settings, lease))
        crash: str | None = None
        try:
            process.start()
            self._heartbeat(process, lease)
            crash = _cause_of_end(process)
        except Exception as error:
            crash = f"its worker could not run it ({error})"
            raise
        finally:
            if process.is_alive():
                process.kill()
                process.join()
            self._clean_up(lease, crash)

    def _heartbeat(self, process: BaseProcess, lease: Lease) -> None:
        with suppress(LeaseLostError):
            while process.is_alive():
                # The job may well finish while the database restarts.
                with suppress(DatabaseUnavailableError), self._installation.transaction() as db:
                    leases.hold(db, lease)
                process.join(_HEARTBEAT_S)
        # Publishing ends the lease too, and the job may still be waking its successor.
        process.join(_GRACE_S)

    def _clean_up(self, lease: Lease, crash: str | None) -> None:
        self._installation.storage.local.delete(lease.scratch_key)
        # Still holding the lease means that the job was cut off before it could finish or fail.
        with (
            suppress(LeaseLostError, DatabaseUnavailableError),
            self._installation.transaction() as db,
        ):
            job = leases.hold(db, lease)
            if crash:
                leases.give_back(db, job, crash)
            else:
                leases.requeue(db, job)  # Its worker is being stopped: no fault of the job's.


def _cause_of_end(process: BaseProcess) -> str:
    if process.exitcode == LOST_THE_DATABASE:
        return "the database stopped answering, or its disk is full"
    if process.exitcode == LOST_THE_STORAGE:
        return "the storage server stopped answering, or refused it"
    return f"its process ended with status {process.exitcode}, perhaps out of memory"
