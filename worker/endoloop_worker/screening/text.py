"""Text that a recorder burnt in: rows of thin strokes that stay put while the scene moves."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.packs import Pack
from endoloop.media.pictures import Picture, decode_picture, resize_picture, size_of
from endoloop.methods.ranges import Box, Range, ranges_where
from endoloop.methods.screening import spread

_Bitmap = NDArray[np.bool_]
_Rectangle = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_WINDOW, _MOST_WINDOWS = 5, 60
_LONGEST_SIDE = 960
_THICKEST_STROKE = 1 / 45  # of the picture's height, as is the next
_TALLEST_GLYPH = 1 / 8
_SMALLEST_GLYPH, _MOST_GLYPHS = 5, 1000
_CONTRAST, _NOISE = 40, 10  # of 255
_FEWEST_STROKES = 5  # across a line: about three letters
_LEAST_UNFAILING = 0.5  # of a line's steady pixels: those that are in every picture
_MOST_SCENERY = 0.3  # of what lies around it


def find_text(
    stills: Path, samples: NDArray[np.intp], per_second: float, report: Progress = ignore_progress
) -> list[Box]:
    """In any of those samples. It reads a few hundred stills, however long the video is."""
    windows = _windows(samples, per_second)
    with Pack(stills) as pack:
        size = size_of(decode_picture(pack[0]))
        size = size.shrunk(_LONGEST_SIDE / max(size))
        covered = np.zeros((size.height, size.width), np.uint8)
        for done, window in enumerate(windows, 1):
            pictures = [resize_picture(decode_picture(pack[sample]), size) for sample in window]
            for left, top, right, bottom in find_lines(pictures):
                covered[max(top, 0) : bottom, max(left, 0) : right] = 1
            report(done / len(windows))
    return [
        (x / size.width, y / size.height, (x + width) / size.width, (y + height) / size.height)
        for x, y, width, height in _components(covered).tolist()
    ]


def _windows(samples: NDArray[np.intp], per_second: float) -> list[NDArray[np.intp]]:
    """A few seconds each, for a caption that comes and goes; and two across the whole video."""
    step = max(min(round(per_second), len(samples) // _WINDOW), 1)
    span = min(step * (_WINDOW - 1) + 1, len(samples))
    starts = spread(
        np.arange(len(samples) - span + 1), min(len(samples) // span + 1, _MOST_WINDOWS)
    )
    across = spread(samples, 2 * _WINDOW)
    windows = [samples[start : start + span : step] for start in starts]
    return [*windows, across[::2], across[1::2]] if len(across) == 2 * _WINDOW else windows


def find_lines(pictures: Sequence[Picture]) -> Iterator[_Rectangle]:
    """With a margin, which may reach past the picture's edge."""
    side = max(round(len(pictures[0]) * _THICKEST_STROKE), 7) | 1
    for light_or_dark in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):
        strokes = np.stack([_strokes(picture, light_or_dark, side) for picture in pictures])
        # White letters vanish for a moment over a white instrument.
        steady = strokes.sum(0, dtype=np.uint8) >= len(pictures) - len(pictures) // _WINDOW
        for line in _rows_of_glyphs(steady):
            if _is_text(line, steady, strokes) and _is_overlaid(line, steady, pictures):
                (left, right), (_, top, _, bottom) = _whole_line(line, strokes), line
                height = bottom - top
                yield left - height, top - height * 2 // 3, right + height, bottom + height * 2 // 3


def _strokes(picture: Picture, operation: int, side: int) -> _Bitmap:
    red, green, blue = cv2.split(cv2.morphologyEx(picture, operation, np.ones((side, side), "u1")))
    return np.asarray(cv2.max(cv2.max(red, green), blue) > _CONTRAST)


def _components(bitmap: NDArray[np.uint8]) -> NDArray[np.int32]:
    """(components, 4) Left, top, width and height."""
    return np.asarray(cv2.connectedComponentsWithStats(bitmap)[2][1:, :4], np.int32)


def _rows_of_glyphs(steady: _Bitmap) -> Iterator[_Rectangle]:
    """Neighbours of about one height, on one baseline or under one top line."""
    glyphs = _components(steady.view(np.uint8))
    tallest = len(steady) * _TALLEST_GLYPH
    glyphs = glyphs[(glyphs[:, 3] >= _SMALLEST_GLYPH) & (glyphs[:, 3] <= tallest)]
    left, top, width, height = glyphs[np.argsort(-glyphs[:, 3])[:_MOST_GLYPHS]].T
    right, bottom = left + width, top + height
    smaller, larger = np.minimum.outer(height, height), np.maximum.outer(height, height)
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    offset = np.minimum(abs(top - top[:, None]), abs(bottom - bottom[:, None]))
    are_joined = (larger <= 1.7 * smaller) & (gap <= 1.5 * larger) & (offset <= smaller / 6 + 0.5)
    count, rows = connected_components(are_joined, directed=False)
    for own in (rows == row for row in range(count)):
        yield (
            int(left[own].min()),
            int(top[own].min()),
            int(right[own].max()),
            int(bottom[own].max()),
        )


def _is_text(line: _Rectangle, steady: _Bitmap, strokes: _Bitmap) -> bool:
    """A streak of light has too few strokes. Glints and an instrument's lettering tremble."""
    left, top, right, bottom = line
    ink = steady[top:bottom, left:right]
    crossed = (np.diff(ink.astype(np.int8), axis=1, prepend=0) > 0).sum(1)
    return bool(
        right - left >= 2 * (bottom - top)
        and np.median(crossed) >= _FEWEST_STROKES
        and strokes[:, top:bottom, left:right].all(0).sum() >= _LEAST_UNFAILING * ink.sum()
    )


def _is_overlaid(line: _Rectangle, steady: _Bitmap, pictures: Sequence[Picture]) -> bool:
    """What lies around it is plain, or changes. In a scene at rest everything is steady."""
    left, top, right, bottom = line
    margin = (bottom - top) // 2
    around = np.s_[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]
    is_clear = cv2.dilate(steady[around].astype(np.uint8), np.ones((3, 3), "u1")) == 0
    if not is_clear.any():
        return False
    behind = np.stack([picture[around][is_clear] for picture in pictures]).astype(np.int16)
    changes = np.ptp(behind, axis=0).max(1) > _NOISE
    if changes.all():
        return True
    still = behind[0, ~changes]
    is_plain = abs(still - np.median(still, axis=0)).max(1) <= _NOISE
    return bool((~is_plain).sum() <= _MOST_SCENERY * len(changes))


def _whole_line(line: _Rectangle, strokes: _Bitmap) -> Range:
    """A clock's last digits are never steady, but there is always ink where they are."""
    left, top, right, bottom = line
    columns = strokes[:, top:bottom].mean(1, dtype=np.float32)
    ink = np.median(cv2.blur(columns, (2 * (bottom - top), 1)), axis=0)
    is_inked = ink >= np.median(ink[left:right]) / 3
    is_inked[left:right] = True
    return next((start, end) for start, end in ranges_where(is_inked) if start <= left < end)
