"""Starting and stopping the API together with its workers."""

import gc
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

import uvicorn

from endoloop.app import create_app
from endoloop.cli.processes.lifetime import stopped_by_signals, watch
from endoloop.core.jobs.tables import QUEUES
from endoloop.core.notices.mailer import sending_mail
from endoloop.kit.db import Installation
from endoloop.kit.errors import EndoloopError
from endoloop.kit.identity import introduce_server
from endoloop.kit.logs import configure_logs
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from endoloop_worker.runtime.housekeeping import keep_data_folder
from endoloop_worker.runtime.worker import running_workers


@dataclass(frozen=True)
class Server:
    installation: Installation
    url: str
    workers: Sequence[BaseProcess]

    def wait(self) -> None:
        watch(self.workers)


@contextmanager
def running_server(
    settings: Settings, host: str, port: int, *, with_workers: bool
) -> Iterator[Server]:
    listener = _listen(host, port)
    installation = open_installation(settings)
    introduce_server(installation)
    configure_logs(settings)  # Only now: an admin needs the whole of an error in starting.
    if installation.storage.is_remote and not with_workers:
        keep_data_folder(installation.storage)
    # Not uvicorn's own logs: they quote paths, which may hold one-time links.
    config = uvicorn.Config(
        create_app(installation), log_config=None, access_log=False, timeout_graceful_shutdown=3
    )
    api = uvicorn.Server(config)
    address = "localhost" if host == "0.0.0.0" else host
    _shorten_pauses()
    thread = threading.Thread(target=api.run, args=([listener],))
    with stopped_by_signals(), running_workers(settings, QUEUES if with_workers else []) as workers:
        thread.start()
        try:
            with sending_mail(installation):
                yield Server(installation, f"http://{address}:{port}", workers)
        finally:
            api.should_exit = True
            thread.join()


def _shorten_pauses() -> None:
    # After each of its queries, a request waits this long for a thread that is computing.
    sys.setswitchinterval(0.001)
    # Else a full collection walks everything that was imported, while all requests wait.
    gc.freeze()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise EndoloopError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    # Else small responses wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
