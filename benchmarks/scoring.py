"""Scoring clips against the paper's way: float32, and all ten frames encoded for every clip.

python benchmarks/scoring.py new VIDEO      a video that was just added, decoding included
python benchmarks/scoring.py cached VIDEO   86,000 clips after a round; VIDEO feeds the baseline

The float32 rows stand for a machine without bfloat16. Encoders are loaded beforehand.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import typer
from baselines import PlainEncoder, score_plainly
from generated_operations import OPERATIONS, PHASES, SAMPLES, generated_operation
from timing import interleaved

from endoloop.cli.output import print_result
from endoloop.media.ingest import STILLS, ingest
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills
from endoloop_worker.encoders.hardware import best_device, native_precisions
from endoloop_worker.surgical.predictor import PhasePredictor, train_predictor
from endoloop_worker.surgical.scoring import score_clips
from endoloop_worker.surgical.training import TrainingSettings

WIDTH = 2048
BASELINE_CLIPS = 8

app = typer.Typer()


def briefly_trained() -> PhasePredictor:
    settings = TrainingSettings(min_steps=10, max_steps=10)
    predictor = train_predictor([generated_operation(0, WIDTH)], PHASES, settings)
    predictor.network.to(best_device())
    return predictor


@app.command()
def new(video: Path, runs: int = 3) -> None:
    plain, predictor = PlainEncoder(RESNET_50), briefly_trained()

    def the_papers_way(clips: int | None = None) -> None:
        pictures = plain.read_samples(video)
        score_plainly(
            lambda samples: plain.encode([pictures[each] for each in samples]),
            predictor.network,
            clips or len(pictures),
        )

    def plain_but_each_frame_once() -> None:
        pictures = plain.read_samples(video)
        batches = [pictures[start : start + 10] for start in range(0, len(pictures), 10)]
        features = torch.cat([plain.encode(batch) for batch in batches])
        score_plainly(features.__getitem__, predictor.network, len(pictures))

    def as_the_service_does(encoder: Encoder) -> None:
        with TemporaryDirectory() as name:
            folder = Path(name)
            ingest(video, folder, sample_rate=1)
            encode_stills(encoder, folder / STILLS, folder / "features.npy")
            predictor.predict(np.load(folder / "features.npy", mmap_mode="r"))

    contenders: dict[str, Callable[[], object]] = {"each_frame_once": plain_but_each_frame_once}
    for precision in native_precisions(best_device()):
        encoder = Encoder(EncoderSpec(name=RESNET_50, precision=precision))
        contenders[precision] = partial(as_the_service_does, encoder)
    the_papers_way(clips=2)
    for warm_up in contenders.values():
        warm_up()
    seconds = interleaved({"baseline": the_papers_way, **contenders}, runs, warm=False)
    ratios = {name: seconds["baseline"] / seconds[name] for name in contenders}
    print_result({"seconds": seconds, "ratio": ratios}, as_json=False)


@app.command()
def cached(video: Path, operations: int = OPERATIONS, runs: int = 3) -> None:
    plain, network = PlainEncoder(RESNET_50), briefly_trained().network
    pictures = plain.read_samples(video)

    def encode(samples: list[int]) -> torch.Tensor:
        return plain.encode([pictures[each] for each in samples])

    def rescore(files: list[Path], precision: torch.dtype) -> None:
        for file in files:
            score_clips(network, np.load(file, mmap_mode="r"), precision=precision)

    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{seed}.npy") for seed in range(operations)]
        for seed, file in enumerate(files):
            np.save(file, generated_operation(seed, WIDTH).features)
        stored = torch.tensor(np.load(files[0]), device=best_device()).float()
        contenders: dict[str, Callable[[], object]] = {
            "baseline": partial(score_plainly, encode, network, BASELINE_CLIPS),
            "plain_on_features": partial(score_plainly, stored.__getitem__, network, 100),
        }
        clips = {"baseline": BASELINE_CLIPS, "plain_on_features": 100}
        score_plainly(encode, network, 2)
        for name in ("float32", "bfloat16"):
            if name in native_precisions(best_device()):
                rescore(files[:1], getattr(torch, name))
                contenders[name] = partial(rescore, files, getattr(torch, name))
                clips[name] = operations * SAMPLES
        seconds = interleaved(contenders, runs, warm=False)
    rates = {name: clips[name] / taken for name, taken in seconds.items()}
    ratios = {name: rate / rates["baseline"] for name, rate in rates.items()}
    print_result({"clips_per_s": rates, "ratio": ratios}, as_json=False)


if __name__ == "__main__":
    app()
