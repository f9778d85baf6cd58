"""How long computations tell their caller how far they are."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the finished share of the work, from 0 to 1. Cheap enough to call on every step."""


def ignore_progress(_share: float) -> None:
    """For callers that show none."""


def part_of(report: Progress, start: float, end: float) -> Progress:
    """Progress of a step that fills `start` to `end` of the whole."""
    return lambda share: report(start + share * (end - start))
