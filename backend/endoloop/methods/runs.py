"""Stretches of one phase."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN


class Run(NamedTuple):
    """`end` is the first sample after it."""

    start: int
    end: int
    phase: int


def runs_of(phases: NDArray[np.integer[Any]]) -> list[Run]:
    """The runs of (samples,) phases, in order. UNKNOWN stretches are left out."""
    edges = np.flatnonzero(np.diff(phases, prepend=UNKNOWN, append=UNKNOWN))
    runs = map(Run, edges[:-1].tolist(), edges[1:].tolist(), phases[edges[:-1]].tolist())
    return [run for run in runs if run.phase != UNKNOWN]


def stretches(*tracks: NDArray[np.generic]) -> list[tuple[int, int]]:
    """The ranges within which none of the tracks changes."""
    changes = np.any([track[1:] != track[:-1] for track in tracks], axis=0)
    return list(pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(tracks[0])]))
