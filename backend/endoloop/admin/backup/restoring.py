"""Restoring a backup into an empty database and an empty data folder or bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from endoloop.admin.backup import rows
from endoloop.admin.backup.files import list_files
from endoloop.admin.backup.manifest import FILES, Manifest, read_manifest, table_path, verify
from endoloop.core.audit import service as audit
from endoloop.core.jobs import leases
from endoloop.core.jobs.tables import UNFINISHED, JobRow, WorkerRow
from endoloop.kit import keys
from endoloop.kit.bundled import RELEASE
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.identity import noun_of, renew_id
from endoloop.kit.migrate import connect, migrating, revisions, upgrade
from endoloop.kit.progress import Progress, part_of
from endoloop.kit.storage import Storage


def read_restorable(backup: Path) -> Manifest:
    manifest = read_manifest(backup)
    if manifest.revision not in revisions():
        raise InputError(
            f"{backup}: is of Endoloop {manifest.release} (tables {manifest.revision}), which is "
            f"later than this {RELEASE}. Install that release."
        )
    return manifest


def restore_backup(
    installation: Installation, backup: Path, manifest: Manifest, report: Progress
) -> None:
    """The rows are one commit, made once every file is in place."""
    storage = installation.storage
    with connect(installation) as connection:
        _require_empty_database(connection)
    if storage.exists(keys.INSTALLATION_ID) or list_files(storage):
        raise ConflictError(f"{storage} is not empty. Restore into a new {noun_of(storage)}.")
    storage.require_erasable()
    if not storage.is_remote:
        storage.require_space(manifest.size)
    verify(backup, manifest, part_of(report, 0, 0.4))

    with migrating(installation) as connection:
        _require_empty_database(connection)  # Again, now that nothing else can migrate it.
        upgrade(connection, manifest.revision)
        _load_tables(connection, backup, manifest)
        upgrade(connection)
        with _emptied_on_failure(storage, manifest):
            _copy_files(storage, backup, manifest, part_of(report, 0.4, 1))
            renew_id(connection, storage)
    with installation.transaction() as db:
        _resume_jobs(db)
        audit.note(db, detail=f"Taken on {manifest.taken_at:%Y-%m-%d at %H:%M} UTC")
        audit.record(db, "restore", audit.command_line())


def _require_empty_database(connection: sa.Connection) -> None:
    if sa.inspect(connection).get_table_names():
        raise ConflictError(
            f"{connection.engine.url} is not empty. Restore into a new database, "
            "before `endoloop serve` or `migrate` has run on it."
        )


def _load_tables(connection: sa.Connection, backup: Path, manifest: Manifest) -> None:
    tables = rows.reflect(connection)
    if odd := {table.name for table in tables} ^ manifest.tables.keys():
        raise InputError(f"{backup}: its tables are not Endoloop's: {', '.join(sorted(odd))}.")
    try:
        with rows.references_checked_last(connection, tables):
            for table in tables:
                last_id = manifest.tables[table.name].last_id
                rows.load(connection, table, table_path(backup, table.name), last_id)
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).splitlines()[0]
        raise InputError(f"{backup}: the database refuses its rows: {cause}") from error


def _copy_files(storage: Storage, backup: Path, manifest: Manifest, report: Progress) -> None:
    copied, total = 0, manifest.size or 1
    for key, content in manifest.files.items():
        storage.copy_in(key, backup / FILES / key)
        copied += content.size
        report(copied / total)


@contextmanager
def _emptied_on_failure(storage: Storage, manifest: Manifest) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for key in [*manifest.files, keys.INSTALLATION_ID]:
            storage.delete(key)
        raise


def _resume_jobs(db: Transaction) -> None:
    """Their workers and their messages belong to the old installation."""
    db.execute(sa.delete(WorkerRow))
    for job in db.scalars(sa.select(JobRow).where(JobRow.state.in_(UNFINISHED))).all():
        leases.requeue(db, job)
