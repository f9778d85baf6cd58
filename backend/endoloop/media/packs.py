"""Many pictures in one file: the pictures, then their count + 1 offsets, then their count."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from endoloop.kit.storage import StoredFile

_NUMBER = struct.Struct("<Q")
_SPAN = struct.Struct("<QQ")


class Pack:
    """Opens in constant time, and may be read from several threads at once."""

    def __init__(self, file: Path | StoredFile) -> None:
        self._file = StoredFile.at(file) if isinstance(file, Path) else file
        count_at = self._file.version.size - _NUMBER.size
        self._count: int = _NUMBER.unpack(self._file.read_at(count_at, _NUMBER.size))[0]
        self._offsets_at = count_at - (self._count + 1) * _NUMBER.size

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, position: int) -> bytes:
        if not 0 <= position < self._count:
            raise IndexError(f"no picture {position} in a pack of {self._count}")
        span_at = self._offsets_at + int(position) * _NUMBER.size
        start, end = _SPAN.unpack(self._file.read_at(span_at, _SPAN.size))
        return self._file.read_at(start, end - start)

    def __iter__(self) -> Iterator[bytes]:
        return (self[position] for position in range(self._count))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()


@contextmanager
def write_pack(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Yields the function that adds a picture."""
    offsets = bytearray(_NUMBER.pack(0))
    with path.open("wb") as file:

        def add(picture: bytes) -> None:
            file.write(picture)
            offsets.extend(_NUMBER.pack(file.tell()))

        yield add
        file.write(offsets + _NUMBER.pack(len(offsets) // _NUMBER.size - 1))
