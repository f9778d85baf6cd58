"""An import as it is kept: a draft until it is applied or dropped."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.exchange.drafts import Draft
from endoloop.core.exchange.files import ImportFile
from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.schemas import Import, ImportChoices
from endoloop.core.exchange.tables import ImportPartRow, ImportRow
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, NotFoundError

_DRAFT = TypeAdapter(Sequence[ImportFile])
_DRAFTS_LAST = timedelta(days=1)
_APPLIED = "This import has been applied already."


def get(db: Transaction, import_id: int) -> ImportRow:
    if row := db.get(ImportRow, import_id):
        return row
    raise NotFoundError(
        "This import is no longer kept: a preview ends after a day, or when one of the "
        "project's videos is erased. Choose its files again."
    )


def draft(db: Transaction, project: ProjectRow, read: Draft, by: UserRow | None) -> ImportRow:
    row = ImportRow(project=project, file_names=[file.name for file in read.files], author=by)
    row.draft, row.draft_tables = _DRAFT.dump_json(read.files), read.tables()
    abandoned = ImportRow.applied_at.is_(None) & (ImportRow.created_at < now() - _DRAFTS_LAST)
    db.execute(delete(ImportRow).where(abandoned))
    return db.insert(row)


def files_of(row: ImportRow, choices: ImportChoices) -> list[ImportFile]:
    read = Draft(_DRAFT.validate_json(_kept(row.draft)), lambda: _kept(row.draft_tables))
    return read.mapped(row.project, choices)


def plan(db: Transaction, row: ImportRow, choices: ImportChoices) -> Plan:
    return Plan(db, row.project, files_of(row, choices), choices)


def _kept(content: bytes | None) -> bytes:
    if content is None:
        raise ConflictError(_APPLIED)
    return content


def require_draft(row: ImportRow) -> None:
    if row.applied_at:
        raise ConflictError(_APPLIED)


def last_job(db: Transaction, row: ImportRow) -> JobRow | None:
    own = select(JobRow).filter_by(project_id=row.project_id, kind="import_labels")
    return db.scalar(own.filter_by(subject_id=row.id).order_by(JobRow.id.desc()).limit(1))


def drop(db: Transaction, row: ImportRow) -> None:
    if job := last_job(db, row):
        jobs.cancel(db, job)
    db.lock(row)
    require_draft(row)
    note(db, row, ())
    db.delete(row)


def note(db: Transaction, row: ImportRow, video_ids: Iterable[int]) -> None:
    detail = f"import {row.id}" + ("" if row.applied_at else ", a draft")
    audit.note(db, project_id=row.project_id, video_ids=video_ids, detail=detail)


def list_imports(db: Transaction, project: ProjectRow) -> list[Import]:
    applied = select(ImportRow).where(
        ImportRow.project == project, ImportRow.applied_at.is_not(None)
    )
    rows = db.scalars(applied.order_by(ImportRow.applied_at.desc())).all()
    # As columns, since an import may have thousands of videos.
    parts = (
        select(ImportPartRow.import_id, VideoRow.name, ImportPartRow.labels)
        .join(ImportPartRow.video)
        .where(among(ImportPartRow.import_id, [row.id for row in rows]))
        .order_by(ImportPartRow.video_id)
    )
    by_import = defaultdict(list)
    for import_id, name, labels in db.execute(parts).all():
        by_import[import_id].append((name, labels))
    return [_describe(row, by_import[row.id]) for row in rows]


def describe(row: ImportRow) -> Import:
    return _describe(row, [(part.video.name, part.labels) for part in row.parts])


def _describe(row: ImportRow, parts: Sequence[tuple[str, int]]) -> Import:
    return Import.of(
        row, video_names=[name for name, _ in parts], labels=sum(labels for _, labels in parts)
    )
