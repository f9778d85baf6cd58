"""How long a command that runs workers goes on."""

import multiprocessing.connection
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess

from endoloop.kit.errors import EndoloopError


def watch(workers: Sequence[BaseProcess], seconds: float | None = None) -> None:
    """Going on without a worker would hide that nothing gets done."""
    if multiprocessing.connection.wait([worker.sentinel for worker in workers], seconds):
        raise EndoloopError("A worker process stopped by itself.")


@contextmanager
def stopped_by_signals() -> Iterator[None]:
    """Ctrl-C and SIGTERM both leave the block in good order."""
    for stop in (signal.SIGINT, signal.SIGTERM):  # A script's background job starts deaf to SIGINT.
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
