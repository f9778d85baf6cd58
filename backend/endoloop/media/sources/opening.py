"""Tells the kinds of footage apart, by content: uploads have no extension."""

from collections.abc import Callable, Generator
from io import BufferedReader
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress
from endoloop.kit.storage import StoredFile
from endoloop.media.frames import RULES, Frame
from endoloop.media.sources.dicom.header import DicomError, is_dicom, read_header
from endoloop.media.sources.pictures.folders import read_pictures, read_zip, series_in
from endoloop.media.sources.pictures.pages import is_tiff
from endoloop.media.sources.pictures.zips import open_zip
from endoloop.media.sources.videos import read_video

VIDEO_SUFFIXES = frozenset(
    {".asf", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"}
    | {".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"}
)
"""For finding the videos in a folder."""

NOMINAL_RATE = 2.0
"""Frames a second for pictures, which carry no time: what a capsule at rest takes."""


def read_frames(
    source: Path,
    name: str,
    report: Progress,
    picture_rate: float = NOMINAL_RATE,
    *,
    with_packets: bool = False,
    rules: int = RULES,
) -> Generator[Frame]:
    """At least one frame, or a FootageError that calls the source `name`."""
    if not source.is_dir() and is_zip(source, name):
        return read_zip(source, name, picture_rate, report, rules)
    if source.is_dir() or has_pages(source, name):
        return read_pictures(source, name, picture_rate, report, rules)
    return read_video(source, name, report, with_packets, rules)


def left_out_of(source: Path, name: str) -> list[str]:
    """The pictures of a folder or zip that are not its frames, in words."""
    if source.is_dir():
        return list(series_in(source, name).left_out)
    if not is_zip(source, name):
        return []
    with open_zip(source, name) as zipped:
        return list(zipped.series.left_out)


def has_nominal_times(open_source: Callable[[], StoredFile], times_s: NDArray[np.float64]) -> bool:
    """Whether the times read from this file are made up, since it holds only pictures."""
    if not np.allclose(times_s, np.arange(len(times_s)) / NOMINAL_RATE):
        return False
    with BufferedReader(open_source()) as file:
        return file.read(2) == b"PK" or _has_pages(file)


def has_pages(source: Path, name: str) -> bool:
    """Whether it is a TIFF file, or a DICOM file that wraps no video."""
    try:
        with source.open("rb") as file:
            return _has_pages(file)
    except DicomError as error:
        raise FootageError(name, str(error)) from error


def _has_pages(file: IO[bytes]) -> bool:
    return not read_header(file).is_video if is_dicom(file) else is_tiff(file)


def is_zip(source: Path, name: str) -> bool:
    try:
        with source.open("rb") as file:
            signature = file.read(2)
    except OSError as error:
        raise FootageError(name, f"{error.strerror}") from error
    if not signature:
        raise FootageError(name, "the file is empty")
    return signature == b"PK"
