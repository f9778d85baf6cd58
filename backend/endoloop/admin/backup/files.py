"""Which of an installation's files are backed up, and copying them while they may change."""

import hashlib
import os
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from endoloop.admin.backup.manifest import Content
from endoloop.kit import keys
from endoloop.kit.storage import Storage, Version

_LEFT_OUT = (
    *(*keys.LOCAL, keys.INSTALLATION_ID, "lost+found"),
    *(keys.LAST_RECALL, keys.TRIAL, keys.MOVING_FROM),
    # Work under way, which changes all the time and is simply done again.
    *("videos/*/features/*-chunks", "projects/*/checkpoints"),
    # As large as the footage, and made again from a snapshot, which is all in the tables.
    "videos/*/exports",
)


def list_files(storage: Storage) -> dict[str, Version]:
    return storage.walk(lambda key: any(fnmatchcase(key, pattern) for pattern in _LEFT_OUT))


def copy_version(storage: Storage, key: str, version: Version, target: Path) -> Content | None:
    """None if that version is gone."""
    target.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with suppress(FileNotFoundError), storage.open(key) as original, target.open("wb") as copy:
        for block in original.blocks():
            digest.update(block)
            copy.write(block)
        copy.flush()
        os.fsync(copy.fileno())
        if (original.version, copy.tell()) == (version, version.size):
            return Content(size=version.size, sha256=digest.hexdigest())
    return None
