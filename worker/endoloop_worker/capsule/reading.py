"""Scores every segment and frame of a study."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.threads import on_one_thread
from endoloop_worker.encoders.hardware import best_device


@dataclass(frozen=True)
class StudyScores:
    segment_scores: NDArray[np.float64]  # (segments,) from 0, normal, to 1, abnormal
    activations: NDArray[np.float32]  # (frames,) within a segment, the highest is shown first


def read_study(
    model: SegmentClassifier,
    features: NDArray[np.floating[Any]],
    boundaries: NDArray[np.int64],
    report: Progress = ignore_progress,
) -> StudyScores:
    """Holds one segment's features at a time, so a memory map of any length will do."""
    model.to(best_device()).eval()
    segment_scores = np.empty(len(boundaries) - 1, np.float64)
    activations = np.empty(len(features), np.float32)
    with torch.inference_mode(), on_one_thread(report) as report:
        for segment, (start, end) in enumerate(pairwise(boundaries.tolist())):
            logits = model(model.as_input(model.describe(features[start:end])))
            # In single precision all the likeliest segments would tie at exactly 1.
            segment_scores[segment] = logits.segment.cpu().double().sigmoid().item()
            activations[start:end] = logits.frames.cpu().numpy()
            report(end / len(features))
    return StudyScores(segment_scores, activations)
