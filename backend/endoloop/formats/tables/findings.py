"""Capsule findings as a table: a row for each, or for each of their frames."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from endoloop.formats.limits import MAX_LABELS, few, require_count
from endoloop.formats.problems import Problem, RowError, refuse
from endoloop.formats.spelling import letters, storable, tidy
from endoloop.formats.tables.doubts import settled
from endoloop.formats.tables.mapping import Mapping
from endoloop.formats.tables.positions import Placed, Positions
from endoloop.formats.tables.presence import read_presence
from endoloop.formats.tables.proposal import propose_one
from endoloop.formats.tables.workbooks import Cell
from endoloop.formats.videos import Video
from endoloop.kit.errors import InputError

COLUMNS = ("study", "start_frame", "end_frame", "finding")


@dataclass(frozen=True)
class Finding:
    """Frames count from 0, and `end_frame` is the first one after the finding."""

    study: str
    start_frame: int
    end_frame: int
    finding: str
    line: int
    category: str | None = None  # Kvasir-Capsule's: Anatomy or Luminal
    source: str | None = None

    def check_within(self, frames: int, name: str) -> None:
        """`frames` is the length of the study, and `name` what messages call the table."""
        if self.end_frame > frames:
            raise InputError(
                f"{name}, line {self.line}: end_frame is {self.end_frame}, but {self.study} has "
                f"{frames} frames. Frames count from 0, whatever their files are called."
            )


@dataclass(frozen=True)
class FindingsFile:
    name: str
    format: str
    findings: Sequence[Finding]
    problems: Sequence[Problem] = ()
    numbering: Literal["from_zero", "source"] = "from_zero"
    """Whether frames are counted from 0, or go by the numbers in their files' names."""
    notes: Sequence[str] = ()


def read_findings(data: bytes, name: str) -> list[Finding]:
    """All the rows, counted from 0, or an InputError. `name` is what messages call the file."""
    positions = settled(propose_one(data, name, Mapping(holds="findings")))
    file = read_findings_table(positions)
    if positions.mapping.holds != "findings" or file.numbering == "source":
        raise InputError(f"{name}: expected the columns {', '.join(COLUMNS)}.")
    refuse(file.problems, name)
    return list(file.findings)


def read_findings_table(positions: Positions) -> FindingsFile:
    table, mapping, layout = positions.table, positions.mapping, positions.proposal.layout
    rows = list(positions.placed())
    rate = None if positions.unit == "frames" else mapping.fps or positions.rate

    def frame(position: float) -> int:
        return math.floor(position * rate + 0.5) if rate else int(position)

    sources, categories = (
        table.cells(positions.proposal.extras.get(x)) for x in ("source", "category")
    )
    findings = []
    for title in [*(mapping.labels or []), *(mapping.tools or [])]:
        names = table.names(title)
        ranges = [
            (x, frame(x.start), frame(x.end or x.start)) for x in _named(positions, rows, title)
        ]
        for row, start, end in ranges if positions.has_ends else _runs(ranges, names):
            said = (
                tidy(names[row.row]),
                row.line,
                categories[row.row] or None,
                sources[row.row] or None,
            )
            findings.append(Finding(storable(row.video), start, max(end, start + 1), *said))
        require_count(len(findings), MAX_LABELS, "labels", f"{table.name}:")
    for x in few(read_presence(positions, rows), table.name):
        if x.is_present:
            start, end = frame(x.start), frame(x.end or x.start)
            findings.append(
                Finding(
                    storable(x.video), start, max(end, start + 1), x.phase, x.line, None, x.source
                )
            )
    if not positions.has_ends:
        findings.sort(key=lambda finding: (finding.study, finding.start_frame))
    is_own = layout.numbering == "source" or mapping.unit == "file-names"
    numbering: Literal["from_zero", "source"] = (
        "source" if is_own and mapping.count_from is None else "from_zero"
    )
    return FindingsFile(
        table.name, layout.format or "findings", findings, table.problems, numbering, table.notes
    )


def finding_rows(studies: Sequence[Video]) -> Iterator[Sequence[Cell]]:
    yield (*COLUMNS, "start_s", "end_s", "first_number", "last_number", "source", "rater")
    for study in studies:
        for span in study.spans:
            times = study.real_times(span)
            ends = [span.start, span.end - 1]
            numbers = [None, None] if study.numbers is None else study.numbers[ends].tolist()
            where = study.name, span.start, span.end
            yield *where, span.name, *times, *numbers, span.source, span.rater


def _named(positions: Positions, rows: Iterable[Placed], title: str) -> Iterator[Placed]:
    """The rows that have a finding in that column."""
    mapping, names = positions.mapping, positions.table.names(title)
    is_required = [title] == mapping.labels and (
        positions.has_ends or positions.proposal.layout.format
    )
    for row in rows:
        if is_required and not names[row.row]:
            cause = f"{title} is empty."
        elif not names[row.row] or names[row.row] in (mapping.no_label or []):
            continue
        elif positions.has_ends and row.end is None:
            cause = f"{mapping.end or mapping.duration} is empty."
        elif row.end == row.start and positions.unit == "frames":
            cause = (
                f"{mapping.end or 'its end'} {row.end} is not after {mapping.start} {row.start}. "
                f"The end is left out, so frame {row.start} alone is {row.start},{row.start + 1}."
            )
        else:
            yield row
            continue
        positions.refuse(row.line, row.video, RowError(cause))


def _runs(
    frames: Iterable[tuple[Placed, int, int]], names: Sequence[str]
) -> Iterator[tuple[Placed, int, int]]:
    """Consecutive frames of one class become one finding, which keeps its first frame's row."""
    kinds: dict[tuple[str, str], dict[int, Placed]] = {}
    for row, frame, _ in frames:
        kinds.setdefault((row.video, letters(names[row.row])), {}).setdefault(frame, row)
    for _, own in sorted(kinds.items()):
        starts = sorted(frame for frame in own if frame - 1 not in own)
        ends = sorted(frame + 1 for frame in own if frame + 1 not in own)
        yield from ((own[start], start, end) for start, end in zip(starts, ends, strict=True))
