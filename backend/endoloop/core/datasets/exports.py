"""Exports that are kept on the server, and whether they may still be sent."""

from collections import Counter
from contextlib import suppress
from functools import partial

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.datasets.footage import is_masked_since
from endoloop.core.datasets.schemas import DatasetExport, DatasetSettings, Snapshot
from endoloop.core.datasets.tables import DatasetExportRow, SnapshotRow, SnapshotVideoRow
from endoloop.core.exchange.exports import formats_for
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, InputError
from endoloop.kit.storage import Storage


def footage_key(export_id: int, member: SnapshotVideoRow) -> str:
    return keys.exported_footage(member.video_id, export_id, member.video.mask_revision)


def require_layout(project: ProjectRow, settings: DatasetSettings) -> None:
    offered = ["standard", *(each.name for each in formats_for(project))]
    if settings.layout not in offered:
        raise InputError(f"A {project.kind} project has no {settings.layout} layout.")


def start(db: Transaction, snapshot: SnapshotRow, settings: DatasetSettings) -> DatasetExportRow:
    """The same settings give the same export, whose job then makes only what is missing."""
    require_layout(snapshot.project, settings)
    db.lock(snapshot)
    stored = settings.model_dump()
    row = next((each for each in snapshot.exports if each.settings == stored), None)
    row = row or db.insert(DatasetExportRow(snapshot=snapshot, settings=stored))
    if not (row.job_id and (row.job.state in UNFINISHED or _is_ready(db.storage, row))):
        row.job = jobs.enqueue(db, "export", snapshot.project_id, row.id)
    audit.note(db, detail=f"snapshot #{snapshot.id}, as {settings.footage}")
    return row


def require_sendable(db: Transaction, row: DatasetExportRow, to: UserRow) -> None:
    export = describe_export(db, row, to)
    if export.is_withheld:
        raise ForbiddenError("This holds labels of what you are rating. Hand that in first.")
    if not export.is_ready:
        raise ConflictError(
            "This export is not ready: its job is not done, or a mask has changed since. "
            "Ask for it again."
        )


def note_departure(db: Transaction, snapshot: SnapshotRow, settings: DatasetSettings) -> None:
    """In each video's history, so that an admin can tell where an erased one has gone."""
    audit.note(
        db,
        project_id=snapshot.project_id,
        video_ids=[member.video_id for member in snapshot.videos],
        detail=f"snapshot #{snapshot.id}, as {settings.footage} ({', '.join(settings.sources)})",
    )


def delete_export(db: Transaction, row: DatasetExportRow) -> None:
    _stop_and_free(db, row)
    audit.note(db, detail=f"an export of snapshot #{row.snapshot_id}")
    db.delete(row)


def delete_snapshot(db: Transaction, snapshot: SnapshotRow, by: UserRow) -> None:
    if by.role != "admin" and snapshot.author_id != by.id:
        raise ForbiddenError("Only an admin, or whoever took a snapshot, can delete it.")
    db.lock(snapshot)
    for row in snapshot.exports:
        _stop_and_free(db, row)
    audit.note(db, detail=f"snapshot #{snapshot.id}")
    db.delete(snapshot)


def describe_export(db: Transaction, row: DatasetExportRow, to: UserRow) -> DatasetExport:
    members = row.snapshot.videos
    hidden = kind_of(row.snapshot.project).exports.hidden_from(db, to)
    return DatasetExport.of(
        row,
        is_ready=_is_ready(db.storage, row),
        is_withheld=any(member.video_id in hidden for member in members),
        size=sum(_size(db.storage, footage_key(row.id, member)) for member in members),
    )


def describe_snapshot(db: Transaction, snapshot: SnapshotRow, to: UserRow) -> Snapshot:
    return Snapshot.of(
        snapshot,
        videos=Counter(member.split for member in snapshot.videos),
        patients=len({member.patient for member in snapshot.videos}),
        videos_masked_since=sum(map(is_masked_since, snapshot.videos)),
        exports=[describe_export(db, row, to) for row in snapshot.exports],
    )


def _stop_and_free(db: Transaction, row: DatasetExportRow) -> None:
    jobs.cancel(db, row.job)
    for member in row.snapshot.videos:
        db.after_commit.append(partial(db.storage.delete, keys.export(member.video_id, row.id)))


def _is_ready(storage: Storage, row: DatasetExportRow) -> bool:
    parts = (footage_key(row.id, member) for member in row.snapshot.videos)
    return row.job.state == "done" and all(map(storage.exists, parts))


def _size(storage: Storage, key: str) -> int:
    with suppress(FileNotFoundError):
        return storage.size(key)
    return 0
