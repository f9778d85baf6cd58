"""An installation of its own, served by real `endoloop` processes."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import select

from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.kit.db import Installation

ENDOLOOP = str(Path(sys.executable).with_name("endoloop"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(installation: Installation, *arguments: object) -> Iterator[int]:
    """`endoloop ARGUMENTS` on that installation. Yields the process id."""
    command = [ENDOLOOP, *arguments, "--data-dir", installation.settings.data_dir]
    quiet = os.environ | {"ENDOLOOP_LOG_LEVEL": "warning"}
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=quiet)
    try:
        yield process.pid
    finally:
        process.terminate()
        process.wait()


def wait_for_jobs(installation: Installation) -> None:
    while True:
        with installation.transaction(read_only=True) as db:
            if failure := db.scalar(select(JobRow.failure).where(JobRow.state == "failed")):
                raise RuntimeError(failure)
            if not db.scalar(select(JobRow.id).where(JobRow.state.in_(UNFINISHED))):
                return
        time.sleep(0.05)
