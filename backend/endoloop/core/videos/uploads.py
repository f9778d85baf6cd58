"""Files on their way in. Each account has its own folder, and can reach no other.

The size of an upload's file is the only record of how far it is, so no crash can leave the two
at odds.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from endoloop.core.accounts.tables import UserRow
from endoloop.core.kinds import kind_of
from endoloop.core.projects.service import visible_projects
from endoloop.kit import keys
from endoloop.kit.db import Installation, Transaction, now
from endoloop.kit.errors import ConflictError, ForbiddenError, InputError, NotFoundError
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage
from endoloop.media.limits import MAX_BYTES

ABANDONED_AFTER = timedelta(days=5)
PIECE_TYPE = "application/offset+octet-stream"


@dataclass(frozen=True)
class Upload:
    path: Path
    size: int
    """In bytes, once it is whole."""
    filename: str | None
    """On the user's computer."""

    @property
    def received(self) -> int:
        return self.path.stat().st_size

    def write(self, file: BinaryIO, data: bytes) -> None:
        """Takes no lock, which a request on a dead connection would hold for minutes.

        Should that request wake up, it finds that another has moved the file's end.
        """
        if file.tell() != os.fstat(file.fileno()).st_size:
            raise ConflictError("The upload does not go on at this offset.")
        if file.tell() + len(data) > self.size:
            raise InputError(f"The upload is longer than the {self.size} bytes announced.")
        file.write(data)
        file.flush()


def require_use_for_uploads(db: Transaction, user: UserRow) -> None:
    """Researchers add models, and each kind of project says who adds its videos."""
    if user.role != "admin" and not any(
        user.role in {"researcher", kind_of(project).adder}
        for project in db.scalars(visible_projects(user))
    ):
        raise ForbiddenError("You are in no project that you may add files to. Ask an admin.")


def largest_upload(settings: Settings) -> int:
    return min(settings.max_upload_bytes, MAX_BYTES)


def begin_upload(installation: Installation, user: UserRow, size: int, filename: str | None) -> str:
    """Returns its id."""
    if size > (limit := largest_upload(installation.settings)):
        raise InputError(
            f"{filename or 'The file'}: it has {size / 1e9:,.1f} GB, and the limit for an upload "
            f"is {limit / 1e9:g} GB (ENDOLOOP_MAX_UPLOAD_BYTES)."
        )
    storage = installation.storage
    storage.require_space(size)
    upload_id = uuid4().hex
    description = json.dumps({"size": size, "filename": filename})
    storage.local.write_bytes(keys.upload_description(user.id, upload_id), description.encode())
    storage.local.path(keys.upload(user.id, upload_id)).touch()
    return upload_id


def get_upload(storage: Storage, user: UserRow, upload_id: str) -> Upload:
    path = storage.local.path(keys.upload(user.id, upload_id))
    if not path.exists():
        raise NotFoundError("There is no such upload.")
    return Upload(path, **json.loads(path.with_suffix(".info").read_bytes()))


def finished_upload(storage: Storage, user: UserRow, upload_id: str) -> tuple[Path, str | None]:
    """The uploaded file, and the name that it had on the user's computer."""
    upload = get_upload(storage, user, upload_id)
    if upload.received != upload.size:
        raise InputError("The upload has not finished.")
    return upload.path, upload.filename


def list_uploads(storage: Storage) -> Iterator[Upload]:
    """Everyone's. A crash may have left one without its file."""
    for description in storage.local.path(keys.UPLOADS).glob("*/*.info"):
        with suppress(FileNotFoundError):
            yield Upload(description.with_suffix(""), **json.loads(description.read_bytes()))


def forget_upload(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_suffix(".info").unlink(missing_ok=True)


def forget_uploads(storage: Storage, user: UserRow, upload_ids: list[str]) -> None:
    for upload_id in upload_ids:
        storage.local.delete(keys.upload(user.id, upload_id))
        storage.local.delete(keys.upload_description(user.id, upload_id))


def delete_abandoned_uploads(storage: Storage) -> None:
    """They are patients' footage that no page lists, so nobody else could delete them."""
    oldest_kept = (now() - ABANDONED_AFTER).timestamp()
    for description in storage.local.path(keys.UPLOADS).glob("*/*.info"):
        path = description.with_suffix("")
        with suppress(FileNotFoundError):  # Added to a project, or deleted by another worker.
            if path.stat().st_mtime < oldest_kept:
                forget_upload(path)
