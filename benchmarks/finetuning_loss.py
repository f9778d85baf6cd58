"""Whether a short fine-tuning of each kind lowers its loss on real frames.

python benchmarks/finetuning_loss.py CHOLEC80_FOLDER STUDIES_FOLDER
"""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import torch
import typer
from finetuning import CLIP_LENGTH, print_machine

from endoloop.cli.simulate.folders import training_labels
from endoloop.cli.simulate.options import DEFAULT_CACHE, CacheOption, EncoderOption
from endoloop.kit.progress import ignore_progress
from endoloop.methods import UNKNOWN
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop_worker.capsule.encoder import DEFAULT_SPEC
from endoloop_worker.capsule.finetuning import capsule_recipe
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.simulation.cache import cached_stills
from endoloop_worker.simulation.capsule import with_stills
from endoloop_worker.simulation.capsule_studies import open_study_folder
from endoloop_worker.simulation.phases import Truth
from endoloop_worker.surgical.finetuning import surgical_recipe
from endoloop_worker.training.examples import OperationStills
from endoloop_worker.training.recipe import Recipe
from endoloop_worker.training.schedule import Schedule
from endoloop_worker.training.stepping import Stepper
from endoloop_worker.training.training import train


def print_learning(name: str, recipe: Recipe) -> None:
    """The loss is that of the same augmented training batches each time."""

    def loss() -> float:
        stepper = Stepper(recipe, best_device())
        torch.manual_seed(0)
        prepared = (stepper.prepare(recipe.batches[step]) for step in range(8))
        found = mean(stepper.loss(recipe.stages[-1], batch) for batch in prepared)
        recipe.network.cpu()
        return found

    before, start = loss(), perf_counter()
    with TemporaryDirectory() as checkpoints:
        train(recipe, Schedule(), Path(checkpoints), ignore_progress)
    seconds = perf_counter() - start
    print(f"| {name} | {recipe.steps} | {before:.3f} | {loss():.3f} | {seconds:.0f} |", flush=True)


def main(
    operations: Path,
    studies: Path,
    sample_fps: float = 1.0,
    steps: int = 50,
    clips_per_step: int = 2,
    encoder: EncoderOption = None,
    cache_dir: CacheOption = DEFAULT_CACHE,
) -> None:
    """A short run of each kind, at full rates, on the first operation and on all the studies."""
    encoder = encoder or RESNET_50
    print("| | Steps | Loss before | After | Seconds |\n" + "|---" * 5 + "|")

    video, rows = next(iter(training_labels(operations).items()))
    index, stills = cached_stills(video, sample_fps, cache_dir)
    known = Truth.read({video: rows}, lambda _video: index)
    truth = known.phases[video]
    answered = np.linspace(0, len(truth) - 1, 16).astype(int)
    phases = np.where(np.isin(np.arange(len(truth)), answered), truth, UNKNOWN)
    schedule = Schedule(epochs=3, most_steps=steps, clips_per_step=clips_per_step)
    answers = [OperationStills(stills, phases)]
    print_learning(
        "Operations",
        surgical_recipe(
            EncoderSpec(name=encoder), answers, len(known.names), CLIP_LENGTH, schedule
        ),
    )

    labelled = with_stills(
        open_study_folder(studies), Encoder(DEFAULT_SPEC.but(name=encoder)), cache_dir
    )
    print_learning(
        "Capsule studies",
        capsule_recipe(DEFAULT_SPEC.but(name=encoder), labelled, Schedule(most_steps=steps)),
    )
    print_machine()


if __name__ == "__main__":
    typer.run(main)
