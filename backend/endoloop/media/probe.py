"""A source as ingest would read it."""

from dataclasses import dataclass, field
from pathlib import Path

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.accounting import IndexBuilder
from endoloop.media.index import FrameIndex
from endoloop.media.sources.opening import left_out_of, read_frames


@dataclass(frozen=True)
class Probe:
    frames: int
    duration_s: float
    width: int
    height: int
    gaps: list[list[float]]
    """The start and end of each, in seconds."""
    missing_numbers: list[list[int]]
    """Among numbered pictures, the numbers on either side of each gap."""
    left_out: list[str] = field(default_factory=list)
    """The pictures of a folder or zip that are not its frames."""


def probe(path: Path, report: Progress = ignore_progress) -> Probe:
    """Decodes everything, because headers miscount frames and hide damage."""
    builder = IndexBuilder()
    for frame in read_frames(path, str(path), report):
        builder.add(frame)
    return describe(path, builder.finish())


def describe(path: Path, index: FrameIndex) -> Probe:
    if index.lost_frames:  # No list of gaps would tell the truth.
        raise FootageError(
            str(path), f"{index.damage}. In a project, an admin can keep what is left"
        )
    return Probe(
        index.frames,
        index.duration_s,
        index.width,
        index.height,
        [[gap.start_s, gap.end_s] for gap in index.gaps],
        [
            index.source_numbers[gap.frame - 1 : gap.frame + 1].tolist()
            for gap in index.gaps
            if gap.missing_pictures
        ],
        left_out_of(path, str(path)),
    )
