"""Cholec80's phase files: a `Frame` and a `Phase` column, a row per labelled frame."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.problems import Problem, RowError, refuse
from endoloop.formats.spelling import letters, phase_key
from endoloop.formats.tables.cells import read_frame
from endoloop.formats.tables.columns import FRAME_TITLES
from endoloop.formats.tables.delimited import write_delimited
from endoloop.formats.tables.mapping import UNMAPPED
from endoloop.formats.tables.proposal import propose_one
from endoloop.formats.tables.rows import listed
from endoloop.formats.videos import Span, Video, pieces_of, require_room
from endoloop.kit.errors import InputError
from endoloop.methods.metrics.relaxed import ORDERS

UNLABELLED = "Unlabelled"
"""Stands for the phase of a frame that has none: many loaders count on a row for every frame."""

_SPELLINGS = {phase_key(name): name for name in (*ORDERS["cholec80"], "SpecimenBag")}


@dataclass(frozen=True)
class PhaseRows:
    """A row holds until the next one, and the last for one stride."""

    frames: NDArray[np.int64]
    """(rows,) ascending."""
    phases: list[str]

    @property
    def end(self) -> int:
        """The first frame that the last row no longer covers."""
        stride = int(np.median(np.diff(self.frames))) if len(self.frames) > 1 else 1
        return int(self.frames[-1]) + stride

    def runs(self) -> list[tuple[int, int, str]]:
        """Each stretch of one phase, as a half-open frame range and the phase's name."""
        by_phase = groupby(range(len(self.phases)), key=lambda row: phase_key(self.phases[row]))
        first_rows = [next(rows) for _, rows in by_phase]
        starts = self.frames[first_rows].tolist()
        names = [self.phases[row] for row in first_rows]
        return list(zip(starts, [*starts[1:], self.end], names, strict=True))


def write_phase_rows(rows: PhaseRows) -> str:
    cells = zip(rows.frames.tolist(), rows.phases, strict=True)
    return write_delimited(chain([("Frame", "Phase")], cells), "\t").decode()


def cholec80_spelling(name: str) -> str:
    """Loaders written for Cholec80 look its names up letter for letter. Others stay as they are."""
    return _SPELLINGS.get(phase_key(name), name)


def write_cholec80(video: Video) -> bytes:
    def phase(spans: Sequence[Span]) -> list[str]:
        return [cholec80_spelling(spans[-1].name) if spans else UNLABELLED]

    require_room(video, sum((x.end - x.start) * len(x.name.encode()) for x in video.spans))
    return write_frame_rows(video, ["Phase"], phase)


def write_frame_rows(
    video: Video, titles: Sequence[str], cells: Callable[[Sequence[Span]], Sequence[str]]
) -> bytes:
    """`cells` are those of a frame with these spans."""
    file = io.BytesIO()
    file.write(write_delimited([("Frame", *titles)], "\t"))
    for frames, spans in pieces_of(video.spans, video.frames):
        rest = write_delimited([("", *cells(spans))], "\t")
        file.writelines(b"%d%b" % (frame, rest) for frame in frames)
    return file.getvalue()


def read_phase_rows(data: bytes, name: str) -> PhaseRows:
    """Every row, for scoring. They may come at any stride and in any order."""
    proposal = propose_one(data, name, UNMAPPED)
    table, mapping = proposal.table, proposal.mapping
    start = mapping.start or ""
    is_per_frame = mapping.unit == "frames" or letters(start) in FRAME_TITLES
    if proposal.questions or not (mapping.labels and is_per_frame):
        raise InputError(
            f"{name}: expected the columns Frame and Phase, and found {listed(table.titles)}."
        )
    table.require_computed(proposal.read)
    phases: dict[int, str] = {}
    for line, cell, phase in zip(
        table.lines, table.cells(start), table.names(mapping.labels[0]), strict=True
    ):
        try:
            frame = read_frame(cell, start)
            if not phase:
                raise RowError("phase is empty.")
            if phase_key(phases.setdefault(frame, phase)) != phase_key(phase):
                raise RowError(f"frame {frame} is both {phases[frame]} and {phase}.")
        except RowError as error:
            table.problems.append(Problem(line, str(error)))
    frames = sorted(phases)
    refuse(table.problems, name)
    if not frames:
        raise InputError(f"{name}: no rows. Expected a frame number and a phase on each line.")
    return PhaseRows(np.array(frames, np.int64), [phases[frame] for frame in frames])
