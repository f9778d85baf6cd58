"""This machine's copies of a bucket's files.

A copy of `a/b` lies at `a/b/@VERSION/b`. It never changes, and is found only by whoever has just
asked the bucket for the version, so a stale one can take up room but cannot be served.
"""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from endoloop.kit.storage.files import Version

_HOLDER = ".held-by-"
_TIME_TO_OPEN_S = 60


@dataclass(frozen=True)
class Copy:
    key: str
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / Path(self.key).name

    def use(self, holder: Path | None) -> bool:
        """False if it is not there. It is not trimmed for as long as `holder` exists."""
        try:
            os.utime(self.folder)
            if holder:
                with suppress(FileExistsError):
                    (self.folder / f"{_HOLDER}{holder.name}").symlink_to(holder)
        except FileNotFoundError:
            return False
        return True

    def is_in_use(self) -> bool:
        is_fresh = time.time() - self.folder.stat().st_mtime < _TIME_TO_OPEN_S
        return is_fresh or any(link.exists() for link in self.folder.glob(f"{_HOLDER}*"))

    def size(self) -> int:
        return sum(x.stat().st_size for x in [self.path, *self.path.rglob("*")] if x.is_file())


class Cache:
    def __init__(self, root: Path, limit_bytes: int) -> None:
        self._root, self._limit_bytes = root, limit_bytes
        self._added_bytes = 0
        self.tidied_for: object = None

    def copy_of(self, key: str, files: Mapping[str, Version]) -> Copy:
        """Where it lies or would lie. `files` is the key itself, or all below a folder's key."""
        digest = sha256(repr(sorted(files.items())).encode()).hexdigest()
        return Copy(key, self._root / key / f"@{digest[:32]}")

    def copies(self, below: str = "") -> Iterator[Copy]:
        for parent, folders, _files in os.walk(self._root / below):
            for name in [name for name in folders if name.startswith("@")]:
                folders.remove(name)
                yield Copy(Path(parent).relative_to(self._root).as_posix(), Path(parent, name))

    def add(self, copy: Copy, finished: Path) -> None:
        self._root.mkdir(mode=0o700, exist_ok=True)
        os.utime(finished)  # Else a long download would be trimmed at once, and begin again.
        self._added_bytes += Copy(copy.key, finished).size()
        while finished.exists() and not copy.folder.exists():
            try:
                copy.folder.parent.mkdir(parents=True, exist_ok=True)
                finished.rename(copy.folder)
            except FileNotFoundError:
                continue  # Another process has just removed the empty folder.
            except OSError:
                if not copy.folder.exists():  # Else another has added the same.
                    raise
        if self._added_bytes > self._limit_bytes / 20:  # Measuring it all takes a while.
            self.trim()

    def remove(self, copy: Copy) -> None:
        with suppress(FileNotFoundError):
            # Renamed first, so that half of a folder never passes for the whole.
            shutil.rmtree(copy.folder.rename(copy.folder.with_name(f"@{uuid4()}")))
        with suppress(OSError):
            for key in [Path(copy.key), *Path(copy.key).parents[:-1]]:
                (self._root / key).rmdir()

    def trim(self, free_bytes: int = 0) -> None:
        """To its limit, and by at least `free_bytes`. What was used longest ago goes first."""
        self._added_bytes, found = 0, []
        for copy in self.copies():
            with suppress(FileNotFoundError):
                found.append((copy.folder.stat().st_mtime, copy.size(), copy))
        excess = max(sum(size for _, size, _ in found) - self._limit_bytes, free_bytes)
        for _used_at, size, copy in sorted(found, key=lambda each: each[0]):
            with suppress(FileNotFoundError):
                if excess > 0 and not copy.is_in_use():
                    self.remove(copy)
                    excess -= size
