"""Clips by chance: the baseline that any other strategy has to beat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def pick_at_random(
    asked: Sequence[NDArray[np.bool_]], budget: int, seed: int
) -> list[tuple[int, int]]:
    """Up to `budget` (operation, sample) picks; every clip not yet asked is equally likely."""
    candidates = [
        (operation, sample)
        for operation, mask in enumerate(asked)
        for sample in np.flatnonzero(~mask).tolist()
    ]
    chosen = np.random.default_rng(seed).permutation(len(candidates))[:budget]
    return [candidates[index] for index in chosen]
