"""Storage in a bucket. The data folder then holds only what is this machine's own."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from uuid import uuid4

from endoloop.kit import keys
from endoloop.kit.errors import EndoloopError, StorageUnavailableError
from endoloop.kit.settings import Settings
from endoloop.kit.storage.cache import Cache, Copy
from endoloop.kit.storage.files import StoredFile, Version
from endoloop.kit.storage.folder import Storage
from endoloop.kit.storage.s3 import Bucket

_TIDY_EVERY_S = 1800


@dataclass(frozen=True, kw_only=True)
class BucketStorage(Storage):
    bucket: Bucket
    cache: Cache
    _sent_ahead: dict[tuple[str, Path], Callable[[], None]] = field(
        default_factory=dict, compare=False
    )
    _open_scratch: list[Path] = field(default_factory=list, compare=False)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        cache = Cache(settings.data_dir / keys.CACHE, settings.storage_cache_bytes)
        return cls(settings.data_dir, settings.reserve_bytes, bucket=Bucket(settings), cache=cache)

    def __str__(self) -> str:
        return self.bucket.url

    @property
    def local(self) -> Storage:
        return Storage(self.root, self.reserve_bytes, self.scratch_key)

    def path(self, key: str) -> Path:
        """Asks the bucket each time, so a copy is never stale."""
        holder, files = self._holder(), self._files_of(key)
        while files and not (copy := self.cache.copy_of(key, files)).use(holder):
            with suppress(FileNotFoundError):  # It has been replaced or deleted meanwhile.
                self._download(copy, files)
            # Again, since a recall that came during the download has not seen this copy.
            if (files_now := self._files_of(key)) != files:
                self.cache.remove(copy)
            files = files_now
        return self.cache.copy_of(key, files).path

    def open(self, key: str) -> StoredFile:
        if (version := self.bucket.version(key)) is None:
            raise FileNotFoundError(key)
        return self.bucket.open(key, version)

    def exists(self, key: str) -> bool:
        return self.bucket.version(key) is not None

    def read_bytes(self, key: str) -> bytes:
        return self.bucket.read_bytes(key)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with super().scratch() as folder:
            self._open_scratch.append(folder)
            try:
                yield folder
            finally:
                self._open_scratch.remove(folder)

    @contextmanager
    def sending_ahead(self, files: Mapping[str, Path]) -> Iterator[None]:
        with ExitStack() as uploads:
            for each in files.items():
                self._sent_ahead[each] = uploads.enter_context(self.bucket.uploading(*each))
                uploads.callback(self._sent_ahead.pop, each, None)
            yield

    def put(self, key: str, finished: Path) -> None:
        if complete := self._sent_ahead.pop((key, finished), None):
            complete()
        else:
            self.bucket.upload(key, finished)

    def copy_in(self, key: str, original: Path) -> None:
        self.put(key, original)

    def keys_in(self, folder_key: str) -> list[str]:
        return self.bucket.keys_in(folder_key)

    def walk(self, is_skipped: Callable[[str], bool]) -> dict[str, Version]:
        return {
            key: version
            for key, version in self.bucket.all_below("").items()
            if not any(is_skipped(str(each)) for each in [key, *Path(key).parents[:-1]])
        }

    def delete(self, key: str) -> None:
        for copy in list(self.cache.copies(key)):
            self.cache.remove(copy)
        self.bucket.delete([key, *self.bucket.all_below(key)])

    def cut_off(self, key: str) -> None:
        self.delete(key)  # Each read asks the bucket.

    def recall_copies(self) -> None:
        self.write_bytes(keys.LAST_RECALL, uuid4().hex.encode())

    def tidy_copies(self) -> None:
        """Looks at each copy when a process starts, after a recall, and now and then."""
        occasion = self.bucket.version(keys.LAST_RECALL), time.time() // _TIDY_EVERY_S
        if occasion != self.cache.tidied_for:
            for copy in list(self.cache.copies()):
                if copy != self.cache.copy_of(copy.key, self._files_of(copy.key)):
                    self.cache.remove(copy)
            self.cache.trim()
            self.cache.tidied_for = occasion

    def is_reachable(self) -> bool:
        with suppress(StorageUnavailableError):
            return self.exists(keys.INSTALLATION_ID)
        return False

    def require_erasable(self) -> None:
        if self.bucket.keeps_old_versions(keys.TRIAL):
            raise EndoloopError(
                f"{self} keeps old versions of its files, so nothing could be erased or masked. "
                "Use a bucket without versioning."
            )

    def require_space(self, size: int) -> None:
        if (lacking := size - self.spare_bytes()) > 0:
            self.cache.trim(lacking)
        super().require_space(size)

    def _files_of(self, key: str) -> dict[str, Version]:
        version = self.bucket.version(key)
        return {key: version} if version else self.bucket.all_below(key)

    def _holder(self) -> Path | None:
        """A job may open a path hours later. The server opens one at once."""
        if self.scratch_key == keys.SCRATCH:
            return None
        (own := self.root / self.scratch_key).mkdir(parents=True, exist_ok=True)
        return self._open_scratch[-1] if self._open_scratch else own

    def _download(self, copy: Copy, files: Mapping[str, Version]) -> None:
        self.require_space(sum(version.size for version in files.values()))
        with self.local.scratch() as scratch:
            finished = scratch / "copy"
            for key, version in files.items():
                path = finished / Path(key).relative_to(Path(copy.key).parent)
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
                with self.bucket.open(key, version) as stored, path.open("wb") as file:
                    file.writelines(stored.blocks())
                    file.flush()
                    os.fsync(file.fileno())  # Else a power cut could leave half of it.
            self.cache.add(copy, finished)
