"""The limits that hold for every format: on names, and on all of an import's files together."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from endoloop.formats.labels import Label, PhaseFile
from endoloop.formats.limits import (
    LONGEST_NAME,
    MAX_LABELS,
    MAX_ROWS_IN_ALL,
    require_count,
    require_short,
    shortened,
)
from endoloop.formats.tables.findings import Finding, FindingsFile
from endoloop.kit.errors import InputError

_MOST_LINES_SAID = 20


class Totals:
    """Of the files so far. Small files add up, and a zip may hold thousands."""

    def __init__(self) -> None:
        self._rows = self._labels = 0

    def add_rows(self, data: bytes, name: str) -> None:
        """It takes no parsing, so count all files before reading any."""
        if name.lower().endswith((".csv", ".tsv", ".txt")):
            self._rows += data.count(b"\n") or data.count(b"\r")
            require_count(self._rows, MAX_ROWS_IN_ALL, "rows", f"{name}: with it, the files have")

    def add_labels(self, count: int, name: str) -> None:
        """A row that cannot be read counts as one."""
        self._labels += count
        require_count(self._labels, MAX_LABELS, "labels", f"{name}: with it, the files have")


def bounded(file: PhaseFile | FindingsFile) -> PhaseFile | FindingsFile:
    """Refuses a long name. What only quotes the file is cut short."""
    if isinstance(file, PhaseFile):
        said: Iterable[Label | Finding] = file.labels
        row_word, tracks = file.row_word, {id(x.track): x.track for x in file.labels}.values()
    else:
        said, row_word, tracks = file.findings, "line", {}.values()
    for each in said:
        for what, name in _names_in(each):
            if name and len(name) > LONGEST_NAME:
                require_short(name, f"{file.name}, {row_word} {each.line}: the {what}")
    for track in tracks:
        values = (value for own in track.attributes.values() for value in own)
        for name in (*track.labels, *track.attributes, *values):
            require_short(name, f"{file.name}: the name")
    problems = [
        replace(x, message=shortened(x.message), video=x.video and shortened(x.video))
        for x in file.problems
    ]
    return replace(file, problems=problems, notes=tuple(map(shortened, file.notes)))


@contextmanager
def refusing_briefly() -> Iterator[None]:
    """A reader's refusal may quote the file."""
    try:
        yield
    except InputError as error:
        lines = str(error).split("\n", _MOST_LINES_SAID)
        error.args = ("\n".join(map(shortened, lines)),)
        raise


def _names_in(said: Label | Finding) -> Iterator[tuple[str, str | None]]:
    yield "source", said.source
    if isinstance(said, Finding):
        yield from (("study", said.study), ("finding", said.finding), ("category", said.category))
        return
    yield from (("video", said.video), ("label", said.phase), ("rater", said.rater))
    yield "track", said.track.name
    yield from (("attribute", each) for pair in said.attributes.items() for each in pair)
