"""Which samples are outside the body, and which frames go with them."""

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.ranges import Range, ranges_where
from endoloop_worker.screening.colour import find_tissue
from endoloop_worker.screening.novelty import novelty

OUTSIDE, BESIDE_OUTSIDE, DOUBTFUL = 1.0, 0.85, 0.7
"""Scores."""

_ENOUGH_LACK, _ENOUGH_NOVELTY = 0.7, 0.7
_LEAST_SHARE_OF_AN_END = 1 / 3
_MOST_DOUBTFUL, _DOUBTFUL_APART = 24, 3


def score(
    colours: NDArray[np.float32], features: NDArray[np.float16], in_gut: bool
) -> NDArray[np.float32]:
    """(samples,) Too little tissue or too much novelty reaches `OUTSIDE`, as does some of each."""
    tissue = find_tissue(colours, in_gut)
    scores = tissue.lack / _ENOUGH_LACK
    if features.size and tissue.is_reference.any():
        scores = np.hypot(scores, novelty(features, tissue.is_reference) / _ENOUGH_NOVELTY)
    return scores.clip(min=np.float32(DOUBTFUL) if tissue.is_guess else 0)


def find_outside(scores: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Hysteresis: less is enough for a sample that adjoins one outside."""
    is_outside = np.zeros(len(scores), np.bool_)
    for start, end in ranges_where(scores >= BESIDE_OUTSIDE):
        is_outside[start:end] = scores[start:end].max() >= OUTSIDE
    return is_outside


def at_the_ends(is_outside: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Before a capsule is swallowed and after it is passed, with what looks like tissue there."""

    def from_the_start(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        gains = np.append(0, np.cumsum(flags - _LEAST_SHARE_OF_AN_END))
        return np.arange(len(flags)) < gains.argmax()

    before = from_the_start(is_outside)
    return before | from_the_start((is_outside & ~before)[::-1])[::-1]


def blanks_around(
    is_outside: NDArray[np.bool_], sample_frames: NDArray[np.int64], frames: int
) -> list[Range]:
    """Nothing is known of the frames between samples, so a blank reaches to those inside."""
    inside = [-1, *sample_frames.tolist(), frames]
    return [(inside[start] + 1, inside[end + 1]) for start, end in ranges_where(is_outside)]


def find_doubtful(scores: NDArray[np.float32], is_outside: NDArray[np.bool_]) -> list[int]:
    """The highest scores that are left, with no two of one moment."""
    is_open = ~is_outside & (scores >= np.float32(DOUBTFUL))
    chosen: list[int] = []
    for sample in np.argsort(-scores, kind="stable").tolist():
        if is_open[sample] and len(chosen) < _MOST_DOUBTFUL:
            chosen.append(sample)
            is_open[max(sample - _DOUBTFUL_APART + 1, 0) : sample + _DOUBTFUL_APART] = False
    return sorted(chosen)
