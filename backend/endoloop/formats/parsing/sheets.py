"""The rows of a tool's export, as text or a workbook, where no mapping can read them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from endoloop.formats.archives import unpack
from endoloop.formats.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_LABELS, require_count
from endoloop.formats.parsing.segments import read_number
from endoloop.formats.spelling import letters, tidy
from endoloop.formats.tables.cells import Times
from endoloop.formats.tables.delimited import read_lines, split_line, split_rows
from endoloop.formats.tables.workbooks import is_workbook, read_sheets

_HEADING_LINES = 200
_HEADING_BYTES = 2**18

Cells = dict[str, str]
"""A row, by the `letters` of its titles."""


@dataclass(frozen=True)
class Sheet:
    heading: list[str]
    """The lines above the titles."""
    separator: str
    titles: dict[str, str]
    """By their `letters`."""
    rows: list[tuple[int, Cells]]
    """With their lines."""

    def stated(self, title: str) -> list[str]:
        """What follows that title in the heading."""
        rows = (split_line(line, self.separator) for line in self.heading)
        return [row[1] for row in rows if len(row) > 1 and letters(row[0]) == letters(title)]

    def seconds_reader(self, *columns: str) -> Callable[[str, str], float]:
        """Tools write a decimal point, so 5.200 is in doubt only once a spreadsheet has been by."""
        cells = [row.get(column, "") for _, row in self.rows for column in columns]
        return Times(cells).read if any(re.search("[,:'’ ]", x) for x in cells) else read_number


def sheets_with(data: bytes, name: str, word: bytes, titles: Collection[str]) -> list[Sheet]:
    """Those with all the titles. A file without the `word` near its start is not even parsed."""
    if is_workbook(data, name):
        parts = unpack(data, name, lambda part: part.endswith(".xml"), MAX_FILE_BYTES)
        is_likely = any(_has(content, word) for _, content in parts)
        return list(_in_workbook(data, name, {*titles})) if is_likely else []
    lines = read_lines(data, name) if _has(data, word) else []
    for number, line in enumerate(lines[:_HEADING_LINES]):
        for separator in "\t;,|":
            if {*titles} <= {*map(letters, header := split_line(line, separator))}:
                rows = split_rows(lines, number + 2, separator, name)
                return [_sheet(name, lines[:number], separator, header, rows)]
    return []


def _has(data: bytes, word: bytes) -> bool:
    return word in data[:_HEADING_BYTES].replace(b"\0", b"").lower()


def _in_workbook(data: bytes, name: str, titles: set[str]) -> Iterator[Sheet]:
    for _, rows in read_sheets(data, name):
        for number, header in enumerate(rows[:_HEADING_LINES], 1):
            if titles <= {*map(letters, header)}:
                heading = ["\t".join(row) for row in rows[: number - 1]]
                yield _sheet(name, heading, "\t", header, enumerate(rows[number:], number + 1))
                break


def _sheet(
    name: str,
    heading: list[str],
    separator: str,
    header: list[str],
    rows: Iterable[tuple[int, list[str]]],
) -> Sheet:
    keys = [*map(letters, header)]
    cells: list[tuple[int, Cells]] = []
    for line, row in rows:
        if any(row) and row != header and not (row[0].startswith("#") and not any(row[1:])):
            said = dict(zip(keys, map(tidy, row), strict=False))
            cells.append((line, dict.fromkeys(keys, "") | said))
            require_count(len(cells), MAX_LABELS, "labels", f"{name}:")
            require_count(len(cells) * len(keys), MAX_CELLS, "cells", f"{name}:")
    return Sheet(heading, separator, dict(zip(keys, header, strict=True)), cells)
