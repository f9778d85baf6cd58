"""Every stored file goes through here, by key, and is written whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from endoloop.kit import keys
from endoloop.kit.errors import EndoloopError, NoSpaceError

_FULL_DISK_WORDS = [os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT)]
_NEXT_TO_NO_BYTES = 2**20


def flush_to_disk(path: Path) -> None:
    """A file's content, or a folder's list of names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@dataclass(frozen=True)
class Storage:
    root: Path
    reserve_bytes: int = 0
    scratch_key: str = keys.SCRATCH

    def path(self, key: str) -> Path:
        """For a library that opens or maps the file itself."""
        return self.root / key

    def exists(self, key: str) -> bool:
        return self.path(key).exists()

    def read_bytes(self, key: str) -> bytes:
        return self.path(key).read_bytes()

    def write_bytes(self, key: str, data: bytes) -> None:
        with self.writing(key) as draft:
            draft.write_bytes(data)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the same disk, from which `put` is one rename."""
        parent = self.path(self.scratch_key)
        with self.explaining_full_disk():
            parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.TemporaryDirectory(dir=parent)
        with folder, self.explaining_full_disk():  # While the drafts still fill the disk.
            yield Path(folder.name)

    def put(self, key: str, finished: Path) -> None:
        """Move a finished file from this disk into place."""
        flush_to_disk(finished)
        target = self.path(key)
        target.parent.mkdir(parents=True, exist_ok=True)
        finished.replace(target)
        flush_to_disk(target.parent)  # Else a power cut could keep a row and lose its file.

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        """A path to write to, which becomes `key` if the block succeeds."""
        with self.scratch() as folder:
            draft = folder / Path(key).name
            yield draft
            self.put(key, draft)

    def keys_in(self, folder_key: str) -> list[str]:
        return [f"{folder_key}/{path.name}" for path in self.path(folder_key).glob("*")]

    def delete(self, key: str) -> None:
        """A file, or a folder with all that it holds."""
        path = self.path(key)
        while path.is_dir():
            with suppress(FileNotFoundError):  # Another process is deleting it too.
                shutil.rmtree(path)
        path.unlink(missing_ok=True)

    def require_space(self, size: int) -> None:
        """A full disk would stop the database too, so files may not use the reserve."""
        spare = shutil.disk_usage(self.root).free - self.reserve_bytes
        if size > spare:
            raise NoSpaceError(
                f"The data folder's disk is too full: this needs {size / 1e9:.1f} GB, "
                f"and {max(spare, 0) / 1e9:.1f} GB can be spared."
            )

    @contextmanager
    def explaining_full_disk(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._is_from_full_disk(error):
                raise
            raise NoSpaceError(
                "The data folder's disk is full. Free some space and try again."
            ) from error

    def _is_from_full_disk(self, error: Exception) -> bool:
        """Libraries wrap the system's words in errors of their own, and NumPy drops them."""
        if isinstance(error, OSError) and error.errno is None:
            return shutil.disk_usage(self.root).free < _NEXT_TO_NO_BYTES
        is_ours = isinstance(error, EndoloopError)
        return not is_ours and any(words in str(error) for words in _FULL_DISK_WORDS)
