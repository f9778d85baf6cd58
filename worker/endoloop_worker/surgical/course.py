"""How a project's operations tend to run: which phase follows which, for how long, and when.

Time is a share of the operation, so that nothing here depends on the sample rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from endoloop.methods import UNKNOWN

_MOMENTS = 100
_TIMING_BLUR = 0.05  # of an operation
_UNSEEN = 0.05
"""Every choice of a next phase starts with this many made-up cases, so no order is ruled out."""


@dataclass(frozen=True)
class Course:
    transitions: NDArray[np.float64]
    """(phases + 1, phases + 1) Chances. The last row is the start, the last column the end."""
    durations: NDArray[np.float64]
    """(phases,) The mean share of an operation that one run takes; 0 if never labelled."""
    timing: NDArray[np.float64]
    """(moments, phases) How likely each phase is at each hundredth of an operation."""
    runs: NDArray[np.float64]
    """() The mean number of runs in an operation."""

    @classmethod
    def learn(cls, operations: Sequence[NDArray[np.integer[Any]]], phase_count: int) -> Self:
        """From each operation's (samples,) phases, of which at least one is not UNKNOWN."""
        outside = phase_count
        counts = np.zeros((phase_count + 1, phase_count + 1))
        shares = np.zeros(phase_count)
        timing = np.zeros((_MOMENTS, phase_count))
        for phases in map(fill_from_nearest, operations):
            order = [outside, *phases[np.diff(phases, prepend=UNKNOWN) != 0], outside]
            np.add.at(counts, (order[:-1], order[1:]), 1)
            shares += np.bincount(phases, minlength=phase_count) / len(phases)
            timing[np.arange(_MOMENTS), phases[_centres(_MOMENTS, len(phases))]] += 1
        runs = counts[:outside].sum(1)
        possible = np.append(runs > 0, True) & ~np.eye(phase_count + 1, dtype=bool)
        counts += _UNSEEN * possible / possible.sum(1, keepdims=True)
        # One made-up operation, whose phases come at any time.
        timing = gaussian_filter1d(timing, _TIMING_BLUR * _MOMENTS, axis=0) + shares / shares.sum()
        return cls(
            transitions=counts / counts.sum(1, keepdims=True),
            durations=shares / runs.clip(min=1),
            timing=timing / timing.sum(1, keepdims=True),
            runs=np.array(runs.sum() / len(operations)),
        )

    def by_elapsed_time(self, samples: int) -> NDArray[np.float64]:
        """(samples, phases) What can be said of an operation without looking at it."""
        return self.timing[_centres(samples, _MOMENTS)]

    def between(self, start: float, end: float) -> NDArray[np.float64]:
        """The rows of `timing` between two shares of an operation."""
        return self.timing[round(start * _MOMENTS) : round(end * _MOMENTS)]


def fill_from_nearest(phases: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Gives each UNKNOWN sample the phase of the nearest labelled one."""
    labelled = np.flatnonzero(phases != UNKNOWN)
    halfway = (labelled[:-1] + labelled[1:]) / 2
    return phases[labelled[np.searchsorted(halfway, np.arange(len(phases)))]].astype(np.int64)


def _centres(parts: int, length: int) -> NDArray[np.int64]:
    """The index at the middle of each of `parts` equal parts of `length` items."""
    return (2 * np.arange(parts) + 1) * length // (2 * parts)
