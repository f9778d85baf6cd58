"""Time and memory at ten times the length: a capsule study, from its file to the reader's data.

python benchmarks/length.py FRAME_FOLDER --encoder SMALL_ENCODER [--frames N]
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from zipfile import ZipFile

import httpx
import psutil
import typer
from in_process import installation_with
from processes import free_port, running, wait_for_jobs
from sqlalchemy import select

from endoloop.core.accounts.access import SESSION_COOKIE
from endoloop.core.accounts.service import start_session
from endoloop.core.accounts.tables import UserRow
from endoloop.core.exchange.applying import import_files
from endoloop.core.projects.schemas import NewProject
from endoloop.core.projects.service import get_project_called
from endoloop.core.training.rounds.schemas import NewRound
from endoloop.core.training.rounds.service import start_round
from endoloop.core.videos.local_files import add_local_file
from endoloop.core.videos.schemas import VideoDetails
from endoloop.kit.db import Installation
from endoloop.kit.progress import ignore_progress
from endoloop.media.pictures import Size
from endoloop.media.sources.opening import read_frames

PROJECT = NewProject(name="Long", kind="capsule")
FINDINGS = (
    b"study,start_frame,end_frame,finding\n"
    b"short,100,110,Ulcer\nshort,500,510,Ulcer\nshort,700,705,Ulcer"
)


def write_study(pictures: list[bytes], frames: int, path: Path) -> Path:
    with ZipFile(path, "w") as archive:
        for number, picture in enumerate(islice(cycle(pictures), frames)):
            archive.writestr(f"{number:06d}.jpg", picture)
    return path


def process(installation: Installation, study: Path) -> int:
    name = study.stem
    details = VideoDetails(
        name=name, patient_code=name, split="train", allow_duplicate=True, release=True
    )
    video = add_local_file(installation, PROJECT.name, details, study)
    wait_for_jobs(installation)
    return video.id


def train_on(installation: Installation, study: Path) -> str:
    """So that later studies are scored too. Returns the admin's session."""
    process(installation, study)
    with installation.transaction() as db:
        project, admin = get_project_called(db, PROJECT.name), db.scalars(select(UserRow)).one()
        import_files(db, project, [("findings.csv", FINDINGS)], complete=True, by=admin)
        start_round(db, project, NewRound(), by=admin)
        session = start_session(db, admin)
    wait_for_jobs(installation)
    return session


def open_in_reader(api: httpx.Client, video_id: int) -> None:
    review = api.get(f"/studies/{video_id}/review").raise_for_status().json()
    api.get(f"/studies/{video_id}/readings/{review['reading_id']}").raise_for_status()
    api.get(f"/studies/{video_id}/report").raise_for_status()


def megabytes(pid: int) -> float:
    """Of a process and all its children, with the pages that they share counted once."""
    total, parent = 0, psutil.Process(pid)
    for each in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_full_info().pss
    return total / 1e6


@contextmanager
def peak_megabytes(*pids: int) -> Iterator[dict[int, float]]:
    peaks, stop = dict.fromkeys(pids, 0.0), threading.Event()

    def sample() -> None:
        while not stop.wait(1):
            peaks.update({pid: max(peak, megabytes(pid)) for pid, peak in peaks.items()})

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peaks
    finally:
        stop.set()
        sampler.join()


def main(folder: Path, encoder: str = typer.Option(), frames: int = 10_000, side: int = 96) -> None:
    source = read_frames(folder, str(folder), ignore_progress)
    pictures = [frame.pixels.jpeg(Size(side, side)) for frame in source]
    port = free_port()
    with (
        TemporaryDirectory() as scratch,
        installation_with(PROJECT) as installation,
        running(
            installation, "serve", "--no-worker", "--port", port, "--encoder", encoder
        ) as server,
        running(installation, "worker") as worker,
    ):
        session = train_on(installation, write_study(pictures, 800, Path(scratch, "short.zip")))
        api = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/v1",
            cookies={SESSION_COOKIE: session},
            timeout=None,
            trust_env=False,
        )
        print("| Frames | Seconds | Worker, MB | API, MB |\n|---|---|---|---|")
        # The short study comes before and after the long one, in case the machine's pace drifts.
        for turn, length in enumerate((frames, 10 * frames, frames)):
            study = write_study(pictures, length, Path(scratch, f"{turn}.zip"))
            with peak_megabytes(worker, server) as peaks:
                start = perf_counter()
                open_in_reader(api, process(installation, study))
                seconds = perf_counter() - start
            print(f"| {length:,} | {seconds:.1f} | {peaks[worker]:.0f} | {peaks[server]:.0f} |")


if __name__ == "__main__":
    typer.run(main)
