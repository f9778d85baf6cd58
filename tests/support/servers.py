"""Real servers for tests: a database and broker of their own, and `endoloop` as a process."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg
import pytest
import redis
from sqlalchemy import make_url

from tests.support.api import Api, client_of, wait_for

BACKENDS = ["sqlite", "postgresql"]
ROOT = Path(__file__).parents[2]
ENDOLOOP = Path(sys.executable).with_name("endoloop")


def backends_of(shared):
    """For a fixture that many tests share: they stay in one process, so that it starts once."""
    return [
        pytest.param(name, marks=pytest.mark.xdist_group(f"{shared}-{name}")) for name in BACKENDS
    ]


@contextmanager
def fresh_database(backend, options=""):
    """Its URL; None for SQLite."""
    if backend == "sqlite":
        yield None
        return
    server, name = _required("ENDOLOOP_TEST_POSTGRES_URL"), f"endoloop_test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def fresh_broker(backend):
    """The URL of a Redis database that nothing else uses; None for the embedded broker."""
    if backend == "sqlite":
        yield None
        return
    server = _required("ENDOLOOP_TEST_REDIS_URL")
    for number in range(1, 16):
        with redis.Redis.from_url(f"{server}/{number}") as client:
            if client.dbsize() == 0 and client.set("taken-by-a-test", 1, nx=True):
                try:
                    yield f"{server}/{number}"
                finally:
                    client.flushdb()
                return
    pytest.fail(f"{server} has no empty database")


@dataclass
class Command:
    process: subprocess.Popen
    log: Path

    def wait_for_output(self, pattern):
        def search():
            found = re.search(pattern, self.log.read_text())
            assert found or self.process.poll() is None, self.log.read_text()
            return found

        return wait_for(search)

    def signal_all(self, number):
        """Its whole process group, as a terminal does."""
        os.killpg(self.process.pid, number)

    def living_pids(self):
        pids = set()
        for each in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                if os.getpgid(each.pid) == self.process.pid and each.status() != "zombie":
                    pids.add(each.pid)
        return pids

    def wait_until_gone(self):
        wait_for(self.living_pids, lambda pids: not pids)
        self.process.wait()


@contextmanager
def running(*arguments, log, as_installed=False, **settings):
    """`endoloop` in a process group of its own, with `settings` in its environment.

    Its models are small, unless it runs `as_installed`.
    """
    program = [ENDOLOOP] if as_installed else [sys.executable, "-m", "tests.support.quick_endoloop"]
    variables = {f"ENDOLOOP_{name.upper()}": str(value or "") for name, value in settings.items()}
    with log.open("w") as output:
        process = subprocess.Popen(
            [*program, *map(str, arguments)],
            cwd=None if as_installed else ROOT,
            env=os.environ | variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield Command(process, log)
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(timeout=60)


@dataclass
class Site:
    url: str
    admin: Api
    settings: dict
    command: Command


@contextmanager
def running_site(backend, folder, *arguments, **settings):
    with fresh_database(backend) as database_url, fresh_broker(backend) as broker_url:
        settings |= {
            "data_dir": folder / "data",
            "database_url": database_url,
            "broker_url": broker_url,
        }
        port = free_port()
        with running(
            "serve", "--port", port, *arguments, log=folder / "log", **settings
        ) as command:
            url, link = command.wait_for_output(r"(http://\S+)(/welcome/\S+)\n").groups()
            admin = client_of(url).accept(link, username="admin", name="Admin")
            yield Site(url, admin, settings, command)


@contextmanager
def listening(port, *command, **options):
    """Another program, from when it accepts connections on loopback."""

    def accepts():
        assert process.poll() is None, command
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            wait_for(accepts)
            yield
        finally:
            process.terminate()


def program(name):
    found = os.environ.get(f"ENDOLOOP_TEST_{name.upper()}") or shutil.which(name)
    return found or pytest.skip(f"needs {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _required(variable):
    return os.environ.get(variable) or pytest.skip(f"needs a server: set {variable}")
