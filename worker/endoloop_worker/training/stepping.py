"""One training step, in mixed precision and in as many pieces as memory requires."""

import logging

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.checkpoint import checkpoint

from endoloop.kit.errors import EndoloopError
from endoloop_worker.encoders.hardware import best_precision
from endoloop_worker.training.loading import Batch
from endoloop_worker.training.memory import is_out_of_memory, pictures_that_fit_a_cpu
from endoloop_worker.training.recipe import Recipe, Stage

logger = logging.getLogger(__name__)

# The frames of one example are alike. From fewer examples than this, batch norms would learn
# statistics that do not hold afterwards, so they keep the ones they have.
_EXAMPLES_FOR_STATISTICS = 8


def training_precision(device: torch.device) -> torch.dtype:
    precision = best_precision(device)
    return torch.float16 if device.type == "cuda" and precision != torch.bfloat16 else precision


class Stepper:
    """Gradients add up over a step's pieces, so less memory does not change the schedule."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._recipe, self._device = recipe, device
        self._network = recipe.network.to(device)
        recipe.backbone.to(memory_format=torch.channels_last)
        self._precision = training_precision(device)
        self.scaler = torch.amp.GradScaler(device.type, enabled=self._precision == torch.float16)
        self._mean, self._deviation = (
            torch.tensor(recipe.timm_model.pretrained_cfg[name], device=device).view(3, 1, 1)
            for name in ("mean", "std")
        )
        self._learns_statistics: bool | None = None
        self.at_once = recipe.batches.draw(0).samples.size
        """The most pictures whose activations are held together."""
        if device.type == "cpu":
            self._set_mode(learns_statistics=False)
            picture = self.prepare(recipe.batches[0]).pictures[0, 0]
            self.at_once = min(self.at_once, pictures_that_fit_a_cpu(self._encode, picture))

    def prepare(self, batch: Batch) -> Batch:
        """On the device, augmented and normalised: (examples, frames, 3, height, width)."""
        pictures, targets = (tensor.to(self._device, non_blocking=True) for tensor in batch)
        augmented = self._recipe.augment(pictures.movedim(-1, 2).contiguous() / 255)
        return Batch(augmented.sub_(self._mean).div_(self._deviation), targets)

    def step(self, stage: Stage, optimiser: Optimizer, prepared: Batch) -> None:
        while not self._find_gradients(stage, prepared):
            if self.at_once == 1:
                raise EndoloopError(
                    "Fine-tuning ran out of memory, even one picture at a time. "
                    "Free some memory, or choose a smaller encoder."
                )
            self.at_once //= 2
            logger.warning("Out of memory: going on with %d pictures at once", self.at_once)
            torch.cuda.empty_cache()
        self.scaler.step(optimiser)
        self.scaler.update()

    @torch.no_grad()
    def loss(self, stage: Stage, prepared: Batch) -> float:
        """As after training: no dropout, and nothing learned."""
        self._network.eval()
        self._learns_statistics = None
        features = torch.stack([self._encode(example) for example in prepared.pictures])
        return float(stage.loss(features, prepared.targets))

    def _find_gradients(self, stage: Stage, prepared: Batch) -> bool:
        """False if memory ran out. The failed pass's tensors are freed only on returning."""
        examples, frames = prepared.pictures.shape[:2]
        together = max(1, self.at_once // frames)
        self._set_mode(learns_statistics=together >= _EXAMPLES_FOR_STATISTICS)
        self._network.zero_grad()
        try:
            for start in range(0, examples, together):
                pictures, targets = (tensor[start : start + together] for tensor in prepared)
                features = self._features(pictures.flatten(0, 1))
                loss = stage.loss(features.view(len(pictures), frames, -1), targets)
                torch.autograd.backward(self.scaler.scale(loss * len(pictures) / examples))
        except (MemoryError, RuntimeError) as error:
            if not is_out_of_memory(error):
                raise
            return False
        return True

    def _features(self, pictures: Tensor) -> Tensor:
        if len(pictures) <= self.at_once:
            return self._encode(pictures)
        # Not even one example fits: each part is computed again during the backward pass.
        parts = torch.split(pictures, self.at_once)
        return torch.cat([checkpoint(self._encode, part, use_reentrant=False) for part in parts])

    def _encode(self, pictures: Tensor) -> Tensor:
        """Heads are small, and stay in full precision."""
        mixed = self._precision != torch.float32
        with torch.autocast(self._device.type, self._precision if mixed else None, enabled=mixed):
            features: Tensor = self._recipe.backbone(
                pictures.contiguous(memory_format=torch.channels_last)
            )
        return features.float()

    def _set_mode(self, learns_statistics: bool) -> None:
        if learns_statistics == self._learns_statistics:
            return
        self._learns_statistics = learns_statistics
        for module in self._network.train().modules():
            if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                module.train(learns_statistics)
