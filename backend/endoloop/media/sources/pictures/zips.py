"""The frames in a zip. Nothing is unpacked under its own name, so its paths lead nowhere."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from io import BufferedReader, BytesIO, FileIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from endoloop.kit.errors import FootageError
from endoloop.media.frames import RULES
from endoloop.media.limits import MAX_PICTURES, MAX_ZIP_EXPANSION, require_bytes
from endoloop.media.sources.pictures.picture_files import may_have_pages
from endoloop.media.sources.pictures.series import Series, choose_series

_LONGEST_LISTING_BYTES = 200 * MAX_PICTURES
# A few blank bitmaps may well shrink a thousandfold.
_HARMLESS_BYTES = 10**9
_MOST_BYTES_IN_MEMORY = 32 * 2**20
_LEFT_OUT = b"Left out by Endoloop: "


class _Zip(BufferedReader):
    """ZipFile reads its listing in one piece, then makes an object of every entry."""

    is_listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.is_listed and (size or 0) > _LONGEST_LISTING_BYTES:
            raise OverflowError
        return super().read(size)


@dataclass(frozen=True)
class Zipped:
    archive: ZipFile
    series: Series

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        """Pages are read by seeking, and each seek back would unpack a zip's entry again."""
        with self.archive.open(path) as entry:
            if self.archive.getinfo(path).file_size <= _MOST_BYTES_IN_MEMORY:
                yield BytesIO(entry.read())
            elif not may_have_pages(entry):
                yield entry
            else:
                with TemporaryFile() as copy:
                    shutil.copyfileobj(entry, copy)
                    copy.flush()
                    yield copy


def note_left_out(archive: ZipFile, left_out: Sequence[str]) -> None:
    """For a zip that is made of a folder's frames alone."""
    if left_out:
        archive.comment = _LEFT_OUT + json.dumps(left_out).encode()


@contextmanager
def open_zip(path: Path, name: str, rules: int = RULES) -> Iterator[Zipped]:
    size = path.stat().st_size
    with _Zip(FileIO(path)) as file:
        try:
            archive = ZipFile(file)
        except OverflowError as error:
            raise FootageError(
                name, f"the zip lists more files than the limit of {MAX_PICTURES:,}"
            ) from error
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise FootageError(
                name,
                f"the zip is incomplete or damaged: its {size:,} bytes "
                "end without a list of their files, so no frame can be read",
            ) from error
        file.is_listed = True

        def peek(path: str) -> IO[bytes]:
            _require_unpackable([archive.getinfo(path)], size, name)
            return archive.open(path)

        series = choose_series(dict.fromkeys(archive.namelist()), name, peek, rules)
        _require_unpackable([archive.getinfo(each) for each in series.paths], size, name)
        yield Zipped(archive, replace(series, left_out=[*series.left_out, *_noted(archive)]))


def _noted(archive: ZipFile) -> list[str]:
    with suppress(RecursionError, TypeError, ValueError):
        if archive.comment.startswith(_LEFT_OUT):
            return list(map(str, json.loads(archive.comment.removeprefix(_LEFT_OUT))))
    return []


def _require_unpackable(entries: list[ZipInfo], packed_bytes: int, name: str) -> None:
    """ZipFile inflates no more than an entry states, but unpacks other methods without bound."""
    if any(entry.flag_bits & 1 for entry in entries):
        raise FootageError(name, "the zip is protected by a password")
    if any(entry.compress_type not in {ZIP_STORED, ZIP_DEFLATED} for entry in entries):
        raise FootageError(name, "the zip uses an unusual compression; zip it with Deflate or none")
    unpacked_bytes = sum(entry.file_size for entry in entries)
    if unpacked_bytes > max(_HARMLESS_BYTES, MAX_ZIP_EXPANSION * packed_bytes):
        raise FootageError(
            name,
            f"the zip unpacks to {unpacked_bytes // packed_bytes:,} times its size, "
            f"and the limit is {MAX_ZIP_EXPANSION}",
        )
    require_bytes(unpacked_bytes, name)
