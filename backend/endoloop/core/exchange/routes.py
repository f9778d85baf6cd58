from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from endoloop.core.accounts.access import Admin, Researcher
from endoloop.core.accounts.recording import Acting, recorded
from endoloop.core.audit import service as audit
from endoloop.core.exchange import exports, imports, jobs, mappings
from endoloop.core.exchange.applying import Order
from endoloop.core.exchange.drafts import read_files
from endoloop.core.exchange.matching import VideoFinder
from endoloop.core.exchange.preview import preview
from endoloop.core.exchange.schemas import (
    DraftImport,
    ExportFormat,
    Import,
    ImportChoices,
    ImportPreview,
    NewSavedMapping,
    PendingImport,
    SavedMapping,
    Source,
)
from endoloop.core.exchange.tables import ImportRow, SavedMappingRow
from endoloop.core.exchange.timeline import timeline_of
from endoloop.core.projects.access import VisibleProject, get_visible
from endoloop.core.videos.service import list_videos
from endoloop.formats.writer import FormatName
from endoloop.kit.replies import Deferred
from endoloop.kit.web import Db, Id, installation_of, only_reads

router = APIRouter(tags=["exchange"])


def _admins_import(import_id: Id, admin: Admin, db: Db) -> ImportRow:
    imports.get(db, import_id)
    return get_visible(db, ImportRow, import_id, admin)


AdminsImport = Annotated[ImportRow, Depends(_admins_import)]


@router.post(
    "/projects/{project_id}/imports", status_code=201, dependencies=[recorded("draft_import")]
)
def draft_import(
    project: VisibleProject, files: list[UploadFile], admin: Admin, db: Db
) -> DraftImport:
    """Read label files, in any of the formats. Nothing changes until the draft is applied."""
    saved = mappings.list_mappings(db, project)
    # Reading takes seconds, and SQLite's write lock would hold up every answer meanwhile.
    db.commit()
    contents = [(file.filename or "The file", file.file.read()) for file in files]
    return DraftImport.of(imports.draft(db, project, read_files(project, contents, saved), admin))


@router.post("/imports/{import_id}/preview", dependencies=[recorded("view_labels")])
@only_reads
def preview_import(
    draft: AdminsImport,
    choices: ImportChoices,
    admin: Admin,
    db: Db,
    timeline: Annotated[
        Id | Literal["first"] | None, Query(description="The video whose timeline is wanted.")
    ] = None,
) -> ImportPreview:
    plan = imports.plan(db, draft, choices)
    drawn = timeline_of(plan, None if timeline == "first" else timeline) if timeline else None
    return preview(db, plan, admin, drawn)


@router.post("/imports/{import_id}/application", response_model=Import)
def apply_import(
    draft: AdminsImport, choices: ImportChoices, actor: Acting, request: Request
) -> Response:
    """Wholly or, while its preview has an obstacle, not at all.

    The reply comes when it is done. A large one is a job, which goes on if the connection ends.
    """

    def apply() -> Response:
        applied = jobs.fulfil(installation_of(request), draft.id, Order(actor, choices))
        return JSONResponse(applied.model_dump(mode="json"))

    return Deferred(apply)


@router.delete("/imports/{import_id}", status_code=204)
def undo_import(row: AdminsImport, actor: Acting, request: Request, db: Db) -> Response:
    """Bring back what an import replaced, or drop a draft."""
    if row.applied_at is None:
        imports.drop(db, row)
        audit.record(db, "undo_import", actor)
        return Response(status_code=204)

    def undo() -> Response:
        jobs.fulfil(installation_of(request), row.id, Order(actor, None))
        return Response(status_code=204)

    return Deferred(undo)


@router.delete(
    "/imports/{import_id}/draft", status_code=204, dependencies=[recorded("undo_import")]
)
def drop_draft(draft: AdminsImport, db: Db) -> None:
    """Refused once it has been applied, so that this never undoes an import."""
    imports.drop(db, draft)


@router.get("/projects/{project_id}/imports", dependencies=[recorded("view_videos")])
def list_imports(project: VisibleProject, _admin: Admin, db: Db) -> list[Import]:
    """Those that were applied, the newest first."""
    return imports.list_imports(db, project)


@router.get("/projects/{project_id}/pending-imports", dependencies=[recorded("view_videos")])
def list_pending_imports(project: VisibleProject, _admin: Admin, db: Db) -> list[PendingImport]:
    return jobs.list_pending(db, project)


@router.get("/projects/{project_id}/mappings")
def list_mappings(project: VisibleProject, _admin: Admin, db: Db) -> list[SavedMapping]:
    return mappings.list_mappings(db, project)


@router.post(
    "/projects/{project_id}/mappings", status_code=201, dependencies=[recorded("save_mapping")]
)
def save_mapping(
    project: VisibleProject, new: NewSavedMapping, _admin: Admin, db: Db
) -> SavedMapping:
    """Later imports read tables that have these columns with it."""
    return mappings.save(db, project, new)


@router.delete("/mappings/{mapping_id}", status_code=204, dependencies=[recorded("delete_mapping")])
def delete_mapping(mapping_id: Id, admin: Admin, db: Db) -> None:
    mappings.delete(db, get_visible(db, SavedMappingRow, mapping_id, admin))


@router.get("/projects/{project_id}/export-formats")
def list_export_formats(project: VisibleProject, _user: Researcher) -> list[ExportFormat]:
    return exports.formats_for(project)


@router.get(
    "/projects/{project_id}/export",
    response_class=Response,
    dependencies=[recorded("export_labels")],
)
def export_labels(
    project: VisibleProject,
    to: FormatName,
    user: Researcher,
    db: Db,
    include: Annotated[tuple[Source, ...], Query()] = exports.LABELLED,
    video_id: Id | None = None,
    track_id: Annotated[tuple[Id, ...], Query(description="By default all that are in use.")] = (),
) -> Response:
    """The labels of a project, or of one of its videos, as a file.

    If the file lacks something that was asked for, the header `Endoloop-Left-Out` says what:
    percent-encoded, a sentence on each line.
    """
    only = VideoFinder(list_videos(db, project)).get(video_id) if video_id else None
    file = exports.export(db, project, to, include, only, track_id, by=user)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}",
        "Cache-Control": "no-store",
    }
    if file.left_out:
        headers["Endoloop-Left-Out"] = quote("\n".join(file.left_out))
    return Response(file.data, media_type=file.media_type, headers=headers)
