"""`endoloop worker`"""

import socket
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from endoloop.cli.options import DataDir, load_settings
from endoloop.kit.errors import DatabaseUnavailableError, EndoloopError

if TYPE_CHECKING:
    from endoloop.core.jobs.tables import Queue
    from endoloop.kit.db import Installation

_LOOK_FOR_UPGRADE_S = 5


class QueueName(StrEnum):
    media = "media"
    model = "model"


def worker(
    data_dir: DataDir = None,
    queue: Annotated[
        list[QueueName] | None, typer.Option(help="Serve only this queue. Default: both.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only test that this machine's worker is online.")
    ] = False,
) -> None:
    """Run a worker alone."""
    from endoloop.core.jobs.tables import QUEUES
    from endoloop.kit.migrate import open_unchanged, require_same_release

    installation = open_unchanged(load_settings(data_dir=data_dir))
    require_same_release(installation)
    queues = [name for name in QUEUES if not queue or name in queue]
    (_require_online if check else _work)(installation, queues)


def _work(installation: "Installation", queues: Sequence["Queue"]) -> None:
    from endoloop.cli.processes.lifetime import stopped_by_signals, watch
    from endoloop.kit.logs import configure_logs
    from endoloop.kit.migrate import require_same_release
    from endoloop_worker.runtime.worker import running_workers

    configure_logs(installation.settings)
    with stopped_by_signals(), running_workers(installation.settings, queues) as workers:
        print(f"Serving the queues: {', '.join(queues)}", flush=True)
        while True:
            watch(workers, _LOOK_FOR_UPGRADE_S)
            with suppress(DatabaseUnavailableError):
                require_same_release(installation)


def _require_online(installation: "Installation", queues: Sequence["Queue"]) -> None:
    from endoloop.core.jobs import broker, presence

    host = socket.gethostname()
    with installation.transaction(read_only=True) as db:
        served = {each.queue for each in presence.list_online(db) if each.host == host}
    if lacking := [queue for queue in queues if queue not in served]:
        raise EndoloopError(f"No worker on {host} serves the {lacking[0]} queue.")
    if fault := broker.find_fault(installation.settings.broker):
        raise EndoloopError(fault)
