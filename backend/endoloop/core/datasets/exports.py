"""Exports that are kept on the server, and whether they may still be sent."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sqlalchemy import Select, Text, cast, func, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.datasets.footage import is_masked_since
from endoloop.core.datasets.schemas import DatasetExport, DatasetSettings, Snapshot
from endoloop.core.datasets.tables import (
    DatasetExportRow,
    ExportedFootageRow,
    SnapshotRow,
    SnapshotVideoRow,
)
from endoloop.core.exchange.exports import formats_for
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, InputError
from endoloop.kit.storage import Storage

# JSON is compared as text, which both databases can.
_MASK_DIFFERS = SnapshotVideoRow.video.has(
    (cast(VideoRow.masked_regions, Text) != cast(SnapshotVideoRow.masked_regions, Text))
    | (cast(VideoRow.blanks, Text) != cast(SnapshotVideoRow.blanks, Text))
)


class _Progress(NamedTuple):
    is_ready: bool
    size: int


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
    if not (row.job_id and (row.job.state in UNFINISHED or _progress(db, row).is_ready)):
        row.is_itemised = True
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
    hidden = kind_of(row.snapshot.project).exports.hidden_from(db, to)
    rated = _members(row.snapshot).where(among(SnapshotVideoRow.video_id, hidden))
    is_withheld = bool(hidden and db.scalar(rated.limit(1)))
    return DatasetExport.of(row, is_withheld=is_withheld, **_progress(db, row)._asdict())


def describe_snapshot(db: Transaction, snapshot: SnapshotRow, to: UserRow) -> Snapshot:
    members, split = _members(snapshot), SnapshotVideoRow.split
    videos = dict(db.execute(members.with_only_columns(split, func.count()).group_by(split)).all())
    patients = members.with_only_columns(func.count(SnapshotVideoRow.patient.distinct()))
    return Snapshot.of(
        snapshot,
        videos=videos,
        patients=db.scalar(patients),
        videos_erased=snapshot.videos_taken - sum(videos.values()),
        videos_masked_since=sum(map(is_masked_since, db.scalars(members.where(_MASK_DIFFERS)))),
        exports=[describe_export(db, row, to) for row in snapshot.exports],
    )


def missing_footage(db: Transaction, row: DatasetExportRow) -> list[SnapshotVideoRow]:
    made = set(db.scalars(_made(row)))
    return [
        member
        for member in row.snapshot.videos
        if not (member.video_id in made and db.storage.exists(footage_key(row.id, member)))
    ]


def note_footage(db: Transaction, export_id: int, member: SnapshotVideoRow, size: int) -> None:
    """In the commit that stores it."""
    made = {"video_id": member.video_id, "mask_revision": member.video.mask_revision, "size": size}
    db.merge(ExportedFootageRow(export_id=export_id, **made))


def _stop_and_free(db: Transaction, row: DatasetExportRow) -> None:
    jobs.cancel(db, row.job)
    for member in row.snapshot.videos:
        db.after_commit.append(partial(db.storage.delete, keys.export(member.video_id, row.id)))


def _members(snapshot: SnapshotRow) -> Select[SnapshotVideoRow]:
    return select(SnapshotVideoRow).where(SnapshotVideoRow.snapshot_id == snapshot.id)


def _made(row: DatasetExportRow) -> Select[int]:
    """The videos whose footage has today's mask."""
    return (
        select(ExportedFootageRow.video_id)
        .join(VideoRow)
        .where(ExportedFootageRow.export_id == row.id)
        .where(ExportedFootageRow.mask_revision == VideoRow.mask_revision)
    )


def _progress(db: Transaction, row: DatasetExportRow) -> _Progress:
    is_done = row.job.state == "done"
    if not row.is_itemised:
        sizes = [_size(db.storage, footage_key(row.id, each)) for each in row.snapshot.videos]
        return _Progress(is_done and all(sizes), sum(sizes))
    figures = _made(row).with_only_columns(func.count(), func.sum(ExportedFootageRow.size))
    made, size = db.execute(figures).one()
    members = _members(row.snapshot)
    # A backup has these rows and none of their files, so one file answers for all.
    one = db.scalar(
        members.where(SnapshotVideoRow.video_id == _made(row).limit(1).scalar_subquery())
    )
    if one and not db.storage.exists(footage_key(row.id, one)):
        return _Progress(is_ready=False, size=0)
    return _Progress(
        is_done and made == db.scalar(members.with_only_columns(func.count())), size or 0
    )


def _size(storage: Storage, key: str) -> int:
    with suppress(FileNotFoundError):
        return storage.size(key)
    return 0
