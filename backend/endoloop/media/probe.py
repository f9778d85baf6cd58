"""A source as ingest would read it."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.frames import seconds
from endoloop.media.sources.opening import read_frames


@dataclass(frozen=True)
class Probe:
    frames: int
    duration_s: float
    width: int
    height: int


def probe(path: Path, report: Progress = ignore_progress) -> Probe:
    """Decodes everything, because headers miscount frames and hide damage."""
    count, last = deque(enumerate(read_frames(path, str(path), report), 1), maxlen=1).pop()
    return Probe(count, seconds(last.end), *last.size)
