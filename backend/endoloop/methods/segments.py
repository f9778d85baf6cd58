"""A capsule study's segments: their labels, and the order in which to show their frames.

`boundaries` is (segments + 1,), from 0 to the number of frames. Ranges are half-open.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN

NORMAL, ABNORMAL = 0, 1

# Each frame of a segment is worth this share of the one before, which mostly showed the same.
_WORTH_OF_NEXT_FRAME = 0.25


def segment_of_frames(boundaries: NDArray[np.int64]) -> NDArray[np.int64]:
    """The segment that each frame is in, from 0: (frames,)."""
    return np.repeat(np.arange(len(boundaries) - 1), np.diff(boundaries))


def frames_in(ranges: Sequence[tuple[int, int]], frames: int) -> NDArray[np.bool_]:
    """Whether any of the ranges holds each frame: (frames,)."""
    inside = np.zeros(frames, np.bool_)
    for start, end in ranges:
        inside[start:end] = True
    return inside


def label_segments(
    boundaries: NDArray[np.int64],
    abnormal: Sequence[tuple[int, int]],
    normal: Sequence[tuple[int, int]],
) -> NDArray[np.int8]:
    """ABNORMAL if any frame is, NORMAL if every frame is, else UNKNOWN: unseen is not normal."""
    starts, frames = boundaries[:-1], int(boundaries[-1])
    labels = np.full(len(starts), UNKNOWN, np.int8)
    labels[np.logical_and.reduceat(frames_in(normal, frames), starts)] = NORMAL
    labels[np.logical_or.reduceat(frames_in(abnormal, frames), starts)] = ABNORMAL
    return labels


def rank_frames(
    boundaries: NDArray[np.int64], activations: NDArray[np.floating[Any]]
) -> NDArray[np.int64]:
    """Each frame's rank in its segment, from 1 for the highest activation: (frames,)."""
    segments = segment_of_frames(boundaries)
    return _places(np.lexsort((-activations, segments))) - boundaries[segments]


def reading_order(
    boundaries: NDArray[np.int64],
    segment_scores: NDArray[np.floating[Any]],
    ranks: NDArray[np.int64],
) -> NDArray[np.int64]:
    """Each frame's turn in a physician's reading of the study, from 1: (frames,).

    A second look at one place is worth less than a first look at another. So every segment
    that scores over a quarter shows its best frame before any segment shows a second.
    """
    worth = segment_scores[segment_of_frames(boundaries)] * _WORTH_OF_NEXT_FRAME ** (ranks - 1)
    return _places(np.lexsort((ranks, -worth)))


def _places(order: NDArray[np.intp]) -> NDArray[np.int64]:
    """Where each frame comes in `order`, from 1."""
    return np.argsort(order) + 1
