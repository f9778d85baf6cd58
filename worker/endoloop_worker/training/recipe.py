"""All that differs between one kind of fine-tuning and another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.optim import Optimizer

from endoloop_worker.training.loading import Batches


@dataclass(frozen=True)
class Stage:
    steps: int
    optimiser: Callable[[], Optimizer]
    rate: Callable[[int], float]
    """The share of the optimiser's learning rates that holds at a step of this stage."""
    loss: Callable[[Tensor, Tensor], Tensor]
    """The mean over examples, from features (examples, frames, width) and their targets."""


@dataclass(frozen=True)
class Recipe:
    timm_model: Any
    """Holds the weights that `backbone` runs."""
    backbone: nn.Module
    """(pictures, 3, height, width) -> (pictures, features)"""
    head: nn.Module
    batches: Batches
    augment: Callable[[Tensor], Tensor]
    """(examples, frames, 3, height, width) from 0 to 1, on any device."""
    stages: Sequence[Stage]

    @property
    def network(self) -> nn.Module:
        return nn.ModuleDict({"backbone": self.backbone, "head": self.head})

    @property
    def steps(self) -> int:
        return sum(stage.steps for stage in self.stages)
