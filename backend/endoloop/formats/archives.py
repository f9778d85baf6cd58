"""Zips, in memory: no name inside one is ever used as a path."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator

from endoloop.formats.limits import (
    LONGEST_PATH,
    MAX_FILE_BYTES,
    MAX_WRITTEN_BYTES,
    MAX_ZIP_FILES,
    require_count,
    require_short,
    require_size,
)
from endoloop.kit.errors import InputError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def names_in(data: bytes, name: str) -> list[str]:
    return _open(data, name).namelist()


def unpack(
    data: bytes, name: str, wanted: Callable[[str], bool], most_bytes: int
) -> Iterator[tuple[str, bytes]]:
    """The wanted files, one at a time, if all of them together stay within `most_bytes`."""
    archive = _open(data, name)
    entries = [entry for entry in archive.infolist() if wanted(entry.filename)]
    require_count(len(entries), MAX_ZIP_FILES, "files", f"{name}: it holds")
    require_size(sum(entry.file_size for entry in entries), most_bytes, f"{name}: it unpacks to")
    for entry in entries:
        require_short(entry.filename, f"{name}: the file's name", LONGEST_PATH)
        require_size(entry.file_size, MAX_FILE_BYTES, f"{name}: {entry.filename} unpacks to")
        # Python bounds the output of no other method.
        is_plain = entry.compress_type in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
        if entry.flag_bits & 1 or not is_plain:
            raise InputError(f"{name}: it has a password or an unusual compression. Unzip it.")
    for entry in entries:
        try:
            with archive.open(entry) as file:
                content = file.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise InputError(f"{name}: {entry.filename} is damaged.") from error
        yield entry.filename, content


def pack(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
            require_size(packed.tell(), MAX_WRITTEN_BYTES, "The zip would have")
    return packed.getvalue()


def _open(data: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise InputError(f"{name}: it is damaged or incomplete.") from error
