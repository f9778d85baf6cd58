"""Any label file, in: its format is told from its content."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from endoloop.formats.archives import is_zip, names_in, unpack
from endoloop.formats.bounds import Totals, bounded, refusing_briefly
from endoloop.formats.cholec80.fast_path import read_plain_cholec80
from endoloop.formats.known import READERS, SUFFIXES
from endoloop.formats.labels import PhaseFile, checked
from endoloop.formats.limits import (
    LONGEST_NAME,
    LONGEST_PATH,
    MAX_FILE_BYTES,
    MAX_ZIP_UNPACKED_BYTES,
    require_short,
    require_size,
    shortened,
)
from endoloop.formats.tables.doubts import examined, settled
from endoloop.formats.tables.findings import FindingsFile, read_findings_table
from endoloop.formats.tables.mapping import UNMAPPED, Mapping, Survey
from endoloop.formats.tables.phases import read_phase_table
from endoloop.formats.tables.proposal import Proposal, propose
from endoloop.formats.tables.workbooks import is_workbook
from endoloop.kit.errors import InputError

LabelFile = PhaseFile | FindingsFile

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ROWS_SHOWN = 8


@refusing_briefly()
def read_label_file(data: bytes, name: str, mapping: Mapping = UNMAPPED) -> LabelFile:
    """Bad rows come back as problems. A file that cannot be read at all raises InputError."""
    require_few_rows([(name, data)])
    files, totals = [], Totals()
    for each in (each for part in parts_of(data, name) for each in _read(*part, mapping)):
        said = each.labels if isinstance(each, PhaseFile) else each.findings
        totals.add_labels(len(said) + sum(x.kind == "unreadable" for x in each.problems), each.name)
        files.append(bounded(each))
    file = replace(files[0], name=name) if len(files) == 1 else _combined(files, name)
    return replace(file, fps=mapping.fps or file.fps) if isinstance(file, PhaseFile) else file


def require_few_rows(files: Iterable[tuple[str, bytes]]) -> None:
    totals = Totals()
    for name, data in files:
        for part in parts_of(data, name):
            totals.add_rows(*part)


@refusing_briefly()
def survey_tables(data: bytes, name: str, mapping: Mapping = UNMAPPED) -> list[Survey]:
    """Of each table in the file, the workbook or the zip. Other formats have none."""
    surveys: list[Survey] = []
    for content, place in parts_of(data, name):
        if not read_known(content, place):
            # Its first rows stand for the rest, and a dataset has millions.
            is_plain = read_plain(content, place, mapping)
            seen = b"\n".join(content.split(b"\n", _ROWS_SHOWN + 1)[:-1]) if is_plain else content
            surveys += map(_survey, propose(seen, place, mapping))
    return surveys


def _survey(proposal: Proposal) -> Survey:
    table = proposal.table
    shown = (row[: len(table.titles)] for row in table.rows[:_ROWS_SHOWN])
    rows = [[shortened(cell, LONGEST_NAME) for cell in row] for row in shown]
    examined(proposal)
    title = proposal.layout.title
    questions = [replace(each, text=shortened(each.text)) for each in proposal.questions]
    return Survey(table.name, title, table.titles, rows, proposal.mapping, questions)


def read_known(data: bytes, name: str) -> LabelFile | None:
    return next(filter(None, (read(data, name) for read in READERS)), None)


def read_plain(data: bytes, name: str, mapping: Mapping) -> PhaseFile | None:
    return read_plain_cholec80(data, name) if mapping.said.keys() <= {"fps", "holds"} else None


def _read(data: bytes, name: str, mapping: Mapping) -> Iterator[LabelFile]:
    if file := read_known(data, name) or read_plain(data, name, mapping):
        yield file
        return
    for positions in map(settled, propose(data, name, mapping)):
        holds_findings = positions.mapping.holds == "findings"
        yield read_findings_table(positions) if holds_findings else read_phase_table(positions)


def parts_of(data: bytes, name: str) -> Iterator[tuple[bytes, str]]:
    """The file, or the label files in it if it is a zip."""
    require_short(name, "The file's name", LONGEST_PATH)
    require_size(len(data), MAX_FILE_BYTES, f"{name}: it has")
    if not data or data.isspace():
        raise InputError(f"{name}: the file is empty.")
    if data.startswith(_OLD_EXCEL) or (is_zip(data) and "content.xml" in names_in(data, name)):
        raise InputError(f"{name}: save this spreadsheet as .xlsx or .csv, without a password.")
    if not is_zip(data) or is_workbook(data, name):
        yield data, name
        return
    for inner, content in unpack(data, name, may_hold_labels, MAX_ZIP_UNPACKED_BYTES):
        if is_zip(content):
            raise InputError(f"{name}: {inner} is another zip. Unzip it.")
        # CVAT calls every export the same, so the zip's name says more.
        yield content, name if inner == "annotations.xml" else f"{name}/{inner}"


def may_hold_labels(inner: str) -> bool:
    path = PurePosixPath(inner)
    is_clutter = any(part.startswith((".", "__MACOSX")) for part in path.parts[-2:])
    is_readme = path.name.casefold() in {"readme.txt", "license.txt", "licence.txt"}
    return path.suffix.lower() in SUFFIXES and not is_clutter and not is_readme


def _combined(files: list[LabelFile], name: str) -> LabelFile:
    """The files of a zip, or the sheets of a workbook, as one."""
    if not files:
        raise InputError(f"{name}: the zip holds no label file.")
    first = files[0]
    for other in files:
        if _reckoning(other) != _reckoning(first):
            raise InputError(f"{first.name} and {other.name} differ in kind. Take them one by one.")
    problems = [
        replace(
            problem, message=f"in {file.name.removeprefix(name).lstrip('/, ')}, {problem.message}"
        )
        for file in files
        for problem in file.problems
        if problem.kind != "overlap"
    ]
    notes = [*dict.fromkeys(note for file in files for note in file.notes)]
    if isinstance(first, FindingsFile):
        findings = [x for file in files if isinstance(file, FindingsFile) for x in file.findings]
        return replace(first, name=name, findings=findings, problems=problems, notes=notes)
    phases = [file for file in files if isinstance(file, PhaseFile)]
    labels = [label for file in phases for label in file.labels]
    frames = {video: count for file in phases for video, count in file.frames.items()}
    fps = first.fps if all(file.fps == first.fps for file in phases) else None
    return checked(PhaseFile(name, first.format, first.unit, labels, problems, fps, frames, notes))


def _reckoning(file: LabelFile) -> object:
    if isinstance(file, FindingsFile):
        return file.numbering
    return file.unit, file.fps if file.unit == "frames" else None
