"""Another model's output, of either layout, as chances at an operation's samples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from endoloop.core.exchange.schemas import FrameRate
from endoloop.formats.archives import is_zip, unpack
from endoloop.formats.bounds import Totals
from endoloop.formats.cholec80.tools import ToolRows, is_tool_file, read_tool_rows
from endoloop.formats.labels import Label, PhaseFile
from endoloop.formats.limits import (
    LONGEST_PATH,
    MAX_FILE_BYTES,
    MAX_ZIP_UNPACKED_BYTES,
    require_short,
    require_size,
)
from endoloop.formats.problems import refuse
from endoloop.formats.reader import read_label_file
from endoloop.formats.spelling import video_called
from endoloop.formats.tables.workbooks import is_workbook
from endoloop.kit.errors import InputError
from endoloop.media.index import FrameIndex
from endoloop.surgical.labels.chances import Chances

_SLACK = 0.02  # of a video's length, and a second or a row at least
_ROUNDING_S = 0.001


@dataclass(frozen=True)
class Predicted:
    """What one file says of one operation, as ranges of seconds or of frames."""

    file: str
    video: str
    names: Sequence[str]
    content: ToolRows | Sequence[Label]
    rate: float | None
    """Its positions a second. None where it counts frames and does not say how fast."""

    def fits(self, index: FrameIndex) -> bool:
        """Whether it is as long as the video, if it counts the video's own frames."""
        if isinstance(self.content, ToolRows):
            last, end = self.content.frames[-1], self.content.ends[-1]
        else:
            last = end = max(each.end or index.frames for each in self.content)
        slack = _SLACK * index.frames + index.frames / index.duration_s
        return bool(last - slack <= index.frames <= end + slack)

    def chances(self, index: FrameIndex, fps: FrameRate | None) -> Chances:
        """(samples, names) A label counts as 1 within its intervals, and as 0 outside them."""
        rate = self.rate or (None if fps == "own" else fps)
        if not (rate or fps or self.fits(index)):
            raise InputError(
                f"{self.file}: it counts frames, and is not as long as “{self.video}”. "
                "Give the rate at which they were counted."
            )
        positions = (index.times_s[index.samples] + _ROUNDING_S) * rate if rate else index.samples
        length = index.duration_s * rate if rate else index.frames
        limit = length * (1 + _SLACK + 1 / index.duration_s)
        if isinstance(self.content, ToolRows):
            last, chances = self.content.frames[-1], self.content.at(positions.astype(np.int64))
        else:
            last = max(each.end or each.start for each in self.content)
            chances = np.zeros((len(positions), len(self.names)), np.float32)
            for label in self.content:
                start, end = positions.searchsorted([label.start, label.end or np.inf])
                chances[start:end, self.names.index(label.phase)] = label.is_present
        if last > limit:
            raise InputError(f"{self.file}: it runs on past the end of “{self.video}”.")
        return chances


def read_predictions(files: Sequence[tuple[str, bytes]]) -> Iterator[Predicted]:
    totals = Totals()
    for name, data in _parts(files):
        totals.add_rows(data, name)
    for name, data in _parts(files):
        for each in _read(name, data):
            totals.add_labels(0 if isinstance(each.content, ToolRows) else len(each.content), name)
            yield each


def _parts(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    for name, data in files:
        require_short(name, "The file's name", LONGEST_PATH)
        require_size(len(data), MAX_FILE_BYTES, f"{name}: it has")
        if is_zip(data) and not is_workbook(data, name):
            for inner, content in unpack(data, name, _is_table, MAX_ZIP_UNPACKED_BYTES):
                yield f"{name}/{inner}", content
        else:
            yield name, data


def _is_table(inner: str) -> bool:
    path = PurePosixPath(inner)
    is_clutter = path.name.startswith(".") or path.stem.casefold() == "readme"
    return path.suffix.lower() in {".csv", ".tsv", ".txt"} and not is_clutter


def _read(name: str, data: bytes) -> Iterator[Predicted]:
    if is_tool_file(data):
        rows = read_tool_rows(data, name)
        video = re.sub(r"(?i)(?<=.)[-_ ]tools?$", "", video_called(name))
        yield Predicted(name, video, rows.names, rows, None)
        return
    if not isinstance(file := read_label_file(data, name), PhaseFile):
        raise InputError(f"{name}: it holds findings, and not an operation's labels.")
    refuse([each for each in file.problems if each.kind == "unreadable"], name, file.row_word)
    by_video = defaultdict(list)
    for label in file.labels:
        by_video[label.video].append(label)
    for video, labels in by_video.items():
        names = list(dict.fromkeys(label.phase for label in labels))
        yield Predicted(name, video, names, labels, 1 if file.unit == "seconds" else file.fps)
