"""Running a recipe's stages, from the start or from a checkpoint."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch
from torch.optim import Optimizer

from endoloop.kit.errors import EndoloopError
from endoloop.kit.progress import Progress
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.surgical.training import seeded
from endoloop_worker.training.checkpoints import Checkpoint
from endoloop_worker.training.loading import Batch, load
from endoloop_worker.training.recipe import Recipe, Stage
from endoloop_worker.training.schedule import Schedule
from endoloop_worker.training.stepping import Stepper


def train(recipe: Recipe, schedule: Schedule, checkpoints: Path, report: Progress) -> None:
    """Leaves the recipe's network trained, on the CPU and in eval mode.

    The last checkpoint stays, so that a run which is asked for again has nothing left to do.
    """
    device = best_device()
    with seeded(schedule.seed):
        run = _Run(recipe, schedule, Checkpoint(checkpoints, recipe, schedule), device)
        with closing(load(recipe.batches, range(run.done, recipe.steps), device)) as batches:
            start = 0
            for stage in recipe.stages:
                if run.done < start + stage.steps:
                    run.finish_stage(stage, start, batches, report)
                start += stage.steps
    recipe.network.zero_grad()
    recipe.network.cpu().eval()
    torch.cuda.empty_cache()
    report(1)


class _Run:
    def __init__(
        self, recipe: Recipe, schedule: Schedule, checkpoint: Checkpoint, device: torch.device
    ) -> None:
        self._recipe, self._schedule, self._checkpoint = recipe, schedule, checkpoint
        self._stepper = Stepper(recipe, device)
        self._saved_at = monotonic()
        self._resumed_optimiser: dict[str, Any] | None = None
        self.done = 0
        if state := checkpoint.load():
            recipe.network.load_state_dict(state["network"])
            self.done, self._resumed_optimiser = state["done"], state["optimiser"]
            self._stepper.at_once = min(self._stepper.at_once, state["at_once"])
            if state["scaler"]:
                self._stepper.scaler.load_state_dict(state["scaler"])

    def finish_stage(
        self, stage: Stage, start: int, batches: Iterator[Batch], report: Progress
    ) -> None:
        optimiser = stage.optimiser()
        full_rates = [group["lr"] for group in optimiser.param_groups]
        if self._resumed_optimiser:
            optimiser.load_state_dict(self._resumed_optimiser)
            self._resumed_optimiser = None
        for step in range(self.done - start, stage.steps):
            for group, rate in zip(optimiser.param_groups, full_rates, strict=True):
                group["lr"] = rate * stage.rate(step)
            batch = next(batches)
            # Seeded anew, a step's augmentation and dropout need no state from the one before.
            seed = np.random.SeedSequence([self._schedule.seed, self.done]).generate_state(1)
            torch.manual_seed(int(seed[0]))
            self._stepper.step(stage, optimiser, self._stepper.prepare(batch))
            self.done += 1
            if step + 1 == stage.steps:
                self._save(None)
            elif monotonic() - self._saved_at >= self._schedule.checkpoint_seconds:
                self._save(optimiser)
            report(self.done / self._recipe.steps)

    def _save(self, optimiser: Optimizer | None) -> None:
        network = self._recipe.network
        if not all(weights.isfinite().all() for weights in network.parameters()):
            raise EndoloopError("Fine-tuning diverged: this encoder does not suit its rates.")
        self._checkpoint.save(
            {
                "done": self.done,
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict() if optimiser else None,
                "scaler": self._stepper.scaler.state_dict(),
                "at_once": self._stepper.at_once,
            }
        )
        self._saved_at = monotonic()
