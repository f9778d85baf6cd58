"""A running installation with a trained project, whose processes can be killed and revived."""

import os
import signal
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import text

from endoloop.kit import keys
from endoloop.kit.db import Installation
from endoloop.kit.settings import Settings
from tests.faults.trap import Trap
from tests.support.api import client_of, wait_for
from tests.support.servers import backends_of, free_port, running

LEASE_S = 6
RESERVE_BYTES = 16 * 2**20

embedded_only, with_servers_only = (
    pytest.mark.parametrize("site", [backend], indirect=True) for backend in backends_of("faults")
)

# The database itself notes each time that a job is ended as done.
_NOTE = "INSERT INTO publications VALUES (new.id)"
_TRIGGER = """CREATE TRIGGER published AFTER UPDATE OF finished_at ON jobs
    FOR EACH ROW WHEN (new.state = 'done')"""
_WITNESS = {
    "sqlite": [f"{_TRIGGER} BEGIN {_NOTE}; END"],
    "postgresql": [
        f"CREATE FUNCTION note() RETURNS trigger AS 'BEGIN {_NOTE}; RETURN NULL; END'"
        " LANGUAGE plpgsql",
        f"{_TRIGGER} EXECUTE FUNCTION note()",
    ],
}


class Deployment(ExitStack):
    """Embedded, it is `serve` alone. With servers, it is the API and two workers."""

    def __init__(self, disk, footage, encoder, postgres=None, redis=None):
        super().__init__()
        self.disk, self.footage, self.postgres, self.redis = disk, footage, postgres, redis
        self.acknowledged = {}
        self.commands = {}
        self._numbers = count(1)
        self._settings = {
            "data_dir": disk.path / "data",
            "database_url": postgres and postgres.url,
            "broker_url": redis and redis.url,
            "encoder": str(encoder),
            "job_lease_s": LEASE_S,
            "reserve_bytes": RESERVE_BYTES,
        }
        serve = ["serve", "--port", free_port()]
        self._arguments = {"api": serve}
        if postgres:
            self._arguments = {"api": [*serve, "--no-worker"], "a": ["worker"], "b": ["worker"]}
        self.installation = Installation(Settings(**self._settings))
        self.storage = self.installation.storage
        self.callback(self.installation.engine.dispose)

    def set_up(self):
        self._start("api")  # Workers refuse a folder that no server has set up.
        url, link = self.commands["api"].wait_for_output(r"(http://\S+)(/welcome/\S+)\n").groups()
        self._start_the_dead()
        self.sql("CREATE TABLE publications (job_id INTEGER)")
        for statement in _WITNESS[self.installation.engine.dialect.name]:
            self.sql(statement)

        self.admin = client_of(url).accept(link, username="admin", name="Admin")
        self.surgeon = self.admin.new_user("surgeon")
        self.inbox = self.admin.new_project("surgical")
        """For new footage, which would make the rounds longer."""
        self.project = self.admin.new_project(
            "surgical", [self.surgeon], strategy="random", second_opinion_share=0, clip_length=2
        )
        self.add_video(self.inbox)
        self.pool = self.add_video(self.project)
        self.labelled = self.add_labelled_video()
        assert self.ended(self.start_round()["job"])["state"] == "done"

    def sql(self, statement):
        with self.installation.transaction(read_only=statement.startswith("SELECT")) as db:
            result = db.connection().execute(text(statement))
            return result.all() if result.returns_rows else None

    def add_video(self, project, *later_parts, **details):
        name = f"video{next(self._numbers)}"
        details |= {"name": name, "patient_code": name, "split": "train"}
        return self.admin.add_video(project, self.footage, *later_parts, **details)

    def add_labelled_video(self):
        video = self.add_video(self.project)
        self.admin.processed_videos(self.project)
        self.admin.import_phases(self.project, video, [(0, 10, 0), (110, 120, 3)])
        return video

    def start_round(self):
        rounds = f"/projects/{self.project['id']}/rounds"
        return self.admin.post(rounds, {"budget": 40, "avoid_overlap": False})

    def ended(self, job):
        path = f"/jobs/{job['id']}"
        return wait_for(lambda: self.admin.get(path), lambda latest: latest["finished_at"])

    def attempts(self, job):
        return self.sql(f"SELECT attempts FROM jobs WHERE id = {job['id']}")[0].attempts

    def prepare_answer(self, key):
        """A function that sends one and the same answer, as the page does until it is saved."""
        clip = self.surgeon.lease(self.project)[0]
        phase = self.project["phases"][0 if clip["frame"] < 60 else 3]

        def send():
            answer = {"key": str(key), "phase_id": phase["id"]}
            response = self.surgeon.http.post(f"/clips/{clip['id']}/answers", json=answer)
            if response.is_success:
                self.acknowledged[key] = phase["id"]
            return response

        return send

    def features_trap(self):
        """Catches a round once it has loaded its encoder."""
        (features,) = self.storage.path(keys.all_features(self.pool["id"])).iterdir()
        return Trap(features)

    @contextmanager
    def mid_round(self):
        with self.features_trap() as trap:
            job = self.start_round()["job"]
            yield SimpleNamespace(job=job, pid=trap.catch(), release=trap.release)

    @contextmanager
    def mid_ingest(self):
        """With the first of two files decoded into the scratch folder."""
        # Held back as a duplicate, so that the trap is set before the real start.
        video = self.add_video(self.inbox, self.footage, allow_duplicate=False)
        assert self.ended(video["job"])["state"] == "failed"
        with Trap(self.storage.path(keys.source(video["id"], 1))) as trap:
            job = self.admin.post(f"/videos/{video['id']}/retry")["job"]
            pid = trap.catch(lambda _pid: "stills.pack" in self.scratch_files())
            yield SimpleNamespace(job=job, pid=pid, release=trap.release, video=video)

    def scratch_files(self):
        return [name for _, _, names in os.walk(self.storage.path("scratch")) for name in names]

    def count_waiting_for(self, table):
        """PostgreSQL's sessions that wait for the lock on one of its rows."""
        waiting = f"wait_event_type = 'Lock' AND query LIKE '%FROM {table}%'"
        return len(self.sql(f"SELECT pid FROM pg_stat_activity WHERE {waiting}"))

    def command_of(self, pid):
        (command,) = [each for each in self.commands.values() if pid in each.living_pids()]
        return command

    def revive(self):
        self._start_the_dead()
        wait_for(self._is_healthy)

    def _start_the_dead(self):
        for name in self._arguments:
            if name not in self.commands or self.commands[name].process.poll() is not None:
                self._start(name)

    def _start(self, name):
        log = self.disk.path.with_name(f"{name}-{next(self._numbers)}.log")
        command = running(*self._arguments[name], log=log, **self._settings)
        self.commands[name] = self.enter_context(command)

    def _is_healthy(self):
        with suppress(httpx.TransportError):
            return self.admin.http.get("/health").is_success
        return False


@contextmanager
def frozen(*commands):
    for command in commands:
        command.signal_all(signal.SIGSTOP)
    try:
        yield
    finally:
        for command in commands:
            command.signal_all(signal.SIGCONT)
