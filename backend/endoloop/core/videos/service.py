from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import PurePath

from sqlalchemy import select

from endoloop.core.accounts.recording import describe_changes
from endoloop.core.accounts.service import get_user
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.kinds import kind_of
from endoloop.core.notices.service import notify
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos import duplicates, holds, sources, splits
from endoloop.core.videos.listing import HAS_PICTURES, Condition, has_detail, select_videos
from endoloop.core.videos.pseudonyms import new_pseudonym
from endoloop.core.videos.schemas import SplitMove, Video, VideoChanges, VideoDetails
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.revisions import Seen
from endoloop.media.sources.joining import Part
from endoloop.methods.ranges import Range


def list_videos(db: Transaction, project: ProjectRow, *conditions: Condition) -> list[VideoRow]:
    return list(db.scalars(select_videos(project, *conditions)))


def list_decoded(db: Transaction, project: ProjectRow, *conditions: Condition) -> list[VideoRow]:
    """Without those that wait to be released."""
    return list_videos(db, project, VideoRow.is_admitted.expression, *conditions)


def list_with_pictures(
    db: Transaction, project: ProjectRow, *conditions: Condition
) -> list[VideoRow]:
    """Those that a model can be shown."""
    return list_videos(db, project, HAS_PICTURES, *conditions)


def describe(video: VideoRow, *, to_admin: bool) -> Video:
    """Files are often called after patients, so only admins are shown their names."""
    if not to_admin:
        return Video.of(video)
    return Video.of(
        video,
        original_name=video.original_name,
        source_names=video.source_names,
        left_out=video.left_out,
        job=jobs.describe(video.job, to_admin=True),
    )


def added_with(db: Transaction, project: ProjectRow, key: str | None) -> VideoRow | None:
    return db.scalar(select_videos(project, VideoRow.key_sha256 == _digest(key))) if key else None


def _digest(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()


def add_video(
    db: Transaction,
    project: ProjectRow,
    details: VideoDetails,
    parts: Sequence[Part],
    by: UserRow | None = None,
) -> VideoRow:
    """Take over finished files on the storage's disk, and queue their decoding as one video.

    A repeat of `details.key` gets the earlier video, and needs no files.
    """
    if len({part.path for part in parts}) < len(parts):
        raise InputError("The same file is given twice.")
    if not (earlier := added_with(db, project, details.key)):
        with sources.arriving(db, parts) as arrival:
            db.lock(project)
            if not (earlier := added_with(db, project, details.key)):
                video = _insert(db, project, details, parts, by, arrival.video_id)
                arrival.store()
                return video
    audit.note(db, project_id=project.id, video_ids=[earlier.id], detail="it was there already")
    return earlier


def _insert(
    db: Transaction,
    project: ProjectRow,
    details: VideoDetails,
    parts: Sequence[Part],
    by: UserRow | None,
    own_id: int,
) -> VideoRow:
    require_free_name(db, project, details.name)
    original_name = details.original_name or PurePath(parts[0].name).stem
    video = VideoRow(
        project_id=project.id,
        name=details.name or new_pseudonym(db, "V"),
        patient_code=details.patient_code or new_pseudonym(db, "P"),
        original_name=None if details.name else original_name,
        source_names=[part.name for part in parts],
        key_sha256=details.key and _digest(details.key),
        **details.model_dump(include={"recorded_on", "device", "allow_duplicate"}),
    )
    video.added_by, video.awaits_release = by, project.holds_new_footage and not details.release
    video.id = own_id
    others = list_videos(db, project, has_detail(video.patient_code))
    patients = select(VideoRow.patient_code, VideoRow.split).filter_by(project_id=project.id)
    video.split = (
        details.split
        or splits.split_of_patient(video.patient_code, others)
        or splits.split_for_new_patient(db.execute(patients.order_by(VideoRow.id)))
    )
    db.insert(video)
    _make_moves(db, video, find_moves(db, video, VideoChanges(split=video.split)))
    audit.note(db, project_id=project.id, video_ids=[video.id])
    if project.holds_new_footage and details.release:
        audit.note_side_effect(db, "release_video", "as already anonymous", video.id)
    video.job = jobs.enqueue(db, "decode", project.id, video.id)
    return video


@contextmanager
def changing(db: Transaction, video: VideoRow, seen: Seen) -> Iterator[None]:
    """Around any change to its details, its split or its assignee."""

    def details() -> list[object]:
        return [getattr(video, field) for field in VideoChanges.model_fields]

    with seen.changing(db, video, "this video", details):
        assignee = video.assignee
        yield
    if video.assignee is not assignee:
        notify(db, "assigned", [video.assignee], video)


def change_video(
    db: Transaction, video: VideoRow, changes: VideoChanges, seen: Seen
) -> list[SplitMove]:
    db.lock(video.project)
    with changing(db, video, seen):
        before, moves = Video.of(video), find_moves(db, video, changes)
        if changes.name and changes.name.casefold() != video.name.casefold():
            require_free_name(db, video.project, changes.name)
        video.name = changes.name or video.name
        video.patient_code = changes.patient_code or video.patient_code
        video.split = changes.split or next((move.split for move in moves), video.split)
        for field in changes.model_fields_set & {"recorded_on", "device"}:
            setattr(video, field, getattr(changes, field))
        if "assignee_id" in changes.model_fields_set:
            video.assignee = eligible_assignee(db, video.project, changes.assignee_id)
    detail = describe_changes(before, Video.of(video, job=before.job))
    if moves:
        moved = ("it" if each.video_id == video.id else f"video #{each.video_id}" for each in moves)
        detail += f"; this moved {' and '.join(moved)} to {video.split}"
    audit.note(db, detail=detail)
    _make_moves(db, video, moves)
    duplicates.restate_reasons(db, video)
    return moves


def find_moves(db: Transaction, video: VideoRow, changes: VideoChanges) -> list[SplitMove]:
    """A given split takes the patient's other videos along. Without one, the video joins them."""
    patient_code = changes.patient_code or video.patient_code
    others = list_videos(db, video.project, has_detail(patient_code), VideoRow.id != video.id)
    if changes.split:
        split, movers = changes.split, splits.videos_of_patient(patient_code, others)
    else:
        split, movers = splits.split_of_patient(patient_code, others) or video.split, [video]
    return [
        SplitMove(video_id=each.id, name=each.name, split=split)
        for each in movers
        if each.split != split
    ]


def _make_moves(db: Transaction, video: VideoRow, moves: Sequence[SplitMove]) -> None:
    """Those of the other videos."""
    for move in moves:
        if (other := db.get_one(VideoRow, move.video_id)) is not video:
            with changing(db, other, Seen()):
                other.split = move.split
            detail = f"moved to {move.split} with video #{video.id}, of the same patient"
            audit.note_side_effect(db, "change_video", detail, other.id)


def retry(db: Transaction, video: VideoRow) -> None:
    db.lock(video)
    if video.state != "failed":
        raise ConflictError(f"“{video.name}” has not failed.")
    if video.held_for and not video.is_held_for_release:
        audit.note(db, detail=f"kept, though held for {video.held_for}")
        holds.keep(db, video)
    else:
        video.job = jobs.enqueue(db, video.job.kind, video.project_id, video.id)


def require_free_name(db: Transaction, project: ProjectRow, name: str | None) -> None:
    """Label files find their video by name, in any case."""
    if name and any(
        video.name.casefold() == name.casefold()
        for video in list_videos(db, project, has_detail(name))
    ):
        raise ConflictError(f"“{project.name}” already has a video called “{name}”.")


def eligible_assignee(db: Transaction, project: ProjectRow, user_id: int | None) -> UserRow | None:
    if user_id is None:
        return None
    user = get_user(db, user_id)
    if not can_work_in(project, user):
        raise InputError(
            f"{user.name} is not an active {kind_of(project).labeller} in this project."
        )
    return user


def can_work_in(project: ProjectRow, user: UserRow) -> bool:
    is_in_team = user.role == kind_of(project).labeller and user in project.members
    return user.active and (user.role == "admin" or is_in_team)


def check_ranges(video: VideoRow, ranges: Sequence[Range]) -> None:
    for start, end in ranges:
        if not start < end <= (video.frames or 0):
            raise InputError(f"Frames {start} to {end} are no part of “{video.name}”.")
