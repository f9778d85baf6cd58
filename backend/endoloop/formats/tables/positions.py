"""Where each row of a mapped table lies: its video, its start and its end."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from endoloop.formats.labels import Unit, backwards
from endoloop.formats.limits import FASTEST_FPS, MAX_LABELS, require_count
from endoloop.formats.problems import Problem, RowError
from endoloop.formats.spelling import letters, video_called
from endoloop.formats.tables.cells import (
    Times,
    read_frame,
    read_picture_name,
    read_time_of_day,
    read_timecode,
    within_limit,
)
from endoloop.formats.tables.columns import position_titled
from endoloop.formats.tables.mapping import TimeUnit
from endoloop.formats.tables.proposal import Proposal
from endoloop.kit.errors import InputError

Reading = float | RowError | None
"""Of one cell. An empty one gives None."""

_DAY_S = 24 * 3600
_SECONDS_IN = {"milliseconds": 0.001, "minutes": 60}


class Placed(NamedTuple):
    """Counted from 0, with the end left out. A row that gives none has no end."""

    row: int
    line: int
    video: str
    start: float
    end: float | None


class Positions:
    """Reads the cells once, as they stand, for questions about them and for placing the rows."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal, self.table, self.mapping = proposal, proposal.table, proposal.mapping
        self.unit: Unit = "frames" if self.mapping.unit in {"frames", "file-names"} else "seconds"
        self.start = self.mapping.start or ""
        self.has_ends = bool(self.mapping.end or self.mapping.duration)
        self.are_starts = bool((x := position_titled(self.start)) and x.role == "start")
        if self.has_ends:
            require_count(len(self.table.rows), MAX_LABELS, "labels", f"{self.table.name}:")

    @cached_property
    def videos(self) -> list[str]:
        column, layout = self.mapping.video, self.proposal.layout
        if column:
            is_path = letters(column) in map(letters, layout.paths) or bool(layout.shapes)
            return (
                [*map(video_called, self.table.cells(column))]
                if is_path
                else self.table.names(column)
            )
        if self.mapping.unit == "file-names":
            named = map(read_picture_name, self.table.cells(self.start))
            return [(each and each[0]) or self.table.video for each in named]
        return [self.table.video] * len(self.table.rows)

    @cached_property
    def starts(self) -> list[Reading]:
        return self.read(self.start)

    @cached_property
    def ends(self) -> list[Reading]:
        """Or lengths, if that is what the table gives."""
        if not self.mapping.duration:
            return self.read(self.mapping.end)
        title, unit = position_titled(self.mapping.duration), self.mapping.unit
        if self.unit == "seconds" and title and title.unit and title.unit != "frames":
            unit = title.unit
        return self.read(self.mapping.duration, "seconds" if unit == "time-of-day" else unit)

    def read(self, title: str | None, unit: TimeUnit | None = None) -> list[Reading]:
        read = self._reader(title, unit or self.mapping.unit)
        readings: list[Reading] = []
        for cell in self.table.cells(title):
            try:
                readings.append(read(cell, title or "") if cell else None)
            except RowError as error:
                readings.append(error.with_traceback(None))
        return readings

    @cached_property
    def firsts(self) -> dict[str, float]:
        """Each video's earliest start. By the clock, 23:50 is earlier than 00:10."""
        firsts: dict[str, float] = {}
        by_clock = self.mapping.unit == "time-of-day"
        for video, start in zip(self.videos, self.starts, strict=True):
            if isinstance(start, int | float):
                ahead = firsts.setdefault(video, start) - start
                if ahead % _DAY_S < _DAY_S / 2 if by_clock else ahead > 0:
                    firsts[video] = start
        return firsts

    @cached_property
    def rate(self) -> float | None:
        """From a column of its own, or from rows that give both time and frame, if all agree."""
        if column := self.proposal.extras.get("fps"):
            with suppress(ValueError):
                [rate] = {float(cell.replace(",", ".")) for cell in set(self.table.cells(column))}
                return rate if 0 < rate <= FASTEST_FPS else None
            return None
        titles = {
            (each.role, each.unit or "seconds"): title
            for title in self.table.titles
            if (each := position_titled(title))
        }
        for role in ("end", "start", "moment"):
            if (time := titles.get((role, "seconds"))) and (frame := titles.get((role, "frames"))):
                pairs = [*zip(self.read(time, "seconds"), self.read(frame, "frames"), strict=True)]
                known = [both for pair in pairs if len(both := numbers(pair)) == 2]
                return _steady_rate(known) if known and len(known) == len(pairs) else None
        return None

    def placed(self) -> Iterator[Placed]:
        """A row that cannot be placed joins the table's problems instead."""
        table, mapping = self.table, self.proposal.mapping
        kinds = table.cells(self.proposal.extras.get("track_kind"))
        last_row = (table.cells(x)[-1:] for x in (mapping.video, *(mapping.labels or [])))
        totals = len(kinds) - 1 if ["total"] in ([*map(letters, x)] for x in last_row) else None
        rows = zip(table.lines, self.videos, self.starts, self.ends, self._origins(), strict=True)
        for row, (line, video, start, end, origin) in enumerate(rows):
            try:
                if row == totals:
                    raise RowError("a row of totals is no label.")
                if start is None and letters(kinds[row]) == "wholevideo":
                    start = origin
                first = last = self._from(origin, start, self.start)
                if isinstance(end, RowError):
                    raise end
                if end is not None and mapping.duration:
                    last = round(first + end, 6)
                elif end is not None:
                    last = self._from(origin, end, mapping.end or "") + bool(mapping.end_included)
                if last < first:
                    raise RowError(backwards(first, last, self.unit))
                if not video:
                    raise RowError(f"{mapping.video} is empty.")
                yield Placed(row, line, video, first, None if end is None else last)
            except RowError as error:
                self.refuse(line, video, error)

    def refuse(self, line: int, video: str, error: RowError) -> None:
        named = video if self.mapping.video else None
        self.table.problems.append(Problem(line, str(error), video=named or None))

    def _from(self, origin: Reading, reading: Reading, title: str) -> float:
        if reading is None or origin is None:
            raise RowError(f"{title if reading is None else self.mapping.starts_at} is empty.")
        if isinstance(reading, RowError):
            raise reading
        if isinstance(origin, RowError):
            raise origin
        position = reading - origin
        if self.mapping.unit == "time-of-day":
            # An operation may pass midnight, but does not last most of a day.
            position = (position + _DAY_S / 4) % _DAY_S - _DAY_S / 4
        if position < 0:
            raise RowError(f"{title} is before the video's first frame.")
        return position if self.unit == "frames" else within_limit(position, title)

    def _origins(self) -> list[Reading]:
        """What the table would give for the first frame of each row's video."""
        mapping = self.proposal.mapping
        if self.unit == "frames" or not mapping.starts_at:
            return [(self.unit == "frames" and mapping.count_from) or 0] * len(self.videos)
        if column := self.table.find(mapping.starts_at) if mapping.starts_at[0].isalpha() else None:
            return self.read(column)
        if mapping.starts_at == "first":
            return [self.firsts.get(video, 0) for video in self.videos]
        try:
            origin = self._reader(None, mapping.unit)(mapping.starts_at, "the video's start")
        except RowError as error:
            raise InputError(f"{self.table.name}: {error}") from error
        return [origin] * len(self.videos)

    def _reader(self, title: str | None, unit: TimeUnit | None) -> Callable[[str, str], float]:
        match unit:
            case "frames":
                return read_frame
            case "file-names":
                return lambda cell, title: read_frame(
                    (read_picture_name(cell) or ("", cell))[1], title
                )
            case "timecode":
                return lambda cell, title: read_timecode(
                    cell, title, self.mapping.fps or self.rate or 1
                )
            case "time-of-day":
                return read_time_of_day
        columns = {title, self.start, self.mapping.end or self.mapping.duration} if title else set()
        thousands = self.mapping.thousands
        times = Times(
            (cell for column in columns for cell in self.table.cells(column)),
            _SECONDS_IN.get(unit or "", 1),
            self.mapping.clock,
            thousands=thousands,
        )
        return times.seconds


def numbers(readings: Iterable[Reading]) -> list[float]:
    return [each for each in readings if isinstance(each, int | float)]


def _steady_rate(pairs: list[list[float]]) -> float | None:
    seconds, frame = max(pairs)
    if not (seconds and frame):
        return None
    # Times are rounded, so the roundest rate that fits them all is the true one.
    for rate in (round(frame / seconds, digits) for digits in range(7)):
        if rate and all(abs(time * rate - count) < min(0.5, rate * 0.006) for time, count in pairs):
            return rate
    return None
