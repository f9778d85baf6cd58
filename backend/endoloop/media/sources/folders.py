"""A folder or zip of pictures as frames. A zip is read in place."""

import zlib
from collections.abc import Callable, Generator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO
from zipfile import BadZipFile

import numpy as np
from av import VideoFrame

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.media.frames import TICK, Frame
from endoloop.media.limits import MAX_PICTURE_BYTES
from endoloop.media.pictures import (
    Picture,
    Size,
    bare_jpeg,
    decode_picture,
    encode_picture,
    is_jpeg,
    resize_picture,
    size_of,
    stated_size,
)
from endoloop.media.sources.capture_times import capture_time
from endoloop.media.sources.frame_names import choose_frames, source_numbers
from endoloop.media.sources.zips import open_zip


class _FilePixels:
    """A study's JPEGs are kept as they are, so half the size is enough: for their thumbnails."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        width, height = stated_size(data)
        self._is_halved = is_jpeg(data) and width % 2 == height % 2 == 0
        self._decoded = decode_picture(data, halved=self._is_halved)
        # Not the stated size, as the picture may be stored on its side.
        self.size = Size(*(side * (2 if self._is_halved else 1) for side in size_of(self._decoded)))

    def picture(self, size: Size) -> Picture:
        is_enough = size.width <= self._decoded.shape[1] and size.height <= self._decoded.shape[0]
        picture = self._decoded if is_enough else self._whole
        # OpenCV averages several times faster by exact halves.
        while (half := size_of(picture).shrunk(1 / 2)).width > size.width:
            picture = resize_picture(picture, half)
        return resize_picture(picture, size)

    def jpeg(self, size: Size) -> bytes:
        bare = bare_jpeg(self._data) if size == self.size else None
        return bare if bare and self._looks_like(bare) else encode_picture(self.picture(size))

    def video_frame(self) -> VideoFrame:
        return VideoFrame.from_ndarray(self._whole, "rgb24")

    @cached_property
    def _whole(self) -> Picture:
        return decode_picture(self._data) if self._is_halved else self._decoded

    def _looks_like(self, bare: bytes) -> bool:
        """The metadata may have held a rotation."""
        return bare == self._data or np.array_equal(
            decode_picture(bare, halved=self._is_halved), self._decoded
        )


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
            pixels = _FilePixels(data)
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
        size = size or pixels.size
        start = position * interval
        yield Frame(start, start + interval, number, size, pixels, capture_time(data))
        report((position + 1) / len(frames))
