"""How far raters' whole timelines agree, frame by frame and at their boundaries.

A timeline is runs of categories in one lane, or in a lane for each label where labels overlap.
A figure over several lanes is the mean of theirs. The work grows with the runs, not the frames.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN
from endoloop.methods.metrics.kappa import kappa, ratio, tally
from endoloop.methods.runs import Run

Floats = NDArray[np.float64]
Pair = tuple[int, int]

RESAMPLES = 1000


class Times(Protocol):
    """Of a video's frames, in seconds. Only those at which a run starts are asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, frame: int, /) -> float: ...


class Operation(NamedTuple):
    times_s: Times
    timelines: Mapping[int, Sequence[Sequence[Run]]]  # by rater, each lane's runs in order


class Interval(NamedTuple):
    """A figure, and its 95% percentile interval where there are operations to resample."""

    value: float
    low: float | None
    high: float | None


Figure = Interval | None


class PairFigures(NamedTuple):
    operations: int
    kappa: Figure
    agreed: Figure


@dataclass(frozen=True)
class Figures:
    """Frames that a rater left unlabelled are left out, unless a name says otherwise."""

    fleiss: Figure
    fleiss_with_gaps: Figure
    """Unlabelled is a category too, on the frames that anyone labelled."""
    compared_share: float
    """Of the frames that anyone labelled, those that all did."""
    agreed: Figure
    pairs: dict[Pair, PairFigures]
    f1: list[Figure]
    """For each label, as are the next two."""
    kappas: list[Figure]
    label_boundaries_s: list[Figure]
    boundary_s: Figure
    """The mean difference."""
    median_boundary_s: float | None
    boundaries: int
    unmatched_boundaries: int


def align(
    timelines: Sequence[Sequence[Run]], frames: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Cut at every run's ends: the (pieces + 1,) edges, and (timelines, pieces) categories."""
    tables = [np.array([(-1, 0, UNKNOWN), *runs], np.int64).T for runs in timelines]
    edges = np.unique(np.concatenate([[0, frames], *(each[:2, 1:].ravel() for each in tables)]))
    given = []
    for starts, ends, categories in tables:
        last = starts.searchsorted(edges[:-1], side="right") - 1
        given.append(np.where(edges[:-1] < ends[last], categories[last], UNKNOWN))
    return edges, np.array(given)


def measure(operations: Sequence[Operation], labels: int, *, overlap: bool) -> Figures:
    """Each operation has two raters or more. With `overlap`, a label's lane holds 0s and 1s."""
    lanes, size = (labels, 2) if overlap else (1, labels)
    pooled = np.zeros((len(operations), 3, lanes, size))
    with_gaps = np.zeros((len(operations), 3, lanes, size + 1))
    by_pair: dict[Pair, dict[int, Floats]] = defaultdict(
        lambda: defaultdict(lambda: np.zeros((3, lanes, size)))
    )
    shifts = np.zeros((len(operations), 2, labels))  # seconds, and boundaries
    differences_s: list[float] = []
    unmatched = 0

    for place, (times_s, timelines) in enumerate(operations):
        raters = sorted(timelines)
        pairs = list(combinations(range(len(raters)), 2))
        for lane in range(lanes):
            runs = [timelines[rater][lane] for rater in raters]
            edges, given = align(runs, len(times_s))
            known, lengths = given != UNKNOWN, np.diff(edges)
            given = np.where(known, given, size)
            by_all, by_any = lengths * known.all(0), lengths * known.any(0)
            starts = [_starts(each, times_s) for each in runs]
            for one, other in pairs:
                by_both = lengths * (known[one] & known[other])
                both, everyone, anyone = (
                    tally(given[one], given[other], weights, size + 1)
                    for weights in (by_both, by_all, by_any)
                )
                by_pair[raters[one], raters[other]][place][:, lane] = both[:, :size]
                pooled[place, :, lane] += _either_way(everyone[:, :size]) / len(pairs)
                with_gaps[place, :, lane] += _either_way(anyone) / len(pairs)
                for category, apart_s, left in _match(starts[one], starts[other]):
                    shifts[place, :, lane if overlap else category] += apart_s.sum(), len(apart_s)
                    differences_s += apart_s.tolist()
                    unmatched += left

    def by_label(figures: Floats) -> Floats:
        return figures[..., 1] if overlap else figures[:, 0]

    def over_lanes(tallies: Floats, figure: Callable[[Floats], Floats]) -> Figure:
        return _intervals(_mean_of_lanes(figure(_resample(tallies))))[0]

    both, given_share, _ = _resample(pooled)
    f1 = ratio(both, given_share)
    prevalence = ratio(given_share, given_share.sum(-1, keepdims=True))
    seconds, boundaries = _resample(shifts)
    return Figures(
        fleiss=over_lanes(pooled, kappa),
        fleiss_with_gaps=over_lanes(with_gaps, kappa),
        compared_share=round(float(pooled[:, 1].sum() / max(with_gaps[:, 1].sum(), 1)), 12),
        agreed=over_lanes(pooled, _agreed),
        pairs={
            pair: PairFigures(len(shared), over_lanes(shared, kappa), over_lanes(shared, _agreed))
            for pair in sorted(by_pair)
            for shared in [np.array(list(by_pair[pair].values()))]
        },
        f1=_intervals(by_label(f1)),
        kappas=_intervals(by_label(ratio(f1 - prevalence, 1 - prevalence))),
        label_boundaries_s=_intervals(ratio(seconds, boundaries)),
        boundary_s=_intervals(ratio(seconds.sum(-1), boundaries.sum(-1))[:, None])[0],
        median_boundary_s=float(np.median(differences_s)) if differences_s else None,
        boundaries=len(differences_s),
        unmatched_boundaries=unmatched,
    )


def _either_way(tallies: Floats) -> Floats:
    return (tallies + tallies[[0, 2, 1]]) / 2


def _agreed(tallies: Floats) -> Floats:
    return ratio(tallies[0].sum(-1), tallies[1].sum(-1))


def _mean_of_lanes(figures: Floats) -> Floats:
    """Of those that have the figure."""
    lanes = np.isfinite(figures).sum(-1, keepdims=True, dtype=np.float64)
    return ratio(np.nansum(figures, -1, keepdims=True), lanes)


def _starts(runs: Sequence[Run], times_s: Times) -> dict[int, list[float]]:
    """By category, when it takes over from another."""
    starts = defaultdict(list)
    for before, run in pairwise(runs):
        if run.phase != before.phase:
            starts[run.phase].append(times_s[run.start])
    return starts


def _match(
    one: Mapping[int, list[float]], other: Mapping[int, list[float]]
) -> Iterator[tuple[int, Floats, int]]:
    """For each category: how far apart starts that are each other's nearest are, and the rest."""
    for category in one.keys() | other.keys():
        first, second = np.array(one.get(category, [])), np.array(other.get(category, []))
        apart_s = np.zeros(0)
        if len(first) and len(second):
            partners = _nearest(first, second)
            is_mutual = _nearest(second, first)[partners] == np.arange(len(first))
            apart_s = np.abs(first - second[partners])[is_mutual]
        yield category, apart_s, len(first) + len(second) - 2 * len(apart_s)


def _nearest(times_s: Floats, among_s: Floats) -> NDArray[np.intp]:
    return ((among_s[1:] + among_s[:-1]) / 2).searchsorted(times_s)


def _resample(sums: Floats) -> Floats:
    """(operations, parts, ...) to (parts, draws, ...). The first draw is the operations themselves.

    Frames of one operation are far from independent, so whole operations are drawn.
    """
    count = len(sums)
    draws = np.random.default_rng(0).multinomial(
        count, [1 / count] * count, RESAMPLES * (count > 1)
    )
    # Not `@`, whose threads would go on spinning beside the other requests.
    return np.asarray(np.einsum("do,op...->pd...", np.vstack([np.ones(count), draws]), sums))


def _intervals(figures: Floats) -> list[Figure]:
    """Of (draws, figures), as `_resample` orders them."""
    found: list[Figure] = []
    for value, drawn in zip(figures[0].tolist(), figures[1:].T, strict=True):
        defined = drawn[np.isfinite(drawn)]
        low, high = np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else (None, None)
        found.append(None if np.isnan(value) else Interval(value, low, high))
    return found
