"""Painting out what must not be seen. Every frame keeps its number and its time."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, floor

import numpy as np

from endoloop.media.frames import Frame, Pixels
from endoloop.media.pictures import Picture, Size
from endoloop.media.redrawn import RedrawnPixels
from endoloop.methods.ranges import Box, Range


@dataclass(frozen=True)
class Mask:
    regions: Sequence[Box] = ()
    """Black in every frame."""
    blanks: Sequence[Range] = ()
    """Frames that are black all over."""

    def __bool__(self) -> bool:
        return bool(self.regions or self.blanks)

    def is_blank(self, frame: int) -> bool:
        return any(start <= frame < end for start, end in self.blanks)

    def hides_more_than(self, earlier: "Mask", frame: int) -> bool:
        """Whether the frame may have shown, under the earlier mask, something that this hides."""
        if earlier.is_blank(frame):
            return False
        return self.is_blank(frame) or not all(
            any(_contains(old, region) for old in earlier.regions) for region in self.regions
        )


NO_MASK = Mask()


def masked(frames: Generator[Frame], mask: Mask) -> Generator[Frame]:
    with closing(frames):
        for position, frame in enumerate(frames):
            if mask.is_blank(position):
                yield replace(frame, pixels=RedrawnPixels(_black, frame.size))
            elif mask.regions:
                paint = partial(_painted, frame.pixels, mask.regions)
                yield replace(frame, pixels=RedrawnPixels(paint, frame.size))
            else:
                yield frame


def _black(size: Size) -> Picture:
    return np.zeros((size.height, size.width, 3), np.uint8)


def _painted(pixels: Pixels, regions: Sequence[Box], size: Size) -> Picture:
    """Edges round outwards, since a scaled pixel on one is partly made of what it hides."""
    picture = pixels.picture(size).copy()
    for left, top, right, bottom in regions:
        rows = slice(floor(top * size.height), ceil(bottom * size.height))
        picture[rows, floor(left * size.width) : ceil(right * size.width)] = 0
    return picture


def _contains(outer: Box, inner: Box) -> bool:
    return all(outer[side] <= inner[side] and inner[side + 2] <= outer[side + 2] for side in (0, 1))
