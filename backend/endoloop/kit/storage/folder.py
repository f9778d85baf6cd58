"""Storage in the data folder, which is also what `bucket` has to match."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from endoloop.kit import keys
from endoloop.kit.errors import EndoloopError, NoSpaceError
from endoloop.kit.storage.files import StoredFile, Version, flush_to_disk

_FULL_DISK_WORDS = [os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT)]
_NEXT_TO_NO_BYTES = 2**20


@dataclass(frozen=True)
class Storage:
    root: Path
    reserve_bytes: int = 0
    scratch_key: str = keys.SCRATCH

    def __str__(self) -> str:
        return str(self.root)

    @property
    def local(self) -> "Storage":
        """This machine's data folder: for uploads, scratch folders and locks."""
        return self

    @property
    def is_remote(self) -> bool:
        return self.local is not self

    def path(self, key: str) -> Path:
        """A file or folder that is only to be read, for a library that opens or maps it itself.

        From a bucket, all of it is downloaded. A job keeps that copy until the `scratch` block in
        which it asked has ended, or else to its own end. For a missing key, nothing lies there.
        """
        return self.root / key

    def open(self, key: str) -> StoredFile:
        """For reading a part of it."""
        return StoredFile.at(self.path(key))

    def size(self, key: str) -> int:
        with self.open(key) as file:
            return file.version.size

    def exists(self, key: str) -> bool:
        """Of a file: a bucket has no folders."""
        return self.path(key).exists()

    def read_bytes(self, key: str) -> bytes:
        return self.path(key).read_bytes()

    def write_bytes(self, key: str, data: bytes) -> None:
        with self.writing(key) as draft:
            draft.write_bytes(data)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the same disk, from which `put` is one rename."""
        parent = self.root / self.scratch_key
        with self.explaining_full_disk():
            parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.TemporaryDirectory(dir=parent)
        with folder, self.explaining_full_disk():  # While the drafts still fill the disk.
            yield Path(folder.name)

    @contextmanager
    def sending_ahead(self, files: Mapping[str, Path]) -> Iterator[None]:
        """Does the slow part of `put`, before the block takes a lock. No key changes until then."""
        for path in files.values():
            flush_to_disk(path)
        yield

    def put(self, key: str, finished: Path) -> None:
        """Store a finished file from this disk, which may be moved."""
        flush_to_disk(finished)
        target = self.path(key)
        target.parent.mkdir(parents=True, exist_ok=True)
        finished.replace(target)
        flush_to_disk(target.parent)  # Else a power cut could keep a row and lose its file.

    def copy_in(self, key: str, original: Path) -> None:
        with self.writing(key) as draft:
            shutil.copyfile(original, draft)

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        """A path to write to, which becomes `key` if the block succeeds."""
        with self.scratch() as folder:
            draft = folder / Path(key).name
            yield draft
            self.put(key, draft)

    def keys_in(self, folder_key: str) -> list[str]:
        return [f"{folder_key}/{path.name}" for path in self.path(folder_key).glob("*")]

    def walk(self, is_skipped: Callable[[str], bool]) -> dict[str, Version]:
        """Every file. A folder that is skipped takes all that it holds along."""
        return dict(self._walk("", is_skipped))

    def delete(self, key: str) -> None:
        """A file, or a folder with all that it holds."""
        path = self.path(key)
        while path.is_dir():
            with suppress(FileNotFoundError):  # Another process is deleting it too.
                shutil.rmtree(path)
        path.unlink(missing_ok=True)

    def cut_off(self, key: str) -> None:
        """Delete a file, also for a player that is still being sent it."""
        with suppress(FileNotFoundError):
            os.truncate(self.path(key), 0)
        self.delete(key)

    def recall_copies(self) -> None:
        """Have every machine remove its copies of what has been deleted. A folder has none."""

    def tidy_copies(self) -> None:
        """This machine's part in a recall. Call it every few seconds."""

    def is_reachable(self) -> bool:
        return True

    def require_erasable(self) -> None:
        """Refuse a place that keeps what is deleted."""

    def spare_bytes(self) -> int:
        """A full disk would stop the database too, so files may not use the reserve."""
        return shutil.disk_usage(self.root).free - self.reserve_bytes

    def require_space(self, size: int) -> None:
        """On this machine's disk."""
        if size > (spare := self.spare_bytes()):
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

    def _walk(
        self, prefix: str, is_skipped: Callable[[str], bool]
    ) -> Iterator[tuple[str, Version]]:
        for path in sorted((self.root / prefix).iterdir()):
            if is_skipped(key := prefix + path.name):
                continue
            with suppress(FileNotFoundError):
                if path.is_dir():
                    yield from self._walk(f"{key}/", is_skipped)
                else:
                    yield key, Version.of(path.stat())

    def _is_from_full_disk(self, error: Exception) -> bool:
        """Libraries wrap the system's words in errors of their own, and NumPy drops them."""
        if isinstance(error, OSError) and error.errno is None:
            return shutil.disk_usage(self.root).free < _NEXT_TO_NO_BYTES
        is_ours = isinstance(error, EndoloopError)
        return not is_ours and any(words in str(error) for words in _FULL_DISK_WORDS)
