"""CSV and TSV text, in and out, in which no cell is ever a formula."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from endoloop.formats.limits import MAX_CELLS, MAX_LINE_BYTES, MAX_ROWS, require_count, require_size
from endoloop.formats.tables.cells import write_seconds
from endoloop.formats.tables.workbooks import Cell
from endoloop.kit.errors import InputError

# An apostrophe keeps a cell text in a spreadsheet. Text that has one already gets another,
# so that reading can always take one off.
_LIKE_A_FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
# Without a byte-order mark, UTF-16 shows in the zeros beside its first letters.
_UTF_16 = {"utf-16le": re.compile(rb"([^\0]\0){4}"), "utf-16be": re.compile(rb"(\0[^\0]){4}")}
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{5}|[\x81\x8d\x8f\x90\x9d]")


def read_lines(data: bytes, name: str) -> list[str]:
    """Of UTF-8, or of the UTF-16 and Windows-1252 that Excel saves."""
    from bs4.dammit import UnicodeDammit  # Slow to import.

    _require_short_lines(data, name)
    unmarked = [name for name, opening in _UTF_16.items() if opening.match(data)]
    text = (
        UnicodeDammit(data, user_encodings=[*unmarked, "utf-8", "windows-1252"]).unicode_markup
        or ""
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_count(text.count("\n"), MAX_ROWS, "rows", f"{name}:")
    return re.findall(r".*\n|.+", text)


def _require_short_lines(data: bytes, name: str) -> None:
    start = 0
    while (end := start + MAX_LINE_BYTES + 1) <= len(data):
        if not (following := max(data.rfind(mark, start, end) for mark in b"\n\r") + 1):
            line = 1 + max(data.count(mark, 0, start) for mark in b"\n\r")
            require_size(end - start, MAX_LINE_BYTES, f"{name}, line {line}: it has")
        start = following


def require_legible(data: bytes, name: str) -> None:
    """Other scripts' code pages cannot be told apart, but no Western word is all accents."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        if b"\0" not in data and _NOT_WESTERN.search(data):
            message = f"{name}: it is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
            raise InputError(message) from error


def split_line(line: str, separator: str) -> list[str]:
    return next(split_rows([line[: csv.field_size_limit()]], 1, separator, ""))[1]


def split_rows(
    lines: Sequence[str], first_line: int, separator: str, name: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells, from line number `first_line` on."""
    # Not row by row, since quotes can join any number of lines into one.
    require_count(sum(line.count(separator) for line in lines), MAX_CELLS, "cells", f"{name}:")
    rows = csv.reader(lines[first_line - 1 :], delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for row in rows:
            next_line = first_line + rows.line_num
            if next_line > line + 1 and _hides_rows(row, lines[line : next_line - 1], separator):
                raise csv.Error("a quotation mark is never closed, and hides the rows below")
            cells = [*map(sys.intern, map(str.strip, row))]  # Most repeat the row above.
            yield line, [*map(_unguarded, cells)] if "'" in "".join(cells) else cells
            line = next_line
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: {error}.") from error


def write_delimited(rows: Iterable[Sequence[Cell]], separator: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode()


def _hides_rows(row: list[str], later_lines: Sequence[str], separator: str) -> bool:
    """A cell may run over several lines, but not over what looks like another row."""
    is_unclosed = '"' not in "".join(later_lines)
    parts = (part for cell in row for part in cell.split("\n")[1:])
    return is_unclosed or any(part.count(separator) >= max(len(row) - 1, 2) for part in parts)


def _guarded(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return write_seconds(cell)
    if isinstance(cell, str):
        return f"'{cell}" if _LIKE_A_FORMULA.match(cell) else cell
    return cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell) else cell
