"""Many surgeons at once on PostgreSQL, with a pool of a million clips.

python benchmarks/surgeons.py TIMELINES_CSV POSTGRES_URL [--pace 1.5 --pace 0] [--stills]

It makes a database of its own on that server, and drops it again. Each surgeon answers truly and
calls what the page calls: the answer, the lease, the timeline every four seconds and, with
--stills, a picture of each new question.
A pace is the mean seconds from one answer to the next; 0 is flat out.
"""

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from uuid import uuid4

import numpy as np
import psycopg
import typer
from operations import SAMPLES, Pool, add_pool, true_answer
from serving import serving
from sqlalchemy import make_url, text

from endoloop.core.accounts.access import SESSION_COOKIE
from endoloop.kit.db import Installation
from endoloop.kit.settings import Settings
from endoloop.media.ingest import STILLS
from endoloop.media.packs import write_pack

# Every fifth unfinished operation has a long queue, as after a round with a large budget.
OPENINGS = (240, 3, 3, 3, 3)
KEPT_ALIVE_S, TIMELINE_EVERY_S = 5, 4

Delays = dict[str, list[float]]


class Surgeon:
    def __init__(self, url: str, pool: Pool, session: str, wants_stills: bool) -> None:
        self.address, self.pool, self.wants_stills = url.removeprefix("http://"), pool, wants_stills
        self.headers = {"Cookie": f"{SESSION_COOKIE}={session}", "Content-Type": "application/json"}
        self.leased: set[int] = set()
        self.random = random.Random(pool.sessions.index(session))

    def work(self, pace_s: float, seconds: float) -> Delays:
        delays: Delays = defaultdict(list)
        end = time.monotonic() + seconds
        with closing(HTTPConnection(self.address)) as connection:

            def call(name: str, method: str, path: str, body: object = None) -> Any:
                start = time.perf_counter()
                connection.request(method, f"/api/v1{path}", json.dumps(body), self.headers)
                response = connection.getresponse()
                content = response.read()
                delays[name].append(1000 * (time.perf_counter() - start))
                if response.status >= 300:
                    raise RuntimeError(f"{path}: {response.status} {content!r}")
                return json.loads(content) if method == "POST" else None

            time.sleep(self.random.uniform(0, pace_s))
            due = timeline_due = time.monotonic()
            shown_id = None
            while time.monotonic() < end:
                lease = call("lease", "POST", f"/projects/{self.pool.project_id}/lease")
                questions = lease["clips"] + [each["question"] for each in lease["follow_ups"]]
                video_id = questions[0]["video_id"]
                if time.monotonic() >= timeline_due or video_id != shown_id:
                    timeline_due = max(timeline_due + TIMELINE_EVERY_S, time.monotonic())
                    call("timeline", "GET", f"/videos/{video_id}/timeline?with_model=false")
                shown_id = video_id
                for each in questions:
                    if self.wants_stills and each["id"] not in self.leased:
                        call("still", "GET", f"/videos/{each['video_id']}/stills/0")
                    self.leased.add(each["id"])
                due = max(due + pace_s * self.random.uniform(2 / 3, 4 / 3), time.monotonic())
                time.sleep(max(due - time.monotonic(), 0))
                if pace_s > KEPT_ALIVE_S / 2:
                    connection.close()  # It opens again by itself.
                answer = true_answer(questions[0], self.pool.truths[video_id])
                path = f"/clips/{questions[0]['id']}/answers"
                call("answer", "POST", path, answer | {"key": str(uuid4())})
        return delays


@contextmanager
def own_database(server_url: str) -> Iterator[str]:
    name = f"endoloop_benchmark_{uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def measure(team: list[Surgeon], pace_s: float, seconds: float) -> str:
    start = time.monotonic()
    with ThreadPoolExecutor(len(team)) as threads:
        each = list(threads.map(lambda surgeon: surgeon.work(pace_s, seconds), team))
    rate = sum(len(delays["answer"]) for delays in each) / (time.monotonic() - start)
    cells = [
        "{:.0f}, {:.0f}".format(
            *np.percentile(np.concatenate([one[name] for one in each]), [50, 95])
        )
        for name in ("answer", "lease", "timeline")
    ]
    return f"| {pace_s} s | {rate:.1f} | {' | '.join(cells)} |"


def main(
    timelines_csv: Path,
    postgres_url: str,
    pace: Annotated[list[float] | None, typer.Option()] = None,
    seconds: float = 60,
    surgeons: int = 25,
    operations: int = 400,
    stills: bool = False,
) -> None:
    with (
        TemporaryDirectory() as folder,
        own_database(postgres_url) as database_url,
        serving(data_dir := Path(folder, "data"), "--no-worker", database_url=database_url) as (
            url,
            _,
        ),
    ):
        installation = Installation(Settings(data_dir=data_dir, database_url=database_url))
        with write_pack(Path(folder, STILLS)) as add_still:
            add_still(bytes(60_000))
        with installation.transaction() as db:
            pool = add_pool(db, timelines_csv, operations, surgeons, OPENINGS, Path(folder))
            db.flush()
            db.execute(text("ANALYZE"))
        team = [Surgeon(url, pool, session, stills) for session in pool.sessions]
        measure(team, 0, seconds=3)  # Warms the server, and takes most past their opening clips.
        print(f"{surgeons} surgeons, {operations * SAMPLES:,} clips; median and p95 in ms\n")
        print("| Pace | Answers a second | Answer | Lease | Timeline |\n|---|---|---|---|---|")
        for pace_s in pace or [1.5, 0]:
            print(measure(team, pace_s, seconds if pace_s else seconds / 4), flush=True)
        leased = [clip for surgeon in team for clip in surgeon.leased]
        print(f"\n{len(leased) - len(set(leased))} of {len(set(leased))} clips were leased twice.")


if __name__ == "__main__":
    typer.run(main)
