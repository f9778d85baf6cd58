"""A release and its mask are one commit, so members never get a picture without the mask."""

from collections.abc import Sequence

from sqlalchemy import Select, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.masking.service import apply_mask
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.release.schemas import CheckedVideo, Release
from endoloop.core.release.tables import screening_of
from endoloop.core.videos import holds
from endoloop.core.videos.listing import select_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, NotFoundError
from endoloop.kit.revisions import Seen
from endoloop.media.masking import NO_MASK, Mask
from endoloop.methods.screening import Proposal


def waiting_for(user: UserRow, project: ProjectRow) -> Select[VideoRow]:
    held = select_videos(project, VideoRow.held_for == "release")
    return held if user.role == "admin" else held.where(VideoRow.added_by_id == user.id)


def release(
    db: Transaction, project: ProjectRow, request: Release, by: UserRow | None
) -> Sequence[VideoRow]:
    """`by` is None for this machine's command line, which has every right."""
    checked = {each.video_id: each for each in request.checked}
    ids = {*checked, *request.anonymous_ids}
    named = select(VideoRow).where(VideoRow.project_id == project.id, VideoRow.id.in_(ids))
    videos = db.scalars(named.order_by(VideoRow.id)).all()
    if len(videos) < len(ids):
        raise NotFoundError("One of these has been deleted, or is not in this project.")
    for video in videos:
        if by and not video.is_releasable_by(by):
            raise ForbiddenError(f"Only an admin, or whoever added “{video.name}”, can release it.")
        _stop_screening(db, video)  # Workers lock their job before its video.
    db.lock(project)
    for video in videos:
        db.lock(video)
        if not video.awaits_release:
            continue
        _stop_screening(db, video)
        if video.id in checked:
            _release_checked(db, video, checked[video.id])
        else:
            _release_as_anonymous(db, video)
    return videos


def _release_checked(db: Transaction, video: VideoRow, seen: CheckedVideo) -> None:
    if not video.is_held_for_release:
        raise ConflictError(f"“{video.name}” is not ready to be looked at.")
    screening = screening_of(db, video)
    Seen(seen.revision).require(screening.revision, f"what is hidden in “{video.name}”")
    if screening.proposal is None and not seen.unscreened:
        raise ConflictError(
            f"“{video.name}” has not been screened. Wait for that, or look through it yourself."
        )
    mask = screening.mask
    detail = f"with {len(mask.blanks)} blanks and {len(mask.regions)} regions"
    _note(db, video, detail if screening.proposal else f"unscreened, {detail}")
    _admit(db, video, mask, screening.revision)


def _release_as_anonymous(db: Transaction, video: VideoRow) -> None:
    _note(db, video, "as already anonymous")
    if not video.is_held_for_release:
        video.awaits_release = False
        return
    screening = screening_of(db, video)
    proposal = screening.proposal or Proposal()
    if screening.mask and screening.mask != Mask([*proposal.regions], [*proposal.blanks]):
        raise ConflictError(
            f"Someone has chosen what to hide in “{video.name}”. Release it in the browser."
        )
    db.delete(screening)  # Nobody has judged its proposal, so it must teach nothing.
    _admit(db, video, NO_MASK, screening.revision)


def _admit(db: Transaction, video: VideoRow, mask: Mask, draft_revision: int) -> None:
    # An editor that is still open on the draft is out of date from here on.
    video.awaits_release, video.mask_revision = False, draft_revision + 1
    video.mask = mask
    holds.admit(db, video)
    if mask:
        apply_mask(db, video)
    else:
        holds.encode(db, video)


def _stop_screening(db: Transaction, video: VideoRow) -> None:
    if video.job.kind == "screen":
        jobs.cancel(db, video.job)


def _note(db: Transaction, video: VideoRow, detail: str) -> None:
    audit.note_side_effect(db, "release_video", detail, video.id)
