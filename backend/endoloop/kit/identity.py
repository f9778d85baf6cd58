"""What ties a database to its data folder or bucket: an id, kept in both.

Rows name files by their ids, so with another's folder they would read and overwrite its footage.
"""

import fcntl
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.kit import keys
from endoloop.kit.bundled import RELEASE
from endoloop.kit.db import Base, Installation
from endoloop.kit.errors import EndoloopError
from endoloop.kit.storage import Storage


class InstallationRow(Base):
    """There is one."""

    __tablename__ = "installation"

    id: Mapped[str] = mapped_column(primary_key=True)
    server_release: Mapped[str | None]
    server_reserve_bytes: Mapped[int | None] = mapped_column(sa.BigInteger)


def introduce_server(installation: Installation) -> None:
    reserve = installation.settings.reserve_bytes
    own = sa.update(InstallationRow).values(server_release=RELEASE, server_reserve_bytes=reserve)
    with installation.transaction() as db:
        db.execute(own)


def keep_servers_reserve(installation: Installation) -> None:
    """For a worker, unless it has been given its own."""
    with installation.transaction(read_only=True) as db:
        reserve = db.scalar(sa.select(InstallationRow.server_reserve_bytes))
    if reserve is not None and "reserve_bytes" not in installation.settings.model_fields_set:
        installation.storage = replace(installation.storage, reserve_bytes=reserve)


def pair_with_folder(connection: sa.Connection, storage: Storage) -> None:
    """Give a new database and a new folder their id, or check that both have the same."""
    storage.require_erasable()
    if connection.scalar(sa.select(InstallationRow.id)) or storage.exists(keys.INSTALLATION_ID):
        require_own_folder(connection, storage)
    else:
        connection.execute(sa.insert(InstallationRow).values(id=_mark(storage)))


def renew_id(connection: sa.Connection, storage: Storage) -> None:
    """For a copy, which must not pass for its original."""
    connection.execute(sa.update(InstallationRow).values(id=_mark(storage)))


def require_own_folder(connection: sa.Connection, storage: Storage) -> None:
    marker = keys.INSTALLATION_ID
    own_id = connection.scalar(sa.select(InstallationRow.id))
    if own_id is None:
        raise EndoloopError(
            f"{storage} belongs to another database than {connection.engine.url}, which is "
            "new. Check ENDOLOOP_DATABASE_URL. To change databases, back up and restore."
        )
    if not storage.exists(marker) or storage.read_bytes(marker).strip() != own_id.encode():
        raise EndoloopError(
            f"{storage} is not the {noun_of(storage)} of {connection.engine.url}. "
            f"{advice_on(storage)}"
        )


def noun_of(storage: Storage) -> str:
    return "bucket" if storage.is_remote else "data folder"


def advice_on(storage: Storage) -> str:
    """For storage that lacks the id."""
    if storage.is_remote:
        return "Check ENDOLOOP_STORAGE_URL. `endoloop move-to-bucket` moves a data folder's files."
    if storage.exists(keys.MOVED_ID):
        return "Its files have been moved to a bucket: set ENDOLOOP_STORAGE_URL."
    return "Check --data-dir or ENDOLOOP_DATA_DIR, and that the folder is mounted."


def mark_as_in_use(installation: Installation) -> None:
    """For as long as it is open, its files cannot be moved away from under it."""
    if not installation.storage.is_remote:
        installation.use_lock = installation.storage.path(keys.INSTALLATION_ID).open("rb")
        with suppress(OSError):  # Not every network folder has locks.
            fcntl.flock(installation.use_lock, fcntl.LOCK_SH)


def _mark(storage: Storage) -> str:
    new_id = uuid4().hex
    storage.write_bytes(keys.INSTALLATION_ID, f"{new_id}\n".encode())
    return new_id
