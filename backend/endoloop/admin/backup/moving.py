"""Moving a data folder's files into a bucket.

The installation's id says which of the two is in use. It leaves the folder once every file has been
read back from the bucket, and reaches the bucket only after that, so both can never be in use.
"""

import fcntl
import hashlib
import json
from contextlib import nullcontext
from dataclasses import astuple

from endoloop.core.jobs import presence
from endoloop.kit import keys
from endoloop.kit.db import Installation
from endoloop.kit.errors import ConflictError, EndoloopError, InputError
from endoloop.kit.migrate import open_current
from endoloop.kit.progress import Progress
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage, Version, flush_to_disk, open_storage


def move_files(settings: Settings, report: Progress) -> list[Version]:
    """Copies while the service runs, and finishes once it does not. Returns the bucket's files."""
    if not (bucket := open_storage(settings)).is_remote:
        raise InputError("Set ENDOLOOP_STORAGE_URL to the bucket that the files should go to.")
    folder = bucket.local
    if not folder.exists(keys.MOVED_ID):
        installation = open_current(settings.model_copy(update={"storage_url": None}))
        with installation.use_lock or nullcontext():  # Released before the switch.
            _claim(bucket, folder.read_bytes(keys.INSTALLATION_ID))
            _mirror(folder, bucket, report)
        _leave_folder(installation, bucket, report)
    own_id = folder.read_bytes(keys.MOVED_ID)
    if own_id not in {_text_of(bucket, keys.MOVING_FROM), _text_of(bucket, keys.INSTALLATION_ID)}:
        raise ConflictError(f"The files of {folder} have been moved to another bucket.")
    bucket.write_bytes(keys.INSTALLATION_ID, own_id)
    bucket.delete(keys.MOVING_FROM)
    for key in (*keys.SHARED_FOLDERS, keys.MOVE_JOURNAL):
        folder.delete(key)  # No erasure would reach them here.
    return list(_shared_files(bucket).values())


def _claim(bucket: Storage, own_id: bytes) -> None:
    """What is in a claimed bucket may be deleted, so it has to be empty at first."""
    if _text_of(bucket, keys.MOVING_FROM) != own_id:
        if bucket.walk(lambda _key: False):
            raise ConflictError(f"{bucket} is not empty. Name a new bucket, or a folder in one.")
        bucket.require_erasable()
        bucket.write_bytes(keys.MOVING_FROM, own_id)


def _leave_folder(installation: Installation, bucket: Storage, report: Progress) -> None:
    folder = installation.storage
    still_running = ConflictError(
        "The files are copied, and the folder is still in use. Stop the server and the workers, "
        "and run this again: it then copies only what has changed."
    )
    with installation.transaction(read_only=True) as db:
        if presence.list_online(db):  # A lock may not be seen from another machine.
            raise still_running
    with (marker := folder.path(keys.INSTALLATION_ID)).open("r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise still_running from None
        if not _mirror(folder, bucket, report):
            raise still_running
        marker.rename(folder.path(keys.MOVED_ID))
        flush_to_disk(folder.root)


def _mirror(folder: Storage, bucket: Storage, report: Progress) -> bool:
    """True if the bucket now holds just what the folder does."""
    files, copies = _shared_files(folder), _shared_files(bucket)
    for key in copies.keys() - files.keys():
        bucket.delete(key)
    is_whole, done, total = True, 0, sum(version.size for version in files.values()) or 1
    with folder.path(keys.MOVE_JOURNAL).open("a+") as journal:
        journal.seek(0)
        verified = set(journal.read().splitlines())
        for key, version in files.items():
            if key not in copies or _entry(key, version, copies[key]) not in verified:
                if copy := _copy(folder, bucket, key, version):
                    print(f"\n{_entry(key, version, copy)}", end="", file=journal, flush=True)
                else:
                    is_whole = False
            done += version.size
            report(done / total)
    return is_whole and _shared_files(folder) == files


def _copy(folder: Storage, bucket: Storage, key: str, version: Version) -> Version | None:
    """The copy's version, once it has been read back. None if the original has changed."""
    try:
        bucket.copy_in(key, folder.path(key))
        (copy, read_back), (now, original) = _checksum(bucket, key), _checksum(folder, key)
    except FileNotFoundError:
        return None
    if now != version:
        return None
    if read_back != original:
        raise EndoloopError(f"{bucket}/{key} differs from what was sent. Nothing has been moved.")
    return copy


def _checksum(storage: Storage, key: str) -> tuple[Version, str]:
    digest = hashlib.sha256()
    with storage.open(key) as file:
        for block in file.blocks():
            digest.update(block)
        return file.version, digest.hexdigest()


def _entry(key: str, original: Version, copy: Version) -> str:
    return json.dumps([key, astuple(original), astuple(copy)])


def _shared_files(storage: Storage) -> dict[str, Version]:
    return storage.walk(lambda key: key.partition("/")[0] not in keys.SHARED_FOLDERS)


def _text_of(storage: Storage, key: str) -> bytes | None:
    return storage.read_bytes(key) if storage.exists(key) else None
