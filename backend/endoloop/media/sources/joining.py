"""Several files, read one after another as one video."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from endoloop.kit.progress import Progress, part_of
from endoloop.media.frames import Frame, Pixels, seconds
from endoloop.media.limits import require_length
from endoloop.media.pictures import Picture, Size
from endoloop.media.redrawn import RedrawnPixels
from endoloop.media.sources.opening import read_frames


class Part(NamedTuple):
    path: Path
    name: str
    """What messages call it."""


def read_parts(parts: Sequence[Part], report: Progress, picture_rate: float) -> Generator[Frame]:
    """Each part starts when the one before it ends, and is fitted into the size of the first."""
    size: Size | None = None
    count = elapsed = next_number = 0
    for place, part in enumerate(parts):
        progress = part_of(report, place / len(parts), (place + 1) / len(parts))
        with closing(read_frames(part.path, part.name, progress, picture_rate)) as frames:
            renumbering = None
            for frame in frames:
                size = size or frame.size
                if renumbering is None:  # Pictures whose numbers already run on keep them.
                    renumbering = max(next_number - frame.source_number, 0)
                joined = replace(
                    frame,
                    start=elapsed + frame.start,
                    end=elapsed + frame.end,
                    source_number=frame.source_number + renumbering,
                    size=size,
                    pixels=_fitted(frame, size),
                )
                count += 1
                require_length(count, seconds(joined.end), f"{part.name} and the parts before it")
                yield joined
        elapsed, next_number = joined.end, joined.source_number + 1


def _fitted(frame: Frame, size: Size) -> Pixels:
    if frame.size == size:
        return frame.pixels
    return RedrawnPixels(partial(_between_bars, frame), size)


def _between_bars(frame: Frame, size: Size) -> Picture:
    """As large as fits, in its own shape."""
    scale = min(size.width / frame.size.width, size.height / frame.size.height)
    inner = Size(*(max(1, round(side * scale)) for side in frame.size))
    left, top = (size.width - inner.width) // 2, (size.height - inner.height) // 2
    picture = np.zeros((size.height, size.width, 3), np.uint8)
    picture[top : top + inner.height, left : left + inner.width] = frame.pixels.picture(inner)
    return picture
