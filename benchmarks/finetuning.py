"""Whether fine-tuning keeps its device fed.

    python benchmarks/finetuning.py [--operation VIDEO] [--study FOLDER] [--encoder NAME]

It needs no download: by default it trains an untrained ResNet-50 on drawn stills of usual sizes.
"""

import resource
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import torch
import typer
from timing import interleaved
from timm.models import create_model, save_for_hf

from endoloop.cli.simulate.options import EncoderOption
from endoloop.media.packs import Pack, write_pack
from endoloop.media.pictures import Size, encode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.capsule.encoder import DEFAULT_SPEC
from endoloop_worker.capsule.finetuning import capsule_recipe
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.surgical.finetuning import surgical_recipe
from endoloop_worker.training.examples import OperationStills, StudyStills
from endoloop_worker.training.loading import Batch, load
from endoloop_worker.training.recipe import Recipe
from endoloop_worker.training.schedule import Schedule
from endoloop_worker.training.stepping import Stepper, training_precision

CLIP_LENGTH, PHASES = 10, 7
STEPS_A_RUN = {"cpu": 1, "cuda": 100}
# The loader works ahead during the other contender's turn. That lead is thrown away untimed.
LEAD = {"cpu": 0, "cuda": 40}


def drawn_stills(path: Path, size: Size) -> Path:
    """Blotches and grain, so that a JPEG is about as large as a real one."""
    random = np.random.default_rng(0)
    with write_pack(path) as add:
        for _ in range(64):
            blotches = random.uniform(30, 220, (size.height // 24, size.width // 24, 3))
            grain = random.normal(0, 2, (size.height, size.width, 1))
            add(encode_picture((cv2.resize(blotches, size) + grain).astype(np.uint8)))
    return path


def length_of(stills: Path) -> int:
    with Pack(stills) as pack:
        return len(pack)


def print_rates(name: str, recipe: Recipe, steps: int, runs: int) -> None:
    device, stage = best_device(), recipe.stages[-1]
    stepper = Stepper(recipe, device)
    optimiser = stage.optimiser()
    ready = stepper.prepare(recipe.batches[0])

    def take_steps(prepared: Iterator[Batch]) -> None:
        for _ in range(steps):
            stepper.step(stage, optimiser, next(prepared))
        if device.type == "cuda":
            torch.cuda.synchronize()

    lead = LEAD[device.type]
    with closing(load(recipe.batches, range((lead + steps) * (runs + 1)), device)) as batches:
        contenders: dict[str, Callable[[], object]] = {
            "lead": lambda: sum(1 for _ in islice(batches, lead)),
            "loaded": lambda: take_steps(map(stepper.prepare, batches)),
            "ready": lambda: take_steps(repeat(ready)),
        }
        seconds = interleaved(contenders, runs)
    pictures = steps * recipe.batches.draw(0).samples.size
    loaded, resident = pictures / seconds["loaded"], pictures / seconds["ready"]
    figures = f"{loaded:.1f} | {resident:.1f} | {loaded / resident:.2f} | {stepper.at_once}"
    print(f"| {name} | {figures} |", flush=True)


def print_machine() -> None:
    device = best_device()
    name = torch.cuda.get_device_name() if device.type == "cuda" else "CPU"
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"\n{name}, {training_precision(device)}, peak memory {memory:.2f} GB")
    if device.type == "cuda":
        print(f"On the GPU: {torch.cuda.max_memory_allocated() / 1e9:.2f} GB")


def main(
    operation: Path | None = None,
    study: Path | None = None,
    steps: int | None = None,
    runs: int = 3,
    encoder: EncoderOption = None,
) -> None:
    """Pictures a second through the loader and augmentation, and on a batch that is ready."""
    steps = steps or STEPS_A_RUN[best_device().type]
    print(
        "| Pictures a second | Loaded | Ready on the device | Ratio | At once |\n"
        + "|---" * 5
        + "|"
    )
    with TemporaryDirectory() as folder:
        if not encoder:
            encoder = f"{folder}/encoder"
            save_for_hf(create_model("resnet50"), encoder, safe_serialization=True)

        def stills_of(source: Path | None, rate: float | None, size: Size) -> Path:
            if source:
                from endoloop_worker.simulation.cache import cached_stills

                return cached_stills(source, rate, Path(folder))[1]
            return drawn_stills(Path(folder, f"{size.width}.pack"), size)

        stills = stills_of(operation, 1, Size(854, 480))
        operations = [OperationStills(stills, np.arange(length_of(stills)) % PHASES)]
        recipe = surgical_recipe(
            EncoderSpec(name=encoder), operations, PHASES, CLIP_LENGTH, Schedule()
        )
        print_rates("Operations", recipe, steps, runs)

        stills = stills_of(study, None, Size(576, 576))
        boundaries = np.arange(0, length_of(stills) + 1, 8)
        labels = (np.arange(len(boundaries) - 1) % 2).astype(np.int8)
        recipe = capsule_recipe(
            DEFAULT_SPEC.but(name=encoder), [StudyStills(stills, boundaries, labels)], Schedule()
        )
        print_rates("Capsule studies", recipe, steps, runs)
    print_machine()


if __name__ == "__main__":
    typer.run(main)
