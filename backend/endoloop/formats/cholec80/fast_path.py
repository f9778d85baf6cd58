"""A shortcut for Cholec80's own files, of which a data set has millions of rows."""

import re
from itertools import groupby

from endoloop.formats.labels import Label, PhaseFile
from endoloop.formats.limits import MAX_ROWS
from endoloop.formats.spelling import video_called

_PLAIN_NAME = re.compile(rb"(?!(?i:unlabel))[A-Za-z]+( [A-Za-z]+)*")


def read_plain_cholec80(data: bytes, name: str) -> PhaseFile | None:
    """What the table reader would give. None unless each frame has a plain row, in order."""
    rows = data.count(b"\n") - 1
    if not data.startswith(b"Frame\tPhase") or not 2 < rows == data.count(b"\t") - 1 < MAX_ROWS:
        return None
    # The line ends stay with the phases, which shows that each row has its two cells.
    cells = data.replace(b"\r\n", b"\n").replace(b"\n", b"\n\t").split(b"\t")
    if cells[1] != b"Phase\n" or cells[2::2] != [*(b"%d" % frame for frame in range(rows)), b""]:
        return None
    labels, start = [], 0
    for cell, run in groupby(cells[3::2]):
        if not _PLAIN_NAME.fullmatch(cell[:-1]):
            return None
        end = start + len(list(run))
        labels.append(Label(video_called(name), start, end, cell[:-1].decode(), line=start + 2))
        start = end
    return PhaseFile(name, "cholec80", "frames", labels, problems=[])
