"""Excel workbooks, as rows of text. openpyxl is slow to import, so it is loaded on use."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import time, timedelta
from itertools import compress, islice
from operator import itemgetter
from typing import Any

from endoloop.formats.archives import is_zip, names_in, pack, unpack
from endoloop.formats.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROWS,
    require_count,
    require_short,
)
from endoloop.formats.tables.cells import write_seconds
from endoloop.formats.xml_files import legal_in_xml
from endoloop.kit.errors import InputError

Cell = str | int | float | None

_EXCELS_ROWS = 2**20
_NO_CELLS: list[str] = []
"""Shared by all rows that a sheet leaves out, and never changed."""


class HoursMinutes(str):
    """A cell in the format h:mm, which Excel also gives to a 12:30 that was meant as minutes."""

    __slots__ = ()


class Uncomputed(str):
    """A formula whose value the workbook does not hold."""

    __slots__ = ("place",)
    place: str


def is_workbook(data: bytes, name: str) -> bool:
    return is_zip(data) and "xl/workbook.xml" in names_in(data, name)


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[list[str]]]]:
    """Each visible sheet's title and rows. A formula gives the value that was last computed."""
    # openpyxl would inflate whatever a part holds, whatever size the zip declares for it.
    parts = unpack(data, name, lambda part: part.endswith((".xml", ".rels")), MAX_FILE_BYTES)
    bounded = dict(parts)
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(bounded, name))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a broken file.
        raise InputError(f"{name}: the workbook is damaged. Save it again from Excel.") from error


def write_workbook(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    listed = list(islice(rows, _EXCELS_ROWS + 1))
    require_count(len(listed), _EXCELS_ROWS, "rows", "The workbook would have")
    workbook = Workbook(write_only=True)  # Else it keeps an object for each cell.
    sheet = workbook.create_sheet("Labels")
    sheet.freeze_panes = "A2"
    for column in range(max(map(len, listed), default=0)):
        longest = max(len(str(row[column])) for row in listed if column < len(row))
        width = sheet.column_dimensions[get_column_letter(column + 1)]
        width.width = max(width.width, min(longest + 2, 60))

    def text(value: str) -> object:
        cell = WriteOnlyCell(sheet, legal_in_xml(value))
        # The type keeps "=1+1" text on opening, and the format keeps it so on editing.
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in listed:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def _sheets(parts: dict[str, bytes], name: str) -> Iterator[tuple[str, list[list[str]]]]:
    from openpyxl import load_workbook

    data = io.BytesIO(pack(parts.items(), zipfile.ZIP_STORED))
    # A script that writes formulas gives them no value, or 0, and leaves the rest to Excel.
    is_pending = b'fullCalcOnLoad="1"' in parts["xl/workbook.xml"]
    formulas, rows_passed, cells_passed, what = None, 0, 0, f"{name}:"
    for sheet in load_workbook(data, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        xml = parts[sheet._worksheet_path]  # type: ignore[attr-defined]
        require_short(sheet.title, f"{name}: the sheet")
        rows: list[list[str]] = []
        valueless = set()
        for line, whole_row in _rows(sheet):
            cells_passed += len(whole_row)
            require_count(cells_passed, MAX_CELLS, "cells", what)
            row = whole_row[:MAX_COLUMNS]
            rows += [_NO_CELLS] * (line - 1 - len(rows))
            rows.append(["" if c.value is None else _text(c.value, c.number_format) for c in row])
            valueless |= {
                (line, column)
                for column, cell in enumerate(row, 1)
                if cell.data_type == "n" and not cell.value and (is_pending or cell.value is None)
                if hasattr(cell, "coordinate")
            }
        rows_passed += len(rows)
        require_count(rows_passed, MAX_ROWS, "rows", what)
        if valueless and re.search(rb"<(\w+:)?f[ >/]", xml):
            formulas = formulas or load_workbook(data, read_only=True)
            for cell in (x for _, row in _rows(formulas[sheet.title]) for x in row[:MAX_COLUMNS]):
                if cell.data_type == "f" and (cell.row, cell.column) in valueless:
                    rows[cell.row - 1][cell.column - 1] = text = Uncomputed(cell.value)
                    text.place = cell.coordinate
        _fill_merged(rows, xml)
        last = 0
        for line, cells in compress(enumerate(rows, 1), rows):
            while cells and not cells[-1]:
                cells.pop()
            last = line if cells else last
        yield sheet.title, rows[:last]


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    """Those that have cells, with their numbers. One stray cell can lie a million rows down."""
    sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    return filter(itemgetter(1), enumerate(islice(sheet.iter_rows(), _EXCELS_ROWS), 1))


def _fill_merged(rows: list[list[str]], xml: bytes) -> None:
    """A cell that is merged down over rows belongs to each. Read-only openpyxl lists none."""
    from openpyxl.utils.cell import coordinate_to_tuple

    for first, last in re.findall(rb'mergeCell ref="(\w+):[A-Z]+(\d+)"', xml):
        line, column = coordinate_to_tuple(first.decode())
        if line > len(rows) or column > len(rows[line - 1]) or not rows[line - 1][column - 1]:
            continue
        for cells in (rows[at] for at in range(line, min(int(last), len(rows)))):
            if not any(cells) or any(cells[column - 1 : column]):
                break
            cells.extend([""] * (column - len(cells)))
            cells[column - 1] = rows[line - 1][column - 1]


def _text(value: object, number_format: str) -> str:
    if isinstance(value, time):
        value = timedelta(
            hours=value.hour,
            minutes=value.minute,
            seconds=value.second,
            microseconds=value.microsecond,
        )
    if isinstance(value, timedelta):
        return _clock(value.total_seconds(), number_format)
    if isinstance(value, int | float) and re.fullmatch("0{2,}", number_format):
        return f"{value:0{len(number_format)}.0f}"
    if isinstance(value, float):
        return write_seconds(value)
    return str(value).strip()


def _clock(seconds: float, number_format: str) -> str:
    minutes, seconds = divmod(round(seconds, 3), 60)
    hours, minutes = divmod(int(minutes), 60)
    if not seconds and re.fullmatch(r"(\[\$[^]]*\])?\[?h+\]?\\?:mm(;@)?", number_format.lower()):
        return HoursMinutes(f"{hours}:{minutes:02}")
    return f"{hours}:{minutes:02}:{seconds:06.3f}".removesuffix(".000")
