"""The frames in a zip. Nothing is unpacked to disk, so its paths lead nowhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, FileIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from endoloop.kit.errors import InputError
from endoloop.media.limits import MAX_PICTURES, MAX_ZIP_EXPANSION, require_bytes
from endoloop.media.sources.frame_names import choose_frames

_LONGEST_LISTING_BYTES = 200 * MAX_PICTURES
# A few blank bitmaps may well shrink a thousandfold.
_HARMLESS_BYTES = 10**9


class _Zip(BufferedReader):
    """ZipFile reads its listing in one piece, then makes an object of every entry."""

    is_listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.is_listed and (size or 0) > _LONGEST_LISTING_BYTES:
            raise OverflowError
        return super().read(size)


@contextmanager
def open_zip(path: Path, name: str) -> Iterator[tuple[ZipFile, list[str]]]:
    """The zip, and the paths of its frames in order."""
    size = path.stat().st_size
    with _Zip(FileIO(path)) as file:
        try:
            archive = ZipFile(file)
        except OverflowError as error:
            raise InputError(
                f"{name}: the zip lists more files than the limit of {MAX_PICTURES:,}"
            ) from error
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(
                f"{name}: the zip is incomplete or damaged: its {size:,} bytes "
                "end without a list of their files, so no frame can be read"
            ) from error
        file.is_listed = True
        frames = choose_frames(dict.fromkeys(archive.namelist()), name)
        _require_unpackable([archive.getinfo(each) for each in frames], size, name)
        yield archive, frames


def _require_unpackable(entries: list[ZipInfo], packed_bytes: int, name: str) -> None:
    """ZipFile inflates no more than an entry states, but unpacks other methods without bound."""
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{name}: the zip is protected by a password")
    if any(entry.compress_type not in {ZIP_STORED, ZIP_DEFLATED} for entry in entries):
        raise InputError(
            f"{name}: the zip uses an unusual compression; zip it with Deflate or none"
        )
    unpacked_bytes = sum(entry.file_size for entry in entries)
    if unpacked_bytes > max(_HARMLESS_BYTES, MAX_ZIP_EXPANSION * packed_bytes):
        raise InputError(
            f"{name}: the zip unpacks to {unpacked_bytes // packed_bytes:,} times its size, "
            f"and the limit is {MAX_ZIP_EXPANSION}"
        )
    require_bytes(unpacked_bytes, name)
