"""What should be hidden before anybody else sees a video, and what a person made of that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.ranges import Box, Range


@dataclass(frozen=True)
class Proposal:
    blanks: Sequence[Range] = ()
    """Frames outside the body."""
    regions: Sequence[Box] = ()
    """Text that is burnt into the picture."""
    doubtful: Sequence[int] = ()
    """Frames in no blank that a person should look at. Each gets a picture on the contact sheet."""
    by_colour_alone: bool = False
    """For want of an encoder. That misses reddish frames, such as skin."""


@dataclass(frozen=True)
class Correction:
    """Of a video that a person has looked at and released."""

    video_id: int
    proposed: Proposal
    blanks: Sequence[Range]
    """Those that it has now."""
    regions: Sequence[Box]


def spread(places: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At most that many of them, evenly, from the first to the last."""
    evenly = np.linspace(0, len(places) - 1, min(len(places), most))
    return np.asarray(places[evenly.round().astype(int)])


def bridged(blanks: Sequence[Range], most: int) -> list[Range]:
    """Disjoint ranges in order, with the shortest gaps closed until there are at most `most`."""
    gaps = sorted(range(1, len(blanks)), key=lambda at: blanks[at - 1][1] - blanks[at][0])
    firsts = [0, *sorted(gaps[: most - 1])] if blanks else []
    ends = [*firsts[1:], len(blanks)]
    return [
        (blanks[first][0], blanks[end - 1][1]) for first, end in zip(firsts, ends, strict=False)
    ]


def enclosed(regions: Sequence[Box], most: int) -> list[Box]:
    """At most `most`: the last encloses all that there is no room for."""
    if len(regions) <= most:
        return list(regions)
    lefts, tops, rights, bottoms = zip(*regions[most - 1 :], strict=True)
    return [*regions[: most - 1], (min(lefts), min(tops), max(rights), max(bottoms))]
