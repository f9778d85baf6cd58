"""Questions at even distances: what to ask while there is no model."""

import heapq
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray


def spread_evenly(asked: NDArray[np.bool_], count: int) -> list[int]:
    """Up to `count` samples of one operation that, with those `asked`, cover it evenly.

    They come coarse to fine, so that whoever stops halfway has still covered all of it.
    """
    edges = [-1, *np.flatnonzero(asked).tolist(), len(asked)]
    gaps = [
        _Gap(left, right, at_start=left < 0, at_end=right == len(asked))
        for left, right in pairwise(edges)
        if right - left > 1
    ]
    widest = [(-gap.spacing(1), index) for index, gap in enumerate(gaps)]
    heapq.heapify(widest)
    for _ in range(min(count, int((~asked).sum()))):
        index = widest[0][1]
        gap = gaps[index]
        gap.picks += 1
        heapq.heapreplace(widest, (-gap.spacing(gap.picks + 1), index))
    return _coarse_to_fine([sample for gap in gaps for sample in gap.samples()])


def pick_evenly(asked: Sequence[NDArray[np.bool_]], budget: int) -> list[tuple[int, int]]:
    """(operation, sample) picks that leave every operation with as many questions as the rest."""
    fewest = [(int(mask.sum()), index) for index, mask in enumerate(asked) if not mask.all()]
    heapq.heapify(fewest)
    counts = [0] * len(asked)
    for _ in range(min(budget, sum(int((~mask).sum()) for mask in asked))):
        questions, operation = heapq.heappop(fewest)
        counts[operation] += 1
        if questions + 1 < len(asked[operation]):
            heapq.heappush(fewest, (questions + 1, operation))
    return [
        (operation, sample)
        for operation, count in enumerate(counts)
        for sample in spread_evenly(asked[operation], count)
    ]


@dataclass
class _Gap:
    """The samples strictly between `left` and `right`.

    A pick speaks for half a spacing on either side, so that is its distance to a video's end.
    """

    left: int
    right: int
    at_start: bool
    at_end: bool
    picks: int = 0

    def spacing(self, picks: int) -> float:
        halves = (self.at_start + self.at_end) / 2
        return (self.right - self.left - halves) / (picks + 1 - halves)

    def samples(self) -> list[int]:
        half = self.at_start / 2
        return [
            int(self.left + half + (pick - half) * self.spacing(self.picks) + 0.5)
            for pick in range(1, self.picks + 1)
        ]


def _coarse_to_fine(samples: list[int]) -> list[int]:
    """The middle one, then the middles of both halves, and so on."""
    ordered = []
    parts = deque([samples])
    while parts:
        if part := parts.popleft():
            middle = len(part) // 2
            ordered.append(part[middle])
            parts += [part[:middle], part[middle + 1 :]]
    return ordered
