"""Sets of frames, as half-open ranges, and parts of a picture."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Range = tuple[int, int]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the shown picture's width and height."""


def ranges_where(mask: NDArray[np.bool_]) -> list[Range]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def count_frames(disjoint: Iterable[Range]) -> int:
    return sum(end - start for start, end in disjoint)
