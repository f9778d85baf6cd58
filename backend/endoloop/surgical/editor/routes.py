from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request

from endoloop.core.accounts.access import SignedIn, Surgeon, require_author
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.videos.listing import AskedVideos
from endoloop.kit.errors import ConflictError
from endoloop.kit.paging import Paged
from endoloop.kit.revisions import Seen, SeenRevision
from endoloop.kit.web import Db, Position
from endoloop.surgical.access import SurgicalTrack, VisibleTier
from endoloop.surgical.editor import batches, lanes, marks, service, values
from endoloop.surgical.editor import timeline as tracks
from endoloop.surgical.editor.labelling import list_labelling
from endoloop.surgical.editor.schemas import (
    Lanes,
    NewEdit,
    NewMarks,
    NewVideoValue,
    Receipt,
    Timeline,
    VideoLabelling,
    VideoValue,
)
from endoloop.surgical.queue.concurrency import IN_TURN

router = APIRouter(tags=["editing"])


async def _require_named_rating(tier: VisibleTier, request: Request) -> None:
    """An outbox names its author. Those of releases without raters name no rating."""
    named = request.query_params
    if tier.rating and "author_id" in named and "rating_id" not in named:
        raise ConflictError(
            "This was a change to the project's labels, and you are now rating the operation. "
            "Send it again once you have handed in."
        )


_FROM_ITS_AUTHOR = [Depends(require_author), Depends(_require_named_rating)]
_READS = [IN_TURN, recorded("view_labels")]
_EDITS = [*_FROM_ITS_AUTHOR, recorded("edit_timeline")]
_UNDOES = [*_FROM_ITS_AUTHOR, recorded("undo_edit")]


@router.get("/projects/{project_id}/labelling", dependencies=[recorded("view_videos")])
def summarise_labelling(
    track: SurgicalTrack,
    asked: AskedVideos,
    page: Paged,
    user: SignedIn,
    db: Db,
    to_recheck: Annotated[bool, Query(description="Only those with labels to recheck.")] = False,
    to_label_in_full: Annotated[
        bool,
        Query(description="Only those that await it and have no rater; the caller's own first."),
    ] = False,
) -> list[VideoLabelling]:
    in_full_by = user if to_label_in_full else None
    return list_labelling(db, track, asked, page, to_recheck=to_recheck, in_full_by=in_full_by)


@router.get("/videos/{video_id}/timeline", dependencies=_READS)
def get_timeline(tier: VisibleTier, db: Db, with_model: bool = True) -> Timeline:
    return tracks.timeline(db, tier.require_kind("exclusive"), with_model=with_model)


@router.post("/videos/{video_id}/edits", status_code=201, dependencies=_EDITS)
def edit_timeline(
    tier: VisibleTier, edit: NewEdit, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Timeline:
    """Lay spans over the timeline, or confirm it. 409 if someone else has changed it."""
    seen = seen if edit.revision is None else Seen(edit.revision)
    service.edit(db, tier.require_kind("exclusive"), edit, seen, by=surgeon)
    audit.note(db, action="confirm_timeline" if edit.confirms else None)
    return tracks.timeline(db, tier)


@router.delete("/videos/{video_id}/edits/{key}", dependencies=_UNDOES)
def undo_edit(
    tier: VisibleTier, key: UUID, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Timeline:
    service.undo(db, tier.require_kind("exclusive"), key, seen, by=surgeon)
    return tracks.timeline(db, tier)


@router.get("/videos/{video_id}/marks", dependencies=_READS)
def get_marks(
    tier: VisibleTier,
    db: Db,
    known_revision: Annotated[Position | None, Query(description="Spares its lanes.")] = None,
) -> Lanes:
    """An overlapping track's intervals. Frames that are not reviewed are not absent."""
    return lanes.lanes(db, tier.require_kind("overlapping"), known_revision)


@router.post("/videos/{video_id}/marks", status_code=201, dependencies=_EDITS)
def add_marks(
    tier: VisibleTier, new: NewMarks, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Receipt:
    """Say of frames that a label is present, absent or unreviewed."""
    is_new = marks.add_marks(db, tier, new, seen, by=surgeon)
    return Receipt(revision=batches.revision(db, tier), is_new=is_new)


@router.delete("/videos/{video_id}/marks/{key}", dependencies=_UNDOES)
def undo_marks(
    tier: VisibleTier, key: UUID, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Receipt:
    is_new = batches.retract(db, tier.require_kind("overlapping"), key, seen, by=surgeon)
    return Receipt(revision=batches.revision(db, tier), is_new=is_new)


@router.get("/videos/{video_id}/value", dependencies=_READS)
def get_value(tier: VisibleTier, db: Db) -> VideoValue:
    """A whole-video track's value."""
    return values.value_of(db, tier.require_kind("whole_video"))


@router.post("/videos/{video_id}/value", status_code=201, dependencies=_EDITS)
def set_value(
    tier: VisibleTier, new: NewVideoValue, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Receipt:
    is_new = values.set_value(db, tier, new, seen, by=surgeon)
    return Receipt(revision=batches.revision(db, tier), is_new=is_new)


@router.delete("/videos/{video_id}/value/{key}", dependencies=_UNDOES)
def undo_value(
    tier: VisibleTier, key: UUID, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> Receipt:
    is_new = batches.retract(db, tier.require_kind("whole_video"), key, seen, by=surgeon)
    return Receipt(revision=batches.revision(db, tier), is_new=is_new)
