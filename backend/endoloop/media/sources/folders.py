"""A folder or zip of pictures as frames. A zip is read in place."""

import zlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import BadZipFile

from av import VideoFrame

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.media.frames import TICK, Frame
from endoloop.media.limits import MAX_PICTURE_BYTES
from endoloop.media.pictures import (
    Picture,
    Size,
    decode_picture_file,
    encode_picture,
    resize_picture,
    reusable_jpeg,
    size_of,
)
from endoloop.media.sources.capture_times import capture_time
from endoloop.media.sources.frame_names import choose_frames, source_numbers
from endoloop.media.sources.zips import open_zip


@dataclass(frozen=True)
class _FilePixels:
    data: bytes
    decoded: Picture

    def picture(self, size: Size) -> Picture:
        # OpenCV averages several times faster by exact halves.
        picture = self.decoded
        while (half := size_of(picture).shrunk(1 / 2)).width > size.width:
            picture = resize_picture(picture, half)
        return resize_picture(picture, size)

    def jpeg(self, size: Size) -> bytes:
        original = reusable_jpeg(self.data, self.decoded) if size == size_of(self.decoded) else None
        return original or encode_picture(self.picture(size))

    def video_frame(self) -> VideoFrame:
        return VideoFrame.from_ndarray(self.decoded, "rgb24")


def frames_in(folder: Path, name: str) -> list[str]:
    return choose_frames((path.relative_to(folder).as_posix() for path in folder.rglob("*")), name)


def read_folder(folder: Path, name: str, rate: float, report: Progress) -> Generator[Frame]:
    frames = frames_in(folder, name)
    return _read_files(frames, lambda path: (folder / path).open("rb"), name, rate, report)


def read_zip(path: Path, name: str, rate: float, report: Progress) -> Generator[Frame]:
    with open_zip(path, name) as (archive, frames):
        yield from _read_files(frames, archive.open, name, rate, report)


def _read_files(
    frames: Sequence[str],
    open_file: Callable[[str], IO[bytes]],
    name: str,
    rate: float,
    report: Progress,
) -> Generator[Frame]:
    interval, size = round(1 / rate / TICK), None
    for position, (path, number) in enumerate(zip(frames, source_numbers(frames), strict=True)):
        try:
            with open_file(path) as file:
                data = file.read(MAX_PICTURE_BYTES + 1)
            pixels = _FilePixels(data, decode_picture_file(data))
        except (
            BadZipFile,
            EOFError,
            NotImplementedError,
            OSError,
            ValueError,
            zlib.error,
        ) as error:
            raise InputError(
                f"{name}: after {position:,} of {len(frames):,} frames, cannot read {path}: {error}"
            ) from error
        size = size or size_of(pixels.decoded)
        start = position * interval
        yield Frame(start, start + interval, number, size, pixels, capture_time(data))
        report((position + 1) / len(frames))
