"""The tuned encoder in each precision against plain float32, on this machine's best device.

python benchmarks/encoder.py VIDEO [--encoder NAME]
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import torch
import typer
from baselines import PlainEncoder, encode_tuned
from timing import interleaved

from endoloop.cli.output import print_result
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import batch_size
from endoloop_worker.encoders.hardware import best_device, native_precisions


def main(video: Path, encoder: str = RESNET_50, runs: int = 5) -> None:
    plain = PlainEncoder(encoder)
    samples = plain.read_samples(video)
    pictures = [samples[index % len(samples)] for index in range(8 * batch_size())]

    def encode_plainly() -> torch.Tensor:
        size = 2 * batch_size()
        starts = range(0, len(pictures), size)
        return torch.cat([plain.encode(pictures[start : start + size]) for start in starts]).cpu()

    expected = encode_plainly()
    contenders: dict[str, Callable[[], object]] = {"plain": encode_plainly}
    results: dict[str, dict[str, float]] = {"plain": {}}
    for precision in native_precisions(best_device()):
        start = perf_counter()
        tuned = Encoder(EncoderSpec(name=encoder, precision=precision))
        tuned.encode(pictures[:1])
        start_up_s = perf_counter() - start
        features = torch.tensor(encode_tuned(tuned, pictures)).float()
        results[precision] = {
            "start_up_s": start_up_s,
            "lowest_cosine_to_plain": float(torch.cosine_similarity(expected, features).min()),
        }
        contenders[precision] = partial(encode_tuned, tuned, pictures)

    seconds = interleaved(contenders, runs, warm=False)
    for name, taken in seconds.items():
        results[name] |= {"frames_per_s": len(pictures) / taken, "ratio": seconds["plain"] / taken}
    print_result({"device": best_device().type, **results}, as_json=False)


if __name__ == "__main__":
    typer.run(main)
