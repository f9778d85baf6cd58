"""A stand-in for the surgeon: answers from a known timeline, and is sometimes wrong."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN

Errors = Literal["uniform", "near-boundaries"]

_COIN_TOSS = 0.5


class Surgeon:
    """Of answers at random samples, `error_rate` are wrong. Each errs or not by itself."""

    def __init__(
        self,
        truth: NDArray[np.int64],
        phase_count: int,
        error_rate: float,
        errors: Errors,
        seed: Sequence[int],
    ) -> None:
        """Samples whose truth is UNKNOWN do not count, and must not be asked about."""
        self._places = np.cumsum(truth != UNKNOWN) - 1
        self._truth = truth = truth[truth != UNKNOWN]
        self._phase_count, self._random = phase_count, np.random.default_rng(seed)
        self._across: NDArray[np.int64] | None = None
        self._error_chances = np.full(len(truth), error_rate)
        if errors == "near-boundaries":
            distances, self._across = _nearest_boundary(truth)
            self._error_chances = _fading_chances(distances, error_rate)

    def answer(self, sample: int) -> int:
        place = self._places[sample]
        true = int(self._truth[place])
        if self._random.random() >= self._error_chances[place] or self._phase_count == 1:
            return true
        if self._across is not None:
            return int(self._across[place])
        return (true + int(self._random.integers(1, self._phase_count))) % self._phase_count


def _nearest_boundary(truth: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each sample's distance to a change of phase, and the phase on its other side."""
    starts = np.flatnonzero(np.diff(truth)) + 1
    if not len(starts):
        return np.full(len(truth), np.inf), truth
    middles = np.arange(len(truth)) + 0.5
    nearest = starts[np.searchsorted((starts[:-1] + starts[1:]) / 2, middles)]
    return np.abs(middles - nearest), truth[np.where(middles < nearest, nearest, nearest - 1)]


def _fading_chances(distances: NDArray[np.float64], mean: float) -> NDArray[np.float64]:
    """A coin toss at a boundary, fading exponentially at the pace that gives this mean."""
    peak = max(_COIN_TOSS, mean) if mean else 0.0
    narrow, wide = 1e-3, 1e9
    while wide / narrow > 1.001:
        reach = (narrow * wide) ** 0.5
        is_too_few = peak * np.exp(-distances / reach).mean() < mean
        narrow, wide = (reach, wide) if is_too_few else (narrow, reach)
    return peak * np.exp(-distances / wide)
