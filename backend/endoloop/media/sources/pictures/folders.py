"""Pictures as frames: a folder or zip of them, or one TIFF or DICOM file."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import IO

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress
from endoloop.media.frames import RULES, TICK, Frame, seconds
from endoloop.media.limits import require_length
from endoloop.media.pictures import Size
from endoloop.media.sources.capture_times import capture_time
from endoloop.media.sources.fitting import fitted
from endoloop.media.sources.pictures.pages import Page
from endoloop.media.sources.pictures.picture_files import FilePixels, read_pages
from endoloop.media.sources.pictures.series import UNREADABLE, Opener, Series, choose_series
from endoloop.media.sources.pictures.zips import open_zip
from endoloop.media.tones import white_level

_FULL_WHITE = 2**16 - 1
_MEASURED_FILES = 5


def series_in(folder: Path, name: str, rules: int = RULES) -> Series:
    files = (path for path in folder.rglob("*") if not path.is_dir())
    paths = (path.relative_to(folder).as_posix() for path in files)
    return choose_series(paths, name, partial(_open, folder), rules)


def read_pictures(
    source: Path, name: str, rate: float, report: Progress, rules: int
) -> Generator[Frame]:
    """Of a folder, or of a file with pages."""
    if source.is_dir():
        series, folder = series_in(source, name, rules), source
    else:
        series, folder = Series([source.name], [0]), source.parent
    files = _Files(series, partial(_open, folder), rules)
    return files.frames(name, rate, report, is_alone=not source.is_dir())


def read_zip(path: Path, name: str, rate: float, report: Progress, rules: int) -> Generator[Frame]:
    with open_zip(path, name, rules) as zipped:
        yield from _Files(zipped.series, zipped.open, rules).frames(name, rate, report)


def _open(folder: Path, path: str) -> IO[bytes]:
    if not (folder / path).is_file():  # Opening a pipe would wait for ever.
        raise ValueError("not a file")
    return (folder / path).open("rb")


class _Files:
    def __init__(self, series: Series, open_file: Opener, rules: int) -> None:
        self._series, self._open, self._rules = series, open_file, rules
        self._white = cache(self._find_white)

    def frames(
        self, name: str, rate: float, report: Progress, *, is_alone: bool = False
    ) -> Generator[Frame]:
        series, size = self._series, self._usual_size()
        count = start = 0
        for place, path in enumerate(series.paths):
            total = len(series.paths)
            try:
                for done, page in enumerate(self._pages(path), 1):
                    total = max(total, page.out_of)
                    pixels = FilePixels(page.content, self._white)
                    size = size or pixels.size
                    number = count if page.out_of > 1 else series.numbers[place]
                    end = start + max(round((page.duration_s or 1 / rate) / TICK), 1)
                    if page.duration_s:
                        require_length(count + 1, seconds(end), name)
                    taken = capture_time(page.content) if isinstance(page.content, bytes) else None
                    frame = Frame(start, end, number, pixels.size, pixels, taken)
                    # Masks were drawn on the pictures as the first rules stretched them.
                    yield replace(frame, size=size) if self._rules == 1 else fitted(frame, size)
                    count, start = count + 1, end
                    report((place + done / page.out_of) / len(series.paths))
            except UNREADABLE as error:
                extent = f"after {count:,} of {total:,} frames, " if total > 1 else ""
                file = "" if is_alone else f"cannot read {path}: "
                discreet = f"{extent}a picture cannot be read"
                raise FootageError(name, f"{extent}{file}{error}", discreet) from error

    def _pages(self, path: str) -> Generator[Page]:
        with self._open(path) as file:
            yield from read_pages(file, first_only=self._rules == 1)

    def _readable(self, paths: Sequence[str], *, whole: bool) -> Iterator[FilePixels]:
        """For a look ahead. A broken file is reported when its turn comes."""
        for path in paths:
            with suppress(*UNREADABLE), closing(self._pages(path)) as pages:
                for page in pages if whole else [next(pages)]:
                    yield FilePixels(page.content, self._white)

    def _usual_size(self) -> Size | None:
        """So that a title card among the frames does not set the size of them all."""
        paths = self._series.paths
        if self._rules == 1 or len(paths) < 3:
            return None
        spread = paths[:: max(len(paths) // _MEASURED_FILES, 1)]
        sizes = Counter(each.size for each in self._readable(spread, whole=False))
        return max(sizes, key=sizes.__getitem__, default=None)

    def _find_white(self) -> int:
        """One level for all frames, so that a dark one stays dark."""
        white = 0
        for pixels in self._readable(self._series.paths, whole=True):
            if (white := max(white, white_level(pixels.brightest))) == _FULL_WHITE:
                break
        return white or _FULL_WHITE
