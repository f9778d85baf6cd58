"""Phase files and findings files, in the one shape that an import works on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.formats.labels import Label, PhaseFile, Unit
from endoloop.formats.problems import Problem
from endoloop.formats.reader import read_label_file
from endoloop.kit.errors import InputError

INFERRED_MARK = "-inferred"
"""Cholec80's two columns have no room for a source, so the file's name carries the warning."""


@dataclass(frozen=True)
class ImportFile:
    name: str
    format: str
    unit: Unit | Literal["own_frames", "source_numbers"]
    labels: Sequence[Label]
    unreadable: Sequence[Problem]
    fps: float | None = None
    frames: Mapping[str, int] = field(default_factory=dict)
    row_word: str = "line"

    def place(self, line: int) -> str:
        return f"{self.name}, {self.row_word} {line}"

    @property
    def lacks_rate(self) -> bool:
        return self.unit == "frames" and self.fps is None


class Entry(NamedTuple):
    file: ImportFile
    label: Label

    @property
    def place(self) -> str:
        return self.file.place(self.label.line)


def read_files(project: ProjectRow, files: Iterable[tuple[str, bytes]]) -> list[ImportFile]:
    return [_read(project, name, data) for name, data in files]


def _read(project: ProjectRow, name: str, data: bytes) -> ImportFile:
    file = read_label_file(data, name)
    held = "phases" if isinstance(file, PhaseFile) else "findings"
    if held != kind_of(project).holds:
        raise InputError(f"{name}: it holds {held}, which a {project.kind} project does not take.")
    # Overlaps are found later: they depend on how names are mapped, and on the other files.
    unreadable = [problem for problem in file.problems if problem.kind == "unreadable"]
    if isinstance(file, PhaseFile):
        labels = [_unmarked(label) for label in file.labels]
        return ImportFile(
            name,
            file.format,
            file.unit,
            labels,
            unreadable,
            file.fps,
            file.frames,
            file.row_word,
        )
    labels = [
        Label(each.study, each.start_frame, each.end_frame, each.finding, each.line, each.source)
        for each in file.findings
    ]
    by_source = file.numbering == "source"
    return ImportFile(
        name, file.format, "source_numbers" if by_source else "own_frames", labels, unreadable
    )


def _unmarked(label: Label) -> Label:
    if label.source or not label.video.endswith(INFERRED_MARK):
        return label
    return replace(label, video=label.video.removesuffix(INFERRED_MARK), source="inferred")
