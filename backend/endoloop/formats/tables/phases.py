"""Phases in CSV, TSV and XLSX: intervals, start rows or a row per frame."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from endoloop.formats.labels import Label, PhaseFile, Unit, backwards, checked
from endoloop.formats.limits import FASTEST_FPS
from endoloop.formats.problems import RowError
from endoloop.formats.spelling import letters
from endoloop.formats.tables.cells import Times, is_clock_time, read_frame
from endoloop.formats.tables.columns import TITLES
from endoloop.formats.tables.headers import Layout, Row, Table
from endoloop.formats.tables.points import join_points
from endoloop.formats.tables.workbooks import Cell
from endoloop.formats.videos import Video
from endoloop.kit.errors import InputError

INTERVAL_COLUMNS = ("video", "start_s", "end_s", "phase")

# The columns that place a row, the most telling first. Times outlast a change of frame rate.
_SHAPES: list[tuple[Unit, str, str | None]] = [
    ("seconds", "start_s", "end_s"),
    ("frames", "start_frame", "end_frame"),
    ("frames", "start_frame", "last_frame"),
    ("seconds", "start_s", "duration_s"),
    ("seconds", "time_s", "end_s"),
    ("seconds", "time_s", "duration_s"),
    ("frames", "frame", "end_frame"),
    ("seconds", "start_s", None),
    ("frames", "start_frame", None),
    ("frames", "frame", None),
    ("seconds", "time_s", None),
]
PHASES = Layout(TITLES, [(start, "phase") for _, start, _ in _SHAPES], ("frame", "phase"))


def read_phase_table(table: Table) -> PhaseFile:
    unit, start, end = _shape(table)
    position = _position_reader(table, unit, [start, end] if end else [start])

    def label(row: Row) -> Label:
        first = position(row, start)
        last = position(row, end) if end and row.cells[end] else None
        if last is not None:
            last = round(last + {"duration_s": first, "last_frame": 1}.get(end or "", 0), 6)
            if last < first:
                raise RowError(backwards(first, last, unit))
        video = row.required("video") if "video" in row.cells else table.video
        # A row per frame may leave its phase out, for a frame that has no label.
        phase = row.required("phase") if end or start.startswith("start") else row.cells["phase"]
        rater = row.optional("rater")
        return Label(video, first, last, phase, row.line, row.optional("source"), rater)

    if end is None:
        labels = join_points(table.parsed(label), unit, are_starts=start.startswith("start"))
    else:
        labels = list(table.parsed(label))
    if end == "end_frame" and _includes_ends(labels):
        labels = [replace(each, end=None if each.end is None else each.end + 1) for each in labels]
    return checked(PhaseFile(table.name, _format(table), unit, labels, table.problems, _fps(table)))


def phase_rows(videos: Sequence[Video]) -> Iterator[Sequence[Cell]]:
    yield (*INTERVAL_COLUMNS, "start_frame", "end_frame", "source", "rater")
    for video in videos:
        for span in video.spans:
            times = video.time_of(span.start), video.time_of(span.end)
            yield video.name, *times, span.name, span.start, span.end, span.source, span.rater


def _shape(table: Table) -> tuple[Unit, str, str | None]:
    has = {*table.places, None}
    unit, start, end = next(shape for shape in _SHAPES if {*shape[1:]} <= has)
    if end is None:
        for title in table.header:
            if letters(title).startswith(("stop", "duration")) or _is_an_end(title):
                raise InputError(
                    f"{table.name}: the columns {table.title(start)!r} and {title!r} do not go "
                    "together. Call them start_s and end_s, or start_frame and end_frame."
                )
    # Cholec80's timestamp files have clock times under the title Frame.
    if table.rows and all(is_clock_time(row.cells[start]) for row in table.rows):
        unit = "seconds"
    return unit, start, end


def _is_an_end(title: str) -> bool:
    return letters(title).startswith("end") and not letters(title).startswith("endo")


def _position_reader(table: Table, unit: Unit, columns: list[str]) -> Callable[[Row, str], float]:
    cells = (row.cells[column] for row in table.rows for column in columns)
    read = read_frame if unit == "frames" else Times(cells).read
    return lambda row, column: read(row.cells[column], table.title(column))


def _includes_ends(labels: list[Label]) -> bool:
    """0–99, 100–249, 250–300: every range starts one frame after the last one ends."""
    in_order = sorted(labels, key=lambda label: (label.video, label.rater or "", label.start))
    gaps = [
        later.start - earlier.end
        for earlier, later in pairwise(in_order)
        if (earlier.video, earlier.rater) == (later.video, later.rater) and earlier.end is not None
    ]
    return len(gaps) > 1 and set(gaps) == {1}


def _fps(table: Table) -> float | None:
    """From a column of its own, or from rows that give both time and frame, if all agree."""
    with suppress(RowError, ValueError):
        if "fps" in table.places:
            [rate] = {float(row.cells["fps"].replace(",", ".")) for row in table.rows}
            return rate if 0 < rate <= FASTEST_FPS else None
        for time, frame in ("end_s", "end_frame"), ("start_s", "start_frame"), ("time_s", "frame"):
            if {time, frame} <= set(table.places):
                seconds = _position_reader(table, "seconds", [time])
                pairs = [(seconds(r, time), read_frame(r.cells[frame], frame)) for r in table.rows]
                return _steady_rate(pairs)
    return None


def _steady_rate(pairs: list[tuple[float, int]]) -> float | None:
    seconds, frame = max(pairs)
    if not (seconds and frame):
        return None
    # Times are rounded, so the roundest rate that fits them all is the true one.
    for rate in (round(frame / seconds, digits) for digits in range(7)):
        if rate and all(abs(time * rate - count) < min(0.5, rate * 0.006) for time, count in pairs):
            return rate
    return None


def _format(table: Table) -> str:
    if table.separator is None:
        return "xlsx"
    if set(table.places) == {"frame", "phase"}:
        return "cholec80"
    return "tsv" if table.separator == "\t" else "csv"
