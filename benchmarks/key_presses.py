"""From a key press until the next question's frame is painted, in Chromium.

python benchmarks/key_presses.py TIMELINES_CSV VIDEO [--presses 100] [--pace 1]

VIDEO, at 25 frames a second, is repeated to the length of an operation. A surgeon answers the
default strategy's questions truly, first on an idle server and then while a round runs.
"""

import re
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
import typer
from operations import FPS, SAMPLES, Pool, add_pool
from playwright.sync_api import Locator, Page, expect
from serving import chromium_page, serving

from endoloop.kit.db import Installation
from endoloop.kit.settings import Settings
from endoloop.media.ingest import PLAYABLE, STILLS, THUMBNAILS, ingest
from endoloop.media.packs import Pack, write_pack

OPERATIONS, OPENINGS = 24, 5
ASKED = "img:is([alt='The frame being asked about'], [alt='The selected frame']):not([inert] *)"

# The page takes a key before the next animation frame, and is inert until it has a question.
# A task queued from an animation frame runs once that frame has been painted.
TIME_NEXT_PRESS = """(asked) => {
    window.timed = new Promise((resolve) => addEventListener("keydown", ({timeStamp}) => {
        let waited = false;
        requestAnimationFrame(function look() {
            waited ||= document.querySelector("[inert]") !== null;
            const frame = document.querySelector(asked);
            if (!frame?.complete || !frame.naturalWidth) return requestAnimationFrame(look);
            setTimeout(() => resolve([performance.now() - timeStamp, waited]));
        });
    }, {once: true, capture: true}));
}"""


def lengthen(video: Path, out: Path) -> None:
    with TemporaryDirectory() as short:
        duration_s = ingest(video, Path(short), sample_rate=1).duration_s
        for name in (STILLS, THUMBNAILS):
            with Pack(Path(short, name)) as pictures, write_pack(out / name) as add:
                for picture in islice(cycle(pictures), SAMPLES):
                    add(picture)
        options = {"movflags": "faststart+negative_cts_offsets"}
        with av.open(str(out / PLAYABLE), "w", container_options=options) as long:
            for start_s in np.arange(0, SAMPLES, duration_s):
                with av.open(f"{short}/{PLAYABLE}") as part:
                    if not long.streams:
                        stream = long.add_stream_from_template(part.streams.video[0])
                    for packet in part.demux():
                        if packet.pts is not None and packet.dts is not None:
                            shift = round(start_s / packet.time_base)
                            packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                            packet.stream = stream
                            long.mux(packet)


def place_of(picture: Locator) -> tuple[int, int]:
    """Its video and sample."""
    video, sample = re.findall(r"/(\d+)", picture.get_attribute("src") or "")[-2:]
    return int(video), int(sample)


def true_key(page: Page, pool: Pool, keys: dict[int, str]) -> str:
    """On a filmstrip, this first picks the frame where the phase changes."""
    video, sample = place_of(page.locator(ASKED))
    truth, filmstrip = pool.truths[video], page.locator("[aria-label=Filmstrip]")
    if not filmstrip.count():
        return keys[truth[sample]]
    strip = filmstrip.locator("img")
    first, last = place_of(strip.first)[1], place_of(strip.last)[1]
    offset = 1 + int((truth[first + 1 : last + 1] != truth[first]).argmax())
    strip.nth(offset).hover()
    expect(page.locator("button:has-text('It starts here')")).to_be_enabled()
    return "Enter" if truth[first + offset] == truth[last] else keys[truth[first + offset]]


def measure(page: Page, pool: Pool, keys: dict[int, str], presses: int, pace_s: float) -> str:
    timed = []
    for _ in range(presses):
        key = true_key(page, pool, keys)
        page.evaluate(TIME_NEXT_PRESS, ASKED)
        page.wait_for_timeout(1000 * pace_s)
        page.keyboard.press(key)
        timed.append(page.evaluate("timed"))
    delays, waited = np.array(timed).T
    median, p95, worst = np.percentile(delays, [50, 95, 100])
    late = ", ".join(f"{each:.0f}" for each in sorted(delays[waited > 0]))
    return f"{median:.0f} | {p95:.0f} | {worst:.0f} | {waited.sum():.0f} of {presses}: {late}"


def main(timelines_csv: Path, video: Path, presses: int = 100, pace: float = 1) -> None:
    with (
        TemporaryDirectory() as footage,
        serving(data_dir := Path(footage, "data")) as (url, token),
        chromium_page(url) as page,
    ):
        lengthen(video, Path(footage))
        with Installation(Settings(data_dir=data_dir, database_url=None)).transaction() as db:
            pool = add_pool(db, timelines_csv, OPERATIONS, 1, [OPENINGS], Path(footage))
        account = {"username": "admin", "name": "Admin", "password": token}
        page.request.post(f"/api/v1/invitations/{token}/acceptance", data=account)
        project = f"/api/v1/projects/{pool.project_id}"
        keys = {phase["id"]: phase["key"] for phase in page.request.get(project).json()["phases"]}
        page.goto(f"/projects/{pool.project_id}/label")

        print(f"{SAMPLES * FPS:,} frames an operation; ms until painted\n")
        print("| Server | Median | p95 | Worst | Not prefetched |\n|---|---|---|---|---|")
        print(f"| Idle | {measure(page, pool, keys, presses, pace)} |", flush=True)
        started = page.request.post(f"{project}/rounds", data={}).json()
        path = f"/api/v1/rounds/{started['id']}"
        while not (job := page.request.get(path).json()["job"])["progress"]:
            if job["finished_at"]:
                raise SystemExit(job["failure"])
            page.wait_for_timeout(500)
        figures = measure(page, pool, keys, presses, pace)
        job = page.request.get(path).json()["job"]
        print(f"| A round, by the end {job['state']} ({job['stage']}) | {figures} |")


if __name__ == "__main__":
    typer.run(main)
