"""A surgeon's answers during an import into 500 videos, its undoing, and a round's publishing.

PYTHONPATH=. python benchmarks/long_work.py [--postgres-url URL] [--videos N] [--intervals N]

The server and the surgeon each have a process, and this one is the worker. Each piece of work is
compared with an idle time just before it. The longest lock is the worker's longest write
transaction, with any wait for the lock. It exits with status 1 if a job's p95 is above twice idle.
"""

import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch
from uuid import uuid4

import numpy as np
import typer
from operations import true_answer
from serving import serving
from surgeons import own_database

from endoloop.core.jobs import presence
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.settings import Settings
from endoloop_worker.jobs import round as round_job
from tests.support.api import PASSWORD, client_of
from tests.support.copies import copy_videos
from tests.support.footage import numbered_pictures, write_video
from tests.support.jobs import run_queued_jobs
from tests.support.tiny_encoder import write_tiny_encoder

SECONDS, PHASES, OPEN_VIDEOS = 280, 7, 100
PACE_S, IDLE_S, LIMIT = 0.05, 5, 2
ADMIN = {"username": "admin", "password": PASSWORD}


def answer_on_request(url: str, project: dict[str, Any], pipe: Connection) -> None:
    """From each message until the next. Then it sends each answer's milliseconds."""
    api = client_of(url)
    api.post("/session", ADMIN)
    truth = np.repeat([phase["id"] for phase in project["phases"][:PHASES]], SECONDS // PHASES)
    while pipe.recv():
        delays: list[float] = []
        while not (pipe.poll(PACE_S) and delays):
            clip = api.post(f"/projects/{project['id']}/lease")["clips"][0]
            answer = true_answer(clip, truth) | {"key": str(uuid4())}
            start = time.perf_counter()
            reply = api.http.post(f"/clips/{clip['id']}/answers", json=answer)
            delays.append(1000 * (time.perf_counter() - start))
            assert reply.status_code in {201, 409}, reply.text  # An import may have decided it.
        pipe.recv()
        pipe.send(delays)


class Watch:
    def __init__(self, installation: Installation, pipe: Connection) -> None:
        self.ratios: dict[str, float] = {}
        self._pipe, self._locks = pipe, [0.0]
        opened = installation.transaction

        @contextmanager
        def timed(*, read_only: bool = False) -> Iterator[Transaction]:
            with opened(read_only=read_only) as db:
                start = time.perf_counter()
                yield db
                db.commit()
                self._locks += [] if read_only else [time.perf_counter() - start]

        installation.transaction = timed  # type: ignore[method-assign]

    @contextmanager
    def answering(self) -> Iterator[list[float]]:
        self._pipe.send(True)
        delays: list[float] = []
        yield delays
        self._pipe.send(True)
        delays += self._pipe.recv()

    @contextmanager
    def during(self, name: str) -> Iterator[None]:
        with self.answering() as idle:
            time.sleep(IDLE_S)
        self._locks, start = [0], time.perf_counter()
        with self.answering() as busy:
            yield
        before, after = np.percentile(idle, 95), np.percentile(busy, 95)
        self.ratios[name] = float(after / before)
        print(
            f"| {name} | {time.perf_counter() - start:.1f} s | {len(busy)} | {before:.0f} ms "
            f"| {after:.0f} ms | {after / before:.2f} | {max(busy):.0f} ms "
            f"| {1000 * max(self._locks):.0f} ms |",
            flush=True,
        )


def labels_for(names: list[str], phases: list[str], intervals: int) -> tuple[str, str]:
    edges = np.linspace(0, SECONDS, intervals + 1).round().astype(int)
    rows = [
        f"{name},{edges[place]},{edges[place + 1]},{phases[place % PHASES]}\n"
        for name in names
        for place in range(intervals)
    ]
    return "labels.csv", "".join(["video,start_s,end_s,phase\n", *rows])


def main(
    postgres_url: str = "", videos: int = 500, intervals: int = PHASES, with_round: bool = True
) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = stack.enter_context(own_database(postgres_url)) if postgres_url else ""
        (folder / "encoder").mkdir()
        os.environ["ENDOLOOP_ENCODER"] = str(write_tiny_encoder(folder / "encoder"))
        url, token = stack.enter_context(
            serving(folder / "data", "--no-worker", database_url=database)
        )
        installation = Installation(
            Settings(data_dir=folder / "data", database_url=database or None)
        )
        admin = client_of(url)
        admin.post(f"/invitations/{token}/acceptance", ADMIN | {"name": "Admin"})
        project = admin.new_project("surgical")
        write_video(folder / "video.mp4", numbered_pictures(SECONDS), fps=1)
        first = admin.add_video(project, folder / "video.mp4", name="video", split="train")
        run_queued_jobs(installation)
        copy_videos(installation, [first["id"]], videos + OPEN_VIDEOS - 1)
        names = [each["name"] for each in admin.get(f"/projects/{project['id']}/videos")]
        phases = [phase["name"] for phase in project["phases"]]
        draft = admin.draft_import(project, labels_for(names[:videos], phases, intervals))

        pipe, its_end = multiprocessing.Pipe()
        surgeon = multiprocessing.Process(target=answer_on_request, args=(url, project, its_end))
        surgeon.start()
        stack.callback(surgeon.kill)
        os.nice(10)  # As a job does.
        watch, requests = Watch(installation, pipe), stack.enter_context(ThreadPoolExecutor())
        with watch.answering():
            time.sleep(2)
        print("| During | Took | Answers | Idle p95 | p95 | Ratio | Slowest | Longest lock |")
        print("|---|---|---|---|---|---|---|---|")
        for name, method, path in (
            ("an import", "POST", f"{draft}/application"),
            ("undoing it", "DELETE", draft),
        ):
            with watch.during(name):
                with installation.transaction() as db:
                    presence.announce(db, "benchmark", "media")
                request = requests.submit(admin.call, method, path, {})
                while not request.done():
                    time.sleep(0.2)
                    run_queued_jobs(installation)
                request.result()

        if with_round:
            publish = watch.during("a round's publishing")(round_job._publish)
            with patch.object(round_job, "_publish", publish):
                started = admin.post(f"/projects/{project['id']}/rounds", {})
                run_queued_jobs(installation)
            job = admin.get(f"/jobs/{started['job']['id']}")
            assert job["state"] == "done", job["failure"]
    if max(watch.ratios.values()) > LIMIT:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
