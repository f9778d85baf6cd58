"""Any table as titles and rows, however a person or a spreadsheet saved it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from endoloop.formats.limits import LONGEST_NAME, MAX_CELLS, MAX_COLUMNS, require_count, shortened
from endoloop.formats.problems import Problem
from endoloop.formats.spelling import letters, video_called
from endoloop.formats.tables.cells import MISSING, accountants_negative, shape_of, whole_number
from endoloop.formats.tables.columns import position_titled
from endoloop.formats.tables.delimited import read_lines, require_legible, split_line, split_rows
from endoloop.formats.tables.workbooks import Uncomputed, is_workbook, read_sheets
from endoloop.kit.errors import InputError

IsHeader = Callable[[Sequence[str]], bool]

_HEADER_WITHIN = 100
_MOST_LISTED = 30


@dataclass
class Table:
    name: str  # in messages
    video: str  # for rows that name none
    separator: str | None  # None in a workbook
    titles: list[str]
    """No two are the same. A column without one is called `column 3`."""
    is_titled: bool
    lines: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def cells(self, title: str | None) -> list[str]:
        """Those of no column are all empty."""
        if not title:
            return [""] * len(self.rows)
        at = self.titles.index(title)
        return [row[at] for row in self.rows]

    def names(self, title: str | None) -> list[str]:
        """The cells. In a column of whole numbers, a spreadsheet's 41.0 is 41."""
        cells = self.cells(title)
        plain = {x: whole for x in set(cells) if (whole := whole_number(x)) is not None}
        others = set(cells) - plain.keys() - MISSING - {""}
        return [plain.get(x, x) for x in cells] if all(map(accountants_negative, others)) else cells

    def find(self, wanted: str) -> str | None:
        """The title of the column that goes by that name or number."""
        alike = (title for title in self.titles if letters(title) == letters(wanted))
        numbered = (title for at, title in enumerate(self.titles, 1) if str(at) == wanted)
        return wanted if wanted in self.titles else next(alike, None) or next(numbered, None)

    def shape(self, title: str) -> str:
        """That of most of the column's first cells."""
        at = self.titles.index(title)
        shapes = Counter(shape_of(row[at]) for row in self.rows[:_HEADER_WITHIN] if row[at])
        if shapes["d"] or shapes["c"]:
            shapes["d" if shapes["d"] > shapes["c"] else "c"] += shapes.pop("i", 0)
        return max(+shapes, key=shapes.__getitem__, default="e")

    def require_computed(self, titles: Iterable[str]) -> None:
        places = sorted(map(self.titles.index, titles))
        cells = (row[at] for row in self.rows for at in places) if self.separator is None else ()
        if formulas := [cell.place for cell in cells if isinstance(cell, Uncomputed)]:
            more = f", as are {len(formulas) - 1} more" if len(formulas) > 1 else ""
            raise InputError(
                f"{self.name}: {formulas[0]} is a formula that was never computed{more}. "
                "Open the workbook in a spreadsheet and save it again."
            )

    def fill(self, rows: Iterable[tuple[int, list[str]]], header: list[str]) -> None:
        width, what = len(self.titles), f"{self.name}:"
        for line, cells in rows:
            is_remark = bool(cells) and cells[0].startswith("#") and not any(cells[1:])
            if not any(cells) or is_remark or cells == header:
                continue
            # Typed by hand, a file has spaces for some tabs.
            if width == 2 and (self.separator == " " or len(cells) == 1):
                cells = " ".join(cells).split(maxsplit=1)
            if self.separator and any(cells[max(width, len(header)) :]):
                message = f"more cells than columns. Quote any that holds {self.separator!r}."
                self.problems.append(Problem(line, message))
                continue
            self.lines.append(line)
            self.rows.append(cells + [""] * (width - len(cells)))
            require_count(len(self.rows) * width, MAX_CELLS, "cells", what)


def listed(titles: Sequence[str]) -> str:
    shown = ", ".join(repr(title[:40]) for title in titles[:_MOST_LISTED])
    return shown + (" and more" if len(titles) > _MOST_LISTED else "")


def read_tables(data: bytes, name: str, is_header: IsHeader) -> list[Table]:
    """A text's table, or that of each sheet. Where no row `is_header`, the cells' shapes tell."""
    find = _sheet_tables if is_workbook(data, name) else _text_tables
    if not (tables := find(data, name, is_header)):
        raise InputError(f"{name}: it holds no table with a column of times and one of labels.")
    return tables


def _text_tables(data: bytes, name: str, is_header: IsHeader) -> list[Table]:
    lines = read_lines(data, name)
    if not (found := _text_header(lines[:_HEADER_WITHIN], is_header)):
        return []
    require_legible(data, name)
    separator, above, header = found
    table = _table(name, video_called(name), separator, header)
    table.fill(split_rows(lines, above + 1, separator, name), header)
    return [table]


def _text_header(lines: list[str], is_header: IsHeader) -> tuple[str, int, list[str]] | None:
    """The separator, how many lines precede the rows, and the titles."""

    def split(line: str, separator: str) -> list[str]:
        return split_line(line.strip() if separator == " " else line, separator)

    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            if separator in line and is_header(header := split(line, separator)):
                return separator, number, header
    splits = {separator: [split(line, separator) for line in lines] for separator in "\t;|, "}
    filled = sum(bool(line.strip()) for line in lines)
    # Spaces come last, as labels and headings have them too.
    for separator, rows in splits.items():
        if 2 * sum(len(row) > 1 for row in rows) > filled and (found := _by_shape(rows)):
            return separator, *found
    return None


def _by_shape(rows: list[list[str]]) -> tuple[int, list[str]] | None:
    """How many rows precede those with a time or a number, and the titles: empty, if none."""
    wide = [(at, row) for at, row in enumerate(rows) if sum(map(bool, row)) > 1]
    if not wide:
        return None
    timed = [at for at, row in wide if set(map(shape_of, row)) - {"t", "e"}]
    titled = [
        (at, row)
        for at, row in wide
        if any(map(position_titled, row)) and (at not in timed or position_titled(row[0]))
    ]
    untimed = [(at, row) for at, row in wide if not timed or at < timed[0]]
    if titled or untimed:
        at, row = max(titled or untimed[::-1], key=lambda each: sum(map(bool, each[1])))
        return at + 1, row
    [(width, _)] = Counter(len(row) for _, row in wide).most_common(1)
    return timed[0], [""] * width


def _sheet_tables(data: bytes, name: str, is_header: IsHeader) -> list[Table]:
    sheets = {sheet: rows for sheet, rows in read_sheets(data, name) if any(rows)}
    headers = {}
    for sheet, rows in sheets.items():
        numbered = enumerate(rows[:_HEADER_WITHIN], 1)
        if found := next((each for each in numbered if is_header(each[1])), None):
            headers[sheet] = found
    if not headers:
        shaped = ((sheet, _by_shape(rows[:_HEADER_WITHIN])) for sheet, rows in sheets.items())
        headers = {sheet: found for sheet, found in shaped if found}
    tables = []
    for sheet, (above, header) in headers.items():
        names = (
            (f"{name}, sheet {sheet}", sheet) if len(headers) > 1 else (name, video_called(name))
        )
        rows = sheets[sheet][above:]
        unnamed = [""] * (max(map(len, rows), default=0) - len(header))
        tables.append(table := _table(*names, None, header + unnamed))
        table.fill(enumerate(rows, above + 1), header)
    if tables and (others := [sheet for sheet in sheets if sheet not in headers]):
        tables[0].notes.append(f"these sheets have no table of labels: {listed(others)}.")
    return tables


def _table(name: str, video: str, separator: str | None, header: list[str]) -> Table:
    titles: list[str] = []
    for number, title in enumerate((shortened(x, LONGEST_NAME) for x in header[:MAX_COLUMNS]), 1):
        is_taken = letters(title) in map(letters, titles)
        titles.append(f"{title} (column {number})" if title and is_taken else title)
    titles = [title or f"column {number}" for number, title in enumerate(titles, 1)]
    return Table(name, video, separator, titles, any(header))


def twins_of(title: str, titles: Sequence[str]) -> list[str]:
    """The columns to which the file gives the same title."""
    return [x for x in titles if letters(re.sub(r" \(column \d+\)$", "", x)) == letters(title)]
