"""For how long in each phase of one operation an instrument is present, and is reviewed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from endoloop.core.projects.tables import TrackRow
from endoloop.surgical.raters.timelines import Lanes
from endoloop.surgical.summaries.tables import Used

Runs = Sequence[tuple[int, float, float]]


def measure_use(
    track: TrackRow, lanes: Lanes, edges_s: NDArray[np.float64], runs: Runs
) -> Iterator[Used]:
    """`track` is an overlapping one, and `edges_s` are when each frame starts and the last ends."""
    for label, lane in zip(track.phases, lanes, strict=True):
        marked = [(float(edges_s[a]), float(edges_s[b]), said.is_present) for a, b, said in lane]
        by_phase = defaultdict(list)
        for phase_id, reviewed in _overlaps(marked, runs):
            by_phase[phase_id].append(reviewed)
        for phase_id, own in by_phase.items():
            present_s = sum(seconds for is_present, seconds, _ in own if is_present)
            yield Used(label.id, phase_id, present_s, sum(each[1] for each in own), max(own))


def _overlaps(
    marked: Sequence[tuple[float, float, bool]], runs: Runs
) -> Iterator[tuple[int, tuple[bool, float, float]]]:
    """Both ascend, so one pass finds them all."""
    mark = run = 0
    while mark < len(marked) and run < len(runs):
        (start_s, end_s, is_present), (phase_id, from_s, until_s) = marked[mark], runs[run]
        first_s, last_s = max(start_s, from_s), min(end_s, until_s)
        if first_s < last_s:
            yield phase_id, (is_present, last_s - first_s, first_s)
        if end_s < until_s:
            mark += 1
        else:
            run += 1
