"""Rows that say of several things at once whether they are in view."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.cholec80.tools import held_until
from endoloop.formats.labels import Label
from endoloop.formats.limits import MAX_CELLS, require_count
from endoloop.formats.problems import RowError
from endoloop.formats.spelling import tidy
from endoloop.formats.tables.cells import YES_OR_NO, read_chance
from endoloop.formats.tables.positions import Placed, Positions
from endoloop.formats.tracks import Track
from endoloop.methods import UNKNOWN
from endoloop.methods.runs import stretches


def names_in(cell: str, no_label: Sequence[str]) -> list[str]:
    """Both of `Grasper; Hook`."""
    return [name for x in re.split(r"[;,|]", cell) if (name := x.strip()) and name not in no_label]


def read_presence(
    positions: Positions, rows: Sequence[Placed], tools: Sequence[str] = ()
) -> Iterator[Label]:
    """Of the mapping's flags, and of what the `tools` columns name: absent where they do not.

    Empty flags and missing rows stay unreviewed. Chances are a model's, and say so.
    """
    chances = {tidy(x): read_chances(positions, rows, x) for x in positions.mapping.flags or []}
    flags = set(chances)
    for title in tools:
        cells = positions.table.names(title)
        named = {cell: names_in(cell, positions.mapping.no_label or []) for cell in set(cells)}
        for at, row in enumerate(rows):
            for name in named[cells[row.row]]:
                if name not in chances:
                    cells_needed = (len(chances) + 1) * len(rows)
                    what = f"{positions.table.name}: with a column for each instrument, it has"
                    require_count(cells_needed, MAX_CELLS, "cells", what)
                    chances[name] = np.zeros(len(rows))
                chances[name][at] = 1
    if not chances:
        return
    track = Track(kind="overlapping", labels=[*chances])
    source = "predicted" if any((each % 1 > 0).any() for each in chances.values()) else None
    raters = positions.table.cells(positions.mapping.rater)
    timelines: dict[tuple[str, str], list[int]] = {}
    for at in sorted(range(len(rows)), key=lambda at: rows[at].start):
        timelines.setdefault((rows[at].video, raters[rows[at].row]), []).append(at)
    for (video, rater), own in timelines.items():
        # Several rows of one moment add up, as when each names one instrument.
        starts, firsts = np.unique([rows[at].start for at in own], return_index=True)
        heads = [rows[own[first]] for first in firsts.tolist()]
        ends = _ends(positions, starts, heads)
        gaps_before = np.cumsum(np.append(False, starts[1:] != ends[:-1]))
        for name, values in chances.items():
            states = np.nan_to_num(np.fmax.reduceat(values[own], firsts).round(), nan=UNKNOWN)
            if name in flags:
                lowest = np.fmin.reduceat(values[own], firsts).round()
                for at in np.flatnonzero(lowest < states).tolist():
                    error = RowError(f"another row of the same moment disagrees about {name}.")
                    positions.refuse(heads[at].line, video, error)
            for first, last in stretches(states, gaps_before):
                if states[first] != UNKNOWN:
                    end = None if math.isinf(ends[last - 1]) else ends[last - 1].item()
                    head, is_present = heads[first], bool(states[first])
                    said = name, head.line, source, rater or None, track
                    yield Label(video, head.start, end, *said, is_present=is_present)


def read_chances(positions: Positions, rows: Sequence[Placed], title: str) -> NDArray[np.float64]:
    cells = positions.table.cells(title)
    known = {x: YES_OR_NO.get(x.casefold(), read_chance(x)) if x else math.nan for x in set(cells)}
    if None in known.values():
        for row in rows:
            if known[cell := cells[row.row]] is None:
                error = RowError(f"{title} {cell[:40]!r} is not a number from 0 to 1.")
                positions.refuse(row.line, row.video, error)
    return np.array([known[cells[row.row]] for row in rows], np.float64)


def _ends(
    positions: Positions, starts: NDArray[np.float64], rows: Sequence[Placed]
) -> NDArray[np.float64] | NDArray[np.int64]:
    if positions.has_ends:
        return np.array([math.inf if row.end is None else row.end for row in rows])
    if positions.are_starts:
        return np.append(starts[1:], math.inf)
    if positions.unit == "frames":
        return held_until(starts.astype(np.int64))
    ticks = (starts * 1000).round().astype(np.int64)
    ends = held_until(ticks) if len(ticks) > 1 else ticks + 1000
    return np.where(ends == np.append(ticks[1:], -1), np.append(starts[1:], 0), ends / 1000)
