"""Timing that is fair on a noisy machine."""

from collections.abc import Callable, Mapping
from statistics import median
from time import perf_counter


def interleaved(
    contenders: Mapping[str, Callable[[], object]],
    runs: int,
    warm: bool = True,
    clock: Callable[[], float] = perf_counter,
) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that a slow minute hits all alike.

    Pass `warm=False` only after warming them on something smaller.
    """
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(runs + warm):
        for name, contender in contenders.items():
            start = clock()
            contender()
            seconds[name].append(clock() - start)
    return {name: median(each[warm:]) for name, each in seconds.items()}
