"""A study of 576×576 frames from files to flags, against plain float32 ResNet-50.

python benchmarks/capsule_speed.py FOLDER [--frames N] [--runs N]

FOLDER's JPEGs are enlarged and repeated to make the study, which goes through the service's own
jobs. In the second study the capsule then stalls for as long again, under sensor noise.
ResNet-50 is given pictures that are already decoded and resized.
"""

from collections.abc import Iterable
from itertools import chain, count, cycle, islice
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import typer
from baselines import PlainEncoder
from in_process import installation_with, run_jobs, run_round
from sqlalchemy import select
from timing import interleaved

from endoloop.capsule.reader.tables import ReadingRow
from endoloop.cli.output import print_result
from endoloop.core.exchange.applying import import_files
from endoloop.core.projects.schemas import NewProject
from endoloop.core.projects.service import get_project_called
from endoloop.core.videos.local_files import add_local_file
from endoloop.core.videos.schemas import VideoDetails
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Installation, now
from endoloop.media.pictures import Picture, decode_picture, encode_picture
from endoloop.methods.encoders import RESNET_50

PROJECT = NewProject(name="Studies", kind="capsule")
SIDE, TRAINING_FRAMES = 576, 100
PLAIN_BATCH, PLAIN_BATCHES = 8, 6

_numbers = count()


def enlarged(path: Path) -> Picture:
    picture = decode_picture(path.read_bytes())
    return np.asarray(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), np.uint8)


def stall(picture: Picture) -> Iterable[Picture]:
    random = np.random.default_rng(0)
    noisy = (picture + random.normal(0, 3, picture.shape) for _ in range(32))
    return cycle(each.clip(0, 255).astype(np.uint8) for each in noisy)


def write_study(folder: Path, pictures: Iterable[Picture]) -> Path:
    folder.mkdir()
    for number, picture in enumerate(pictures):
        (folder / f"{number:06d}.jpg").write_bytes(encode_picture(picture))
    return folder


def add_study(installation: Installation, folder: Path) -> VideoRow:
    name = f"study{next(_numbers)}"
    details = VideoDetails(
        name=name, patient_code=name, split="train", allow_duplicate=True, release=True
    )
    video = add_local_file(installation, PROJECT.name, details, folder)
    run_jobs(installation)
    return video


def train_a_model(installation: Installation, folder: Path) -> None:
    """On made-up findings: what a model has learned does not change its speed."""
    name = add_study(installation, folder).name
    findings = f"study,start_frame,end_frame,finding\n{name},0,2,Ulcer\n{name},98,100,Ulcer\n"
    with installation.transaction() as db:
        project = get_project_called(db, PROJECT.name)
        import_files(db, project, [("findings.csv", findings.encode())], complete=True, by=None)
    run_round(installation, PROJECT.name)


def seconds_to_first_flags(installation: Installation, folder: Path) -> float:
    """Returns once the whole study has been read."""
    started = now()
    video = add_study(installation, folder)
    with installation.transaction() as db:
        readings = select(ReadingRow).filter_by(video_id=video.id).order_by(ReadingRow.id)
        first = db.scalars(readings.limit(1)).one()
        assert first.model is not None, "no model read the study"
        return (first.created_at - started).total_seconds()


def main(folder: Path, frames: int = 1000, runs: int = 3) -> None:
    sources = sorted(folder.rglob("*.jpg"))
    plain = PlainEncoder(RESNET_50)
    batch = [plain.resize(enlarged(sources[0]))] * PLAIN_BATCH
    plain.encode(batch)

    def moving(length: int) -> Iterable[Picture]:
        return map(enlarged, islice(cycle(sources), length))

    with installation_with(PROJECT) as installation, installation.storage.scratch() as scratch:
        train_a_model(installation, write_study(scratch / "taught", moving(TRAINING_FRAMES)))
        study = write_study(scratch / "moving", moving(frames))
        stalling = chain(moving(frames), islice(stall(enlarged(sources[0])), frames))
        stalled = write_study(scratch / "stalled", stalling)
        waits: list[float] = []
        work = {
            "study": (frames, lambda: add_study(installation, study)),
            "plain_resnet_50": (
                PLAIN_BATCH * PLAIN_BATCHES,
                lambda: [plain.encode(batch) for _ in range(PLAIN_BATCHES)],
            ),
            "with_a_stall": (
                2 * frames,
                lambda: waits.append(seconds_to_first_flags(installation, stalled)),
            ),
        }
        seconds = interleaved({name: job for name, (_, job) in work.items()}, runs, warm=False)
    rates = {name: work[name][0] / taken for name, taken in seconds.items()}
    result = {
        "frames_per_s": rates,
        "over_plain_resnet_50": {
            name: each / rates["plain_resnet_50"] for name, each in rates.items()
        },
        "with_a_stall_s": {"first_flags": median(waits), "all_flags": seconds["with_a_stall"]},
    }
    print_result(result, as_json=False)


if __name__ == "__main__":
    typer.run(main)
