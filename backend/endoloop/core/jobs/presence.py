"""Which workers are online."""

import os
import socket
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select

from endoloop.core.jobs.schemas import WorkersOnline
from endoloop.core.jobs.tables import Queue, WorkerRow
from endoloop.kit.db import Transaction

ANNOUNCE_EVERY = timedelta(seconds=5)
_GONE_AFTER = 4 * ANNOUNCE_EVERY
_FORGOTTEN_AFTER = timedelta(days=1)


def own_name(queue: Queue) -> str:
    """Of the worker that this process is."""
    return f"{queue}@{socket.gethostname()}:{os.getpid()}"


def announce(db: Transaction, name: str, queue: Queue, device: str = "CPU") -> None:
    host = socket.gethostname()
    db.merge(WorkerRow(name=name, queue=queue, host=host, device=device, seen_at=db.clock()))


def leave(db: Transaction, name: str) -> None:
    long_gone = WorkerRow.seen_at < db.clock() - _FORGOTTEN_AFTER
    db.execute(delete(WorkerRow).where((WorkerRow.name == name) | long_gone))


def list_workers(db: Transaction) -> Sequence[WorkerRow]:
    """Those online, and those that fell silent lately without taking leave."""
    return _seen_within(db, _FORGOTTEN_AFTER)


def list_online(db: Transaction) -> Sequence[WorkerRow]:
    return _seen_within(db, _GONE_AFTER)


def count_online(db: Transaction) -> WorkersOnline:
    queues = [worker.queue for worker in list_online(db)]
    return WorkersOnline(media=queues.count("media"), model=queues.count("model"))


def _seen_within(db: Transaction, span: timedelta) -> Sequence[WorkerRow]:
    seen = select(WorkerRow).where(WorkerRow.seen_at > db.clock() - span)
    return db.scalars(seen.order_by(WorkerRow.host, WorkerRow.name)).all()
