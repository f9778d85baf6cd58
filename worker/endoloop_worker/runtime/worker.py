"""One Celery worker process for each queue."""

import logging
import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess

from celery.exceptions import WorkerShutdown

from endoloop.core.jobs import presence
from endoloop.core.jobs.broker import RUN_JOB, celery_app, find_fault, tidy
from endoloop.core.jobs.tables import Queue
from endoloop.kit.db import Installation
from endoloop.kit.errors import DatabaseUnavailableError
from endoloop.kit.logs import logged_process
from endoloop.kit.settings import Settings
from endoloop_worker.runtime.devices import device_name, take_gpu
from endoloop_worker.runtime.housekeeping import keep_house, repeat
from endoloop_worker.runtime.processes import follow_parent
from endoloop_worker.runtime.supervisor import Supervisor

logger = logging.getLogger(__name__)


@contextmanager
def running_workers(settings: Settings, queues: Iterable[Queue]) -> Iterator[list[BaseProcess]]:
    # The embedded broker makes its tables on first use, which two processes cannot do at once.
    tidy(settings.broker)
    if settings.broker_url and (fault := find_fault(settings.broker_url)):
        logger.warning(fault)
    spawn = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = [
        spawn.Process(target=_serve_queue, args=(settings, queue)) for queue in queues
    ]
    for worker in workers:
        worker.start()
    try:
        yield workers
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(timeout=10)
            worker.kill()


def _serve_queue(settings: Settings, queue: Queue) -> None:
    follow_parent()
    signal.signal(signal.SIGTERM, _shut_down)
    name = presence.own_name(queue)
    with logged_process(settings, worker=name):
        _take_jobs(Installation(settings), name, queue)


def _shut_down(_signal: int, _frame: object) -> None:
    # Celery takes any other exit from within a task for a crash of that task.
    raise WorkerShutdown(0)


def _take_jobs(installation: Installation, name: str, queue: Queue) -> None:
    if queue == "model":
        take_gpu(installation.storage)
    supervisor = Supervisor(installation, queue)
    device = device_name(installation.settings) if queue == "model" else "CPU"
    announce = partial(_announce, installation, name, queue, device)
    repeat(announce, presence.ANNOUNCE_EVERY.total_seconds())
    keep_house(installation)

    app = celery_app(installation.settings.broker)
    app.task(name=RUN_JOB, typing=False)(supervisor.run)
    try:
        app.WorkController(
            hostname=name,
            queues=[queue],
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        with suppress(DatabaseUnavailableError), installation.transaction() as db:
            presence.leave(db, name)


def _announce(installation: Installation, name: str, queue: Queue, device: str) -> None:
    with installation.transaction() as db:
        presence.announce(db, name, queue, device)
