"""Capsule features trained on segment labels, with the rare class oversampled.

Every frame of a normal segment is normal, but an abnormal segment only holds an abnormal frame
somewhere. So no frame is ever told that it is abnormal: a segment scores as its strongest frames.
"""

from collections.abc import Sequence
from functools import partial
from math import cos, pi
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.pictures import Size
from endoloop.methods.segments import ABNORMAL, NORMAL
from endoloop.methods.workload import CAPSULE_FRAMES_PER_STEP, capsule_steps
from endoloop_worker.encoders.sizes import feature_width, input_size
from endoloop_worker.encoders.textures import MiddleStage, strongest_textures, texture_size
from endoloop_worker.training import weights
from endoloop_worker.training.augmentation import capsule_augmentation
from endoloop_worker.training.examples import StudyStills
from endoloop_worker.training.loading import Batches, Draw
from endoloop_worker.training.recipe import Recipe, Stage
from endoloop_worker.training.schedule import Schedule
from endoloop_worker.training.training import train

_ENCODER_RATE, _HEAD_RATE = 5e-5, 1e-3


def finetune_on_studies(
    encoder: str,
    studies: Sequence[StudyStills],
    schedule: Schedule,
    *,
    checkpoints: Path,
    out: Path,
    report: Progress = ignore_progress,
    whole_network: bool = False,
) -> None:
    """Writes the encoder to the folder `out`.

    What is trained is what capsule features use: the middle stage's strongest textures, or
    with `whole_network` the last layer, as in the paper.
    """
    recipe = capsule_recipe(encoder, studies, schedule, whole_network)
    train(recipe, schedule, checkpoints, report)
    weights.write_encoder(encoder, recipe.timm_model, input_size(recipe.timm_model), out)


def capsule_recipe(
    encoder: str, studies: Sequence[StudyStills], schedule: Schedule, whole_network: bool = False
) -> Recipe:
    timm_model = weights.load_without_classifier(encoder)
    backbone = timm_model if whole_network else _Textures(timm_model)
    size = input_size(timm_model) if whole_network else texture_size(timm_model)
    segments = Segments(studies, size, schedule.seed)
    width = feature_width(backbone, size)
    head = nn.Sequential(nn.LayerNorm(width, elementwise_affine=False), nn.Linear(width, 1))
    for parameter in head.parameters():
        nn.init.zeros_(parameter)  # A random head's first gradients would only harm the encoder.

    steps = schedule.capped(capsule_steps(segments.count, schedule.epochs))
    rates = ((backbone, _ENCODER_RATE), (head, _HEAD_RATE))
    stage = Stage(
        steps,
        lambda: torch.optim.Adam([{"params": part.parameters(), "lr": lr} for part, lr in rates]),
        lambda step: (1 + cos(pi * step / steps)) / 2,
        partial(_loss, head),
    )
    return Recipe(timm_model, backbone, head, segments, capsule_augmentation(), [stage])


class Segments(Batches):
    """Two rows of frames a step, of a fixed length because kernels are planned for each shape.

    The first holds as many whole abnormal segments as fit, then normal frames. The second holds
    normal frames from anywhere, in bags of the same lengths, so that length tells nothing.
    A frame's targets are the number of its bag and the bag's label.
    """

    def __init__(self, studies: Sequence[StudyStills], size: Size, seed: int) -> None:
        labelled = [study for study in studies if np.isin(study.labels, (ABNORMAL, NORMAL)).any()]
        super().__init__([study.stills for study in labelled], size, seed)
        self._abnormal, self._normal = _spans(labelled, ABNORMAL), _spans(labelled, NORMAL)
        if not (len(self._abnormal) and len(self._normal)):
            raise InputError(
                "Fine-tuning needs at least one abnormal segment and one normal one; the labels "
                f"give {len(self._abnormal)} abnormal and {len(self._normal)} normal."
            )
        self.count = len(self._abnormal) + len(self._normal)
        longest = int((self._abnormal[:, 2] - self._abnormal[:, 1]).max())
        self._row = max(CAPSULE_FRAMES_PER_STEP // 2, longest)

    def draw(self, step: int) -> Draw:
        random = np.random.default_rng([self.seed, step])
        packs, starts, ends = np.moveaxis(random.choice(self._normal, (2, self._row)), -1, 0)
        samples = np.asarray(random.integers(starts, ends))
        bags, labels = np.full_like(samples, -1), np.zeros_like(samples)
        filled = 0
        for bag, (pack, start, end) in enumerate(random.choice(self._abnormal, self._row)):
            places = slice(filled, filled + end - start)
            if places.stop > self._row:
                break
            packs[0, places], samples[0, places] = pack, np.arange(start, end)
            bags[:, places], labels[0, places] = bag, 1
            filled = places.stop
        return Draw(packs, samples, np.stack([bags, labels], axis=-1))

    def labels(self) -> list[NDArray[np.int64]]:
        return [self._abnormal, np.array([len(self._abnormal)]), self._normal]


class _Textures(nn.Module):
    def __init__(self, timm_model: Any) -> None:
        super().__init__()
        self.middle = MiddleStage(timm_model)

    def forward(self, pictures: Tensor) -> Tensor:
        return strongest_textures(self.middle(pictures))


def _spans(studies: Sequence[StudyStills], label: int) -> NDArray[np.int64]:
    """(segments, 3): the study, start and end of each segment with that label."""
    spans = [
        (number, *study.boundaries[segment : segment + 2])
        for number, study in enumerate(studies)
        for segment in np.flatnonzero(study.labels == label)
    ]
    return np.array(spans, np.int64).reshape(-1, 3)


def _loss(head: nn.Module, features: Tensor, targets: Tensor) -> Tensor:
    """A bag's logit is the log-mean-exp of its frames', a smooth maximum. Bags count alike."""
    bags, labels = targets.unbind(-1)
    together = bags[:, :, None] == bags[:, None, :]
    lengths = together.sum(-1)
    logits = torch.where(together, head(features).mT, -torch.inf).logsumexp(-1) - lengths.log()
    losses = functional.binary_cross_entropy_with_logits(logits, labels.float(), reduction="none")
    return ((losses / lengths).sum(1) / (1 / lengths).sum(1)).mean()
