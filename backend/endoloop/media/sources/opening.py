"""Tells the kinds of footage apart, by content: uploads have no extension."""

from collections.abc import Generator
from pathlib import Path

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.media.frames import Frame
from endoloop.media.sources.folders import read_folder, read_zip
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
) -> Generator[Frame]:
    """At least one frame, or an InputError that calls the source `name`."""
    if source.is_dir():
        return read_folder(source, name, picture_rate, report)
    if is_zip(source, name):
        return read_zip(source, name, picture_rate, report)
    return read_video(source, name, report, with_packets)


def is_zip(source: Path, name: str) -> bool:
    try:
        with source.open("rb") as file:
            signature = file.read(2)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    if not signature:
        raise InputError(f"{name}: the file is empty")
    return signature == b"PK"
