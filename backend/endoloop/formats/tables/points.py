"""Rows that give one moment each: every phase's start, or a row per frame at some stride."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from endoloop.formats.cholec80.phases import UNLABELLED
from endoloop.formats.labels import Label, Unit
from endoloop.formats.spelling import phase_key

_NO_LABEL = {"", phase_key(UNLABELLED), "unlabeled"}


def join_points(points: Iterable[Label], unit: Unit, *, are_starts: bool) -> list[Label]:
    """Gives each point its end. Unless the header says `are_starts`, the spacing tells."""
    timelines: dict[object, list[Label]] = {}
    for point in points:
        timelines.setdefault(point.timeline, []).append(point)
    labels = []
    for timeline in timelines.values():
        firsts: list[Label] = []
        rivals: dict[float, Label] = {}
        for point in sorted(timeline, key=lambda each: each.start):
            if not firsts or firsts[-1].start != point.start:
                firsts.append(point)
            elif not _agree(firsts[-1], point):
                rivals.setdefault(point.start, point)
        labels += _extend(firsts, rivals, None if are_starts else _stride(firsts, unit), unit)
    return [label for label in labels if phase_key(label.phase) not in _NO_LABEL]


def _stride(points: list[Label], unit: Unit) -> float | None:
    """The spacing of samples, which mostly repeat their phase, or None for starts."""
    steps = [later.start - earlier.start for earlier, later in pairwise(points)]
    if not steps:
        return None
    stride = median(steps)
    is_even = max(steps) <= 1.1 * min(steps)
    repeats = sum(_agree(earlier, later) for earlier, later in pairwise(points))
    if 2 * repeats >= len(steps) and (is_even or repeats > 2):
        return stride
    return stride if is_even and (stride <= 1 or (unit == "frames" and len(steps) > 1)) else None


def _extend(
    points: list[Label], rivals: dict[float, Label], stride: float | None, unit: Unit
) -> list[Label]:
    runs: list[tuple[Label, float | None]] = []
    contradictions = []
    next_starts = [*(point.start for point in points[1:]), None]
    for point, end in zip(points, next_starts, strict=True):
        # Where rows are missing, frames stay unlabelled. Times may vary by a dropped frame.
        if stride and (end is None or end - point.start > max(2.5 * stride, 1)):
            end = round(point.start + stride, 6 if unit == "seconds" else None)
        if stride and runs and runs[-1][1] == point.start and _agree(runs[-1][0], point):
            runs[-1] = runs[-1][0], end
        else:
            runs.append((point, end))
        if rival := rivals.get(point.start):
            contradictions.append((rival, end))
    return [replace(point, end=end) for point, end in runs + contradictions]


def _agree(one: Label, other: Label) -> bool:
    return one.source == other.source and phase_key(one.phase) == phase_key(other.phase)
