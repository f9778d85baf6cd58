"""Cholec80's tool files: a `Frame` column, and one for each instrument.

A cell is 1 or 0 in labels and a chance in predictions. An empty one says nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.limits import MAX_CELLS, require_count, require_short
from endoloop.formats.problems import Problem, RowError, refuse
from endoloop.formats.spelling import letters, phase_key, tidy
from endoloop.formats.tables.cells import read_chance, read_frame
from endoloop.formats.tables.columns import FRAME_TITLES, LABELS
from endoloop.formats.tables.delimited import read_lines, split_line, split_rows, write_delimited
from endoloop.kit.errors import InputError

TOOL_FILE_ENDING = "-tool.txt"

_HEAD_BYTES = 2**16


@dataclass(frozen=True)
class ToolRows:
    """A row holds until the next one, but for one stride at most."""

    frames: NDArray[np.int64]
    """(rows,) ascending."""
    names: Sequence[str]
    values: NDArray[np.float32]
    """(rows, names) from 0 to 1, and NaN for an empty cell."""

    @property
    def ends(self) -> NDArray[np.int64]:
        """(rows,) the first frame that each no longer covers."""
        return held_until(self.frames)

    def at(self, frames: NDArray[np.int64]) -> NDArray[np.float32]:
        """(frames, names), with NaN where no row holds."""
        rows = self.frames.searchsorted(frames, side="right") - 1
        is_held = (rows >= 0) & (frames < self.ends[rows])
        return np.where(is_held[:, None], self.values[rows], np.float32("nan"))


def held_until(frames: NDArray[np.int64]) -> NDArray[np.int64]:
    """The end of each row, of some at ascending frames."""
    steps = np.diff(frames)
    stride = math.ceil(np.median(steps)) if len(steps) else 1
    # At 29.97 frames a second, rows a second apart are now 29 and now 30 frames apart.
    jitter = 1 if stride > 1 else 0
    lengths = np.append(np.where(steps <= stride + jitter, steps, stride), stride)
    return np.asarray(frames + lengths, np.int64)


def is_tool_file(data: bytes) -> bool:
    """Whether it opens with `Frame` and names, above a row of numbers from 0 to 1."""
    lines = [line for line in read_lines(data[:_HEAD_BYTES], "") if line.strip()]
    try:
        separator, names = _header(lines[0], "")
        _row(split_line(lines[1], separator), names)
    except (IndexError, InputError, RowError):
        return False
    return not any(letters(name) in LABELS for name in names)


def read_tool_rows(data: bytes, name: str) -> ToolRows:
    """Rows may come at any stride and in any order."""
    lines = read_lines(data, name)
    separator, names = _header(lines[0] if lines else "", name)
    require_count(len(lines) * len(names), MAX_CELLS, "cells", f"{name}:")
    for each in names:
        require_short(each, f"{name}, line 1: the column")
    rows: dict[int, NDArray[np.float32]] = {}
    problems = []
    for line, cells in split_rows(lines, 2, separator, name):
        if not any(cells):
            continue
        try:
            frame, values = _row(cells, names)
            if frame in rows:
                raise RowError(f"frame {frame} has a row already.")
            rows[frame] = values
        except RowError as error:
            problems.append(Problem(line, str(error)))
    refuse(problems, name)
    if not rows:
        raise InputError(f"{name}: no rows. Expected a frame number and a 0 or 1 for each column.")
    frames = sorted(rows)
    return ToolRows(np.array(frames, np.int64), names, np.stack([rows[each] for each in frames]))


def write_tool_rows(rows: ToolRows) -> bytes:
    cells = (
        (frame, *("" if math.isnan(value) else _written(value) for value in values))
        for frame, values in zip(rows.frames.tolist(), rows.values.tolist(), strict=True)
    )
    return write_delimited(chain([("Frame", *rows.names)], cells), "\t")


def _written(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _header(line: str, name: str) -> tuple[str, list[str]]:
    separator = next((mark for mark in "\t;," if mark in line), " ")
    first, *names = map(tidy, split_line(line.strip(), separator) or [""])
    if letters(first) not in FRAME_TITLES or not names or not all(names):
        raise InputError(f"{name}, line 1: expected Frame, and then a name for each column.")
    keys = [phase_key(each) for each in names]
    if len(set(keys)) < len(keys):
        twice = next(each for each in names if keys.count(phase_key(each)) > 1)
        raise InputError(f"{name}, line 1: two columns are called {twice}.")
    return separator, names


def _row(cells: list[str], names: Sequence[str]) -> tuple[int, NDArray[np.float32]]:
    if len(cells) <= len(names) or any(cells[len(names) + 1 :]):
        raise RowError(f"{len(cells)} cells, where the first line has {len(names) + 1}.")
    values = [_value(cell, title) for cell, title in zip(cells[1:], names, strict=False)]
    return read_frame(cells[0], "Frame"), np.array(values, np.float32)


def _value(cell: str, title: str) -> float:
    if not cell:
        return math.nan
    if (value := read_chance(cell)) is not None:
        return value
    raise RowError(f"{title} {cell[:40]!r} is not a number from 0 to 1.")
