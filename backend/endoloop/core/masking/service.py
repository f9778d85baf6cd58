"""A mask holds from the commit that saves it; the pictures come back when they are masked."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import delete, or_, select

from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import KEEP_FROM_ANY_VIDEO, UNFINISHED, JobRow
from endoloop.core.kinds import kind_of
from endoloop.core.masking.schemas import MaskedRegion, NewMask, VideoMask, blanks_of
from endoloop.core.release.tables import screening_of
from endoloop.core.videos import files
from endoloop.core.videos.service import check_ranges
from endoloop.core.videos.tables import ChunkRow, VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.revisions import Seen
from endoloop.kit.storage import Storage
from endoloop.media.ingest import INDEX, PLAYABLE
from endoloop.media.masking import Mask
from endoloop.methods.ranges import Range, ranges_where
from endoloop.methods.segments import frames_in


def describe(db: Transaction, video: VideoRow) -> VideoMask:
    casework = kind_of(video.project).footage.casework(db, video)
    draft = screening_of(db, video) if video.is_held_for_release else None
    mask = (draft or video).mask
    return VideoMask(
        revision=draft.revision if draft else video.mask_revision,
        regions=[*map(MaskedRegion.at, mask.regions)],
        blanks=blanks_of(mask.blanks),
        stops_round=not draft and any(job.kind == "round" for job in _jobs_reading(db, video)),
        reader=casework.reader,
        signed_versions=casework.signed_versions,
        withheld_versions=casework.withheld_versions,
    )


def save(db: Transaction, video: VideoRow, new: NewMask, seen: Seen) -> None:
    mask = _checked(video, new)
    if video.is_held_for_release:
        _save_draft(db, video, mask, seen)
        return
    if mask == video.mask:
        return
    # Workers lock their job before its project, so the jobs come first. Others may start meanwhile.
    _stop_jobs(db, video)
    db.lock(video.project)
    db.lock(video)
    _stop_jobs(db, video)
    seen.require(video.mask_revision, "this mask")

    video.mask = mask
    video.mask_revision += 1
    apply_mask(db, video)


def _save_draft(db: Transaction, video: VideoRow, mask: Mask, seen: Seen) -> None:
    """Nothing has been made from its pictures yet, so they stay until it is released."""
    db.lock(video)
    if not video.is_held_for_release:
        raise ConflictError(f"“{video.name}” has just been released, without this change.")
    draft = screening_of(db, video)
    with seen.changing(db, draft, "this mask", lambda: draft.mask):
        draft.mask = mask


def apply_mask(db: Transaction, video: VideoRow) -> None:
    """The one that it has just been given."""
    video.is_being_masked, video.encoded_by = True, []
    db.execute(delete(ChunkRow).where(ChunkRow.video_id == video.id))
    kind_of(video.project).footage.apply_mask(db, video)
    db.after_commit.append(partial(delete_derived_files, db.storage, video.id))
    video.job = jobs.enqueue(db, "decode", video.project_id, video.id)


def merged(video: VideoRow, blanks: Sequence[Range]) -> list[Range]:
    return ranges_where(frames_in(blanks, video.frames or 0))


def delete_derived_files(storage: Storage, video_id: int) -> None:
    """All that was made from its pictures. The index stays, and with it every label's meaning."""
    storage.cut_off(keys.media(video_id, PLAYABLE))
    media = set(storage.keys_in(keys.all_media(video_id))) - {keys.media(video_id, INDEX)}
    folders = (keys.all_features, keys.predictions, keys.readings, keys.exports)
    for key in [*media, *(key_of(video_id) for key_of in folders)]:
        storage.delete(key)
    storage.recall_copies()


def _checked(video: VideoRow, new: NewMask) -> Mask:
    files.require_decoded(video)
    blanks = [(each.start_frame, each.end_frame) for each in new.blanks]
    check_ranges(video, blanks)
    return Mask(
        [(each.left, each.top, each.right, each.bottom) for each in new.regions],
        merged(video, blanks),
    )


def _stop_jobs(db: Transaction, video: VideoRow) -> None:
    for job in _jobs_reading(db, video):
        jobs.cancel(db, job)


def _jobs_reading(db: Transaction, video: VideoRow) -> Sequence[JobRow]:
    """Its own, those over the whole project, and their assistants. None can unread a picture."""
    unfinished = (JobRow.project_id == video.project_id) & JobRow.state.in_(UNFINISHED)
    leads = or_(JobRow.id == video.job_id, JobRow.kind.in_(KEEP_FROM_ANY_VIDEO))
    assists = (JobRow.kind == "assist") & JobRow.subject_id.in_(
        select(JobRow.id).where(leads).correlate(None)
    )
    return db.scalars(select(JobRow).where(unfinished, leads | assists).order_by(JobRow.id)).all()
