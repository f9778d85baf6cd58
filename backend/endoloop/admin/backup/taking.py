"""Backing up a running installation, without a lock.

A backup is the rows and the files of one moment: the database's snapshot begins between two
listings of the files that agree. If a listed file changes before it has been copied, a later
moment is taken, and what was copied already is kept.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from endoloop.admin.backup import rows
from endoloop.admin.backup.files import copy_version, list_files
from endoloop.admin.backup.manifest import (
    FILES,
    FORMAT,
    TABLES,
    Content,
    Manifest,
    seal,
    table_path,
)
from endoloop.core.audit import service as audit
from endoloop.kit.bundled import RELEASE
from endoloop.kit.db import Installation, now
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.migrate import revision_of, revisions
from endoloop.kit.progress import Progress
from endoloop.kit.storage import Storage, Version

_MOST_ATTEMPTS = 50


def take_backup(installation: Installation, backup: Path, report: Progress) -> Manifest:
    _require_room(installation.storage, backup)
    with _removed_on_failure(backup):
        for part in (TABLES, FILES):
            (backup / part).mkdir(mode=0o700)
        manifest = _copy_one_moment(installation, backup, report)
        seal(backup, manifest)
    _record(installation, manifest)
    return manifest


def _copy_one_moment(installation: Installation, backup: Path, report: Progress) -> Manifest:
    copies = _Copies(installation.storage, backup / FILES)
    for _ in range(_MOST_ATTEMPTS):
        files = list_files(installation.storage)
        manifest = _dump_tables(installation, files, backup)
        if manifest and copies.update(files, report):
            return manifest.model_copy(update={"files": copies.contents})
    raise ConflictError("Files kept changing. Back up again when fewer jobs are running.")


def _dump_tables(
    installation: Installation, files: dict[str, Version], backup: Path
) -> Manifest | None:
    with installation.transaction(read_only=True) as db:
        connection = db.connection()
        revision = revision_of(connection)  # The first query begins the snapshot.
        if list_files(installation.storage) != files:
            return None
        return Manifest(
            format=FORMAT,
            release=RELEASE,
            revision=str(revision),
            taken_at=now(),
            tables={
                table.name: rows.dump(connection, table, table_path(backup, table.name))
                for table in rows.reflect(connection)
            },
            files={},
        )


def _record(installation: Installation, manifest: Manifest) -> None:
    if manifest.revision == revisions()[-1]:  # This release may not write to older tables.
        with installation.transaction() as db:
            audit.record(db, "back_up", audit.command_line())


class _Copies:
    def __init__(self, storage: Storage, folder: Path) -> None:
        self.contents: dict[str, Content] = {}
        self._versions: dict[str, Version] = {}
        self._storage = storage
        self._folder = folder

    def update(self, files: dict[str, Version], report: Progress) -> bool:
        """True if the copies are now exactly these files."""
        for key in [key for key, version in self._versions.items() if files.get(key) != version]:
            self._drop(key)
        done, total = 0, sum(version.size for version in files.values()) or 1
        for key, version in files.items():
            if key not in self._versions:
                self._copy(key, version)
            done += version.size
            report(done / total)
        return self._versions == files

    def _copy(self, key: str, version: Version) -> None:
        if content := copy_version(self._storage, key, version, self._folder / key):
            self._versions[key], self.contents[key] = version, content
        else:
            self._drop(key)

    def _drop(self, key: str) -> None:
        self._versions.pop(key, None)
        self.contents.pop(key, None)
        (self._folder / key).unlink(missing_ok=True)


def _require_room(storage: Storage, backup: Path) -> None:
    if backup.resolve().is_relative_to(storage.root):
        raise InputError(f"{backup}: lies in the data folder. Back up to another place.")
    if backup.exists() and any(backup.iterdir()):
        raise InputError(f"{backup}: is not empty. Name a new folder for each backup.")
    disk = next(folder for folder in (backup, *backup.resolve().parents) if folder.exists())
    needed = sum(version.size for version in list_files(storage).values())
    is_shared = disk.stat().st_dev == storage.root.stat().st_dev
    spare = shutil.disk_usage(disk).free - storage.reserve_bytes * is_shared
    if needed > spare:
        raise InputError(
            f"{backup}: the backup needs {needed / 1e9:.1f} GB, "
            f"and its disk can spare {max(spare, 0) / 1e9:.1f} GB."
        )


@contextmanager
def _removed_on_failure(backup: Path) -> Iterator[None]:
    """Half a backup is of no use, and is patient data all the same."""
    backup.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(backup, ignore_errors=True)
        raise
