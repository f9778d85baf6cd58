"""One stored file, wherever it lies."""

import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BLOCK_BYTES = 2**23


@dataclass(frozen=True)
class Version:
    """Files are replaced whole, so one with the same version has the same content."""

    size: int
    tag: str

    @classmethod
    def of(cls, stat: os.stat_result) -> Self:
        return cls(stat.st_size, f"{stat.st_ino}-{stat.st_mtime_ns}")


class StoredFile(io.RawIOBase):
    """Reads only what is asked for, and all of it from one version.

    Once that is replaced or deleted, a read may raise FileNotFoundError.
    """

    def __init__(
        self,
        version: Version,
        read_at: Callable[[int, int], bytes],
        release: Callable[[], None] = lambda: None,
    ) -> None:
        self.version, self._read_at, self._release = version, read_at, release
        self._position = 0

    @classmethod
    def at(cls, path: Path) -> Self:
        file = path.open("rb", buffering=0)
        version = Version.of(os.fstat(file.fileno()))
        return cls(
            version, lambda start, length: os.pread(file.fileno(), length, start), file.close
        )

    def read_at(self, start: int, length: int) -> bytes:
        """Several threads may call this at once."""
        length = min(length, self.version.size - start)
        return self._read_at(start, length) if length > 0 else b""

    def blocks(
        self, start: int = 0, end: int | None = None, size: int = _BLOCK_BYTES
    ) -> Iterator[bytes]:
        end = self.version.size if end is None else end
        for at in range(start, end, size):
            yield self.read_at(at, min(size, end - at))

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer).cast("B")
        data = self.read_at(self._position, len(view))
        view[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self.version.size)[whence]
        if position < 0:
            raise OSError("That is before the file's start.")
        self._position = position
        return position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._release()
        super().close()


def flush_to_disk(path: Path) -> None:
    """A file's content, or a folder's list of names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
