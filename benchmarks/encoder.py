"""An encoder in each precision against the same network in plain float32, on the best device.

python benchmarks/encoder.py FIRST SECOND [--capsule] [--encoder NAME]

FIRST and SECOND are videos or frame folders: int8 is calibrated on one and measured on the other.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
import torch
import typer
from baselines import encode_tuned
from timing import interleaved

from endoloop.cli.output import print_result
from endoloop.media.packs import Pack
from endoloop.media.pictures import Picture, decode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.capsule import encoder as for_capsules
from endoloop_worker.encoders.calibration import calibrate
from endoloop_worker.encoders.conversion import convert, openvino
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import batch_size
from endoloop_worker.encoders.hardware import best_device, native_precisions
from endoloop_worker.encoders.network import Network, resized
from endoloop_worker.encoders.poolings import Output
from endoloop_worker.simulation.cache import cached_stills
from endoloop_worker.surgical import encoder as for_operations


class Plain:
    """The same layers at the same size, with the same pooling."""

    def __init__(self, spec: EncoderSpec, picture: Picture) -> None:
        network = Network(spec)
        self.size, self._keep = network.size_for(picture), network.pooling.keep
        self._torch = network.at(self.size)
        options = {"INFERENCE_NUM_THREADS": torch.get_num_threads()}
        model = convert(self._torch, self.size)
        self._openvino = openvino().Core().compile_model(model, "CPU", options)
        self._torch.to(best_device())

    def output(self, pictures: list[Picture]) -> Output:
        return Output(pictures, *self._torch(resized(pictures, self.size).to(best_device())))

    def in_pytorch(self, pictures: list[Picture]) -> None:
        for start in range(0, len(pictures), batch_size()):
            self._keep(self.output(pictures[start : start + batch_size()])).cpu()

    def in_openvino(self, pictures: list[Picture]) -> None:
        for picture in pictures:
            outputs = self._openvino(resized([picture], self.size).numpy()).to_tuple()
            self._keep(Output([picture], *map(torch.from_numpy, outputs)))


@torch.no_grad()
def main(
    first: Path, second: Path, capsule: bool = False, encoder: str | None = None, runs: int = 5
) -> None:
    spec = (for_capsules if capsule else for_operations).DEFAULT_SPEC
    spec = spec.but(name=encoder or spec.name)
    with TemporaryDirectory() as folder:
        packs = [
            cached_stills(each, None if capsule else 0.02, Path(folder))[1]
            for each in (first, second)
        ]
        calibration = calibrate(spec.but(precision="int8"), packs[0])
        with Pack(packs[1]) as pack:
            places = np.linspace(0, len(pack) - 1, 2 * batch_size() * torch.get_num_threads())
            pictures = [decode_picture(pack[int(place)]) for place in places]

    plain = Plain(spec, pictures[0])
    expected = plain.output(pictures[:16])
    contenders: dict[str, Callable[[], object]] = {
        "plain PyTorch": partial(plain.in_pytorch, pictures),
        "plain OpenVINO": partial(plain.in_openvino, pictures),
    }
    results: dict[str, dict[str, float]] = {name: {} for name in contenders}
    for precision in dict.fromkeys([*native_precisions(best_device()), "int8"]):
        start = perf_counter()
        tuned = Encoder(spec.but(precision=precision), calibration)
        tuned.encode(pictures[:1])
        results[precision] = {"start_up_s": perf_counter() - start}
        output = tuned.output(pictures[:16])
        for part in ("vector", "patches"):
            cosines = torch.cosine_similarity(getattr(output, part), getattr(expected, part), -1)
            results[precision][f"{part}_cosine"] = float(cosines.mean())
        contenders[precision] = partial(encode_tuned, tuned, pictures)

    # On one thread, processor time holds on a busy machine too.
    on_one_core = torch.get_num_threads() == 1 and best_device().type == "cpu"
    seconds = interleaved(contenders, runs, clock=process_time if on_one_core else perf_counter)
    for name, taken in seconds.items():
        ratio = seconds["plain PyTorch"] / taken
        results[name] |= {"frames_per_s": len(pictures) / taken, "ratio": ratio}
    print_result({"device": best_device().type, **results}, as_json=False)


if __name__ == "__main__":
    typer.run(main)
