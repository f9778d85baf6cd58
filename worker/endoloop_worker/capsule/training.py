"""Trains the segment classifier. It is never told which frame, or which disease."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.methods.segments import ABNORMAL, NORMAL
from endoloop_worker.capsule.architecture import Architecture
from endoloop_worker.capsule.augmentation import match_lengths
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.selection import Features, telling_features
from endoloop_worker.capsule.threads import on_one_thread
from endoloop_worker.encoders.hardware import best_device

# Of each class, so that memory and time do not grow with the archive.
_SEGMENTS_TO_SELECT, _SEGMENTS_TO_STANDARDISE = 2000, 256


@dataclass
class LabelledStudy:
    features: Features  # (frames, width), perhaps a memory map
    boundaries: NDArray[np.int64]  # (segments + 1,)
    labels: NDArray[np.int8]  # (segments,) 1 abnormal, 0 normal, -1 unknown


@dataclass(frozen=True)
class TrainingSettings:
    seed: int = 0
    architecture: Architecture = field(default_factory=Architecture)
    fewest_features: int = 32  # Beyond these, one is kept for each abnormal segment.
    segments_per_class: int = 4  # in each step
    epochs: int = 12  # over the abnormal segments, which are the scarce ones
    fewest_steps: int = 60
    most_steps: int = 1500
    learning_rate: float = 2e-3
    weight_decay: float = 0.01

    def steps(self, abnormal_segments: int) -> int:
        wanted = ceil(self.epochs * abnormal_segments / self.segments_per_class)
        return min(max(wanted, self.fewest_steps), self.most_steps)


def train_segment_model(
    studies: Sequence[LabelledStudy], settings: TrainingSettings, report: Progress = ignore_progress
) -> SegmentClassifier:
    """Each step sees as many abnormal segments as normal ones, however rare they are."""
    abnormal, normal = _segments(studies, ABNORMAL), _segments(studies, NORMAL)
    if not (abnormal and normal):
        raise InputError(
            "Training needs at least one abnormal segment and one normal one; the labels give "
            f"{len(abnormal)} abnormal and {len(normal)} normal. "
            "A segment counts as normal only when all its frames do."
        )
    with on_one_thread(report) as report:
        return _fit(abnormal, normal, settings, report)


def _fit(
    abnormal: list[Features], normal: list[Features], settings: TrainingSettings, report: Progress
) -> SegmentClassifier:
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    model = _untrained_model(abnormal, normal, settings, random)
    steps = settings.steps(len(abnormal))
    optimiser = torch.optim.AdamW(
        model.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    count = settings.segments_per_class
    targets = torch.tensor([1.0, 0.0] * count, device=best_device())
    for step in range(steps):
        pairs = random.integers((len(abnormal), len(normal)), size=(count, 2))
        batch = [each for i, j in pairs for each in match_lengths(abnormal[i], normal[j], random)]
        logits = torch.stack([model(model.as_input(segment)).segment for segment in batch])
        optimiser.zero_grad()
        torch.autograd.backward(functional.binary_cross_entropy_with_logits(logits, targets))
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        report((step + 1) / steps)
    return model.eval()


def _untrained_model(
    abnormal: list[Features],
    normal: list[Features],
    settings: TrainingSettings,
    random: np.random.Generator,
) -> SegmentClassifier:
    count = max(settings.fewest_features, len(abnormal))
    abnormal, normal = (
        [segments[index] for index in random.permutation(len(segments))[:_SEGMENTS_TO_SELECT]]
        for segments in (abnormal, normal)
    )
    kept = telling_features(abnormal, normal, count)
    model = SegmentClassifier(kept.tolist(), settings.architecture).to(best_device())
    model.standardise(
        normal=model.as_input(np.concatenate(normal[:_SEGMENTS_TO_STANDARDISE])),
        abnormal=model.as_input(np.concatenate(abnormal[:_SEGMENTS_TO_STANDARDISE])),
    )
    return model


def _segments(studies: Sequence[LabelledStudy], label: int) -> list[Features]:
    """Views, so a memory map is read only where a segment is drawn."""
    return [
        study.features[study.boundaries[segment] : study.boundaries[segment + 1]]
        for study in studies
        for segment in np.flatnonzero(study.labels == label)
    ]
