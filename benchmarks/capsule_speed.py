"""A study of 576×576 frames from files to flags, against the encoder alone.

python benchmarks/capsule_speed.py FOLDER [--frames N]

FOLDER's JPEGs are enlarged and repeated to make the study, which goes through the service's own
jobs. The stall is 30,000 draws from the features of one frame under sensor noise.
"""

from itertools import count, cycle, islice
from pathlib import Path

import cv2
import numpy as np
import typer
from baselines import encode_alone
from in_process import installation_with, run_jobs, run_round
from numpy.typing import NDArray
from timing import interleaved

from endoloop.capsule.reader.readings import best_reading
from endoloop.cli.output import print_result
from endoloop.core.exchange.imports import import_files
from endoloop.core.projects.schemas import NewProject
from endoloop.core.projects.service import get_project_called
from endoloop.core.videos.local_files import add_local_file
from endoloop.core.videos.schemas import VideoDetails
from endoloop.core.videos.tables import VideoRow
from endoloop.demo.footage.study import write_study
from endoloop.kit import keys
from endoloop.kit.db import Installation
from endoloop.media.pictures import Picture, decode_picture, encode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop.methods.verdicts import resolve
from endoloop_worker.capsule import loop
from endoloop_worker.capsule.encoder import DEFAULT_SPEC
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.encoders.encoder import Encoder

PROJECT = NewProject(name="Studies", kind="capsule")
SIDE, STALL_FRAMES, ENCODER_FRAMES = 576, 30_000, 256

_numbers = count()


def add_study(installation: Installation, folder: Path) -> VideoRow:
    name = f"study{next(_numbers)}"
    details = VideoDetails(name=name, patient_code=name, split="train", allow_duplicate=True)
    video = add_local_file(installation, PROJECT.name, details, folder)
    run_jobs(installation)
    return video


def train_a_model(installation: Installation, folder: Path) -> None:
    """On generated footage: what a model has learned does not change its speed."""
    lesions = write_study(folder, frames=200, seed=1)
    name = add_study(installation, folder).name
    rows = [f"{name},{start},{end},Ulcer\n" for start, end in lesions]
    findings = "".join(["study,start_frame,end_frame,finding\n", *rows]).encode()
    with installation.transaction() as db:
        project = get_project_called(db, PROJECT.name)
        import_files(db, project, [("findings.csv", findings)], complete=True, by=None)
    run_round(installation, PROJECT.name)


def enlarged(path: Path) -> Picture:
    picture = decode_picture(path.read_bytes())
    return np.asarray(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), np.uint8)


def stall(encoder: Encoder, picture: Picture) -> NDArray[np.float16]:
    random = np.random.default_rng(0)
    noisy = [picture + random.normal(0, 3, picture.shape) for _ in range(32)]
    features = encoder.encode([each.clip(0, 255).astype(np.uint8) for each in noisy])
    return features[random.integers(len(features), size=STALL_FRAMES)]


def segment_and_read(model: SegmentClassifier, features: NDArray[np.float16]) -> None:
    loop.read(model, loop.segment(features, resolve([], len(features))))


def main(folder: Path, frames: int = 4000, runs: int = 3) -> None:
    sources = sorted(folder.rglob("*.jpg"))
    with installation_with(PROJECT) as installation, installation.storage.scratch() as scratch:
        settings, storage = installation.settings, installation.storage
        whole = Encoder(EncoderSpec(name=settings.encoder, precision=settings.precision))
        own = Encoder(DEFAULT_SPEC.but(name=settings.encoder, precision=settings.precision))
        train_a_model(installation, scratch / "generated")
        (study := scratch / "study").mkdir()
        for number, source in enumerate(islice(cycle(sources), frames)):
            (study / f"{number:06d}.jpg").write_bytes(encode_picture(enlarged(source)))
        video = add_study(installation, study)
        with installation.transaction() as db:
            reading = best_reading(db, db.get_one(VideoRow, video.id))
            assert reading is not None
            assert reading.model is not None, "no model read the study"
            model = SegmentClassifier.load(storage.path(keys.weights(reading.model.id)))
        moving = np.load(storage.path(keys.features(video.id, own.version)), mmap_mode="r")
        stalled = stall(own, enlarged(sources[0]))
        encode_alone(whole, 32)
        work = {
            "files_to_flags": (frames, lambda: add_study(installation, study)),
            "encoder_alone": (ENCODER_FRAMES, lambda: encode_alone(whole, ENCODER_FRAMES)),
            "capsule_encoder_alone": (ENCODER_FRAMES, lambda: encode_alone(own, ENCODER_FRAMES)),
            "segments_and_graph": (frames, lambda: segment_and_read(model, moving)),
            "the_same_in_a_stall": (STALL_FRAMES, lambda: segment_and_read(model, stalled)),
        }
        seconds = interleaved({name: job for name, (_, job) in work.items()}, runs, warm=False)
    rates = {name: work[name][0] / taken for name, taken in seconds.items()}
    ratios = {name: rates["files_to_flags"] / rate for name, rate in rates.items()}
    result = {"encoder": whole.version, "frames_per_s": rates, "files_to_flags_over_each": ratios}
    print_result(result, as_json=False)


if __name__ == "__main__":
    typer.run(main)
