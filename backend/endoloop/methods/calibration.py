"""Turning a capsule model's scores into flags, by how it does on findings that it has not seen."""

from collections.abc import Sequence
from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Fold = Literal["patient", "lesion"]
"""What is left out of a threshold, for sensitivity to be measured on it."""

UNCALIBRATED_THRESHOLD = 0.5
"""Training balances the classes, so this favours neither."""


def flag_threshold(calibrated: float | None) -> float:
    return UNCALIBRATED_THRESHOLD if calibrated is None else calibrated


def segments_touched(boundaries: NDArray[np.int64], start: int, end: int) -> slice:
    first, last = np.searchsorted(boundaries, [start, end - 1], side="right") - 1
    return slice(int(first), int(last) + 1)


def finding_score(
    boundaries: NDArray[np.int64], scores: NDArray[np.floating], start: int, end: int
) -> float:
    """That of the likeliest segment that it touches: one flag is enough to be seen."""
    return float(scores[segments_touched(boundaries, start, end)].max())


def threshold_for(sensitivity: float, finding_scores: Sequence[float]) -> float | None:
    """The highest threshold that should flag this share of new findings; None without any.

    A new finding reaches the k-th highest of n with a chance of k / (n + 1). When even the lowest
    promises too little, the threshold also stays at or below the uncalibrated one.
    """
    if not finding_scores:
        return None
    wanted = max(ceil(round(sensitivity * (len(finding_scores) + 1), 6)), 1)
    if wanted > len(finding_scores):
        return min(*finding_scores, UNCALIBRATED_THRESHOLD)
    return sorted(finding_scores, reverse=True)[wanted - 1]
