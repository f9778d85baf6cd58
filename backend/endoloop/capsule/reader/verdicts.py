"""Findings and dismissals. Each has a key that its client chose, so a retry changes nothing."""

from uuid import UUID

from sqlalchemy import ColumnElement, func, select, update

from endoloop.capsule.finding_types.service import get_type
from endoloop.capsule.reader.reviews import work_on
from endoloop.capsule.reader.schemas import NewDismissal, NewFinding
from endoloop.capsule.reader.tables import ReviewRow, VerdictRow
from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.service import check_ranges
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import InputError
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in


def put_finding(db: Transaction, video: VideoRow, key: UUID, new: NewFinding, by: UserRow) -> None:
    check_ranges(video, [(new.start_frame, new.end_frame)])
    if not new.start_frame <= new.frame < new.end_frame:
        raise InputError("A finding's picture must be one of its frames.")
    if new.type_id is not None:
        get_type(video.project, new.type_id)
    remove(db, video, key, by)
    origin = {"video_id": video.id, "source": "reviewed", "author_id": by.id, "key": key}
    db.add(VerdictRow(kind="finding", **origin, **new.model_dump()))


def dismiss(db: Transaction, video: VideoRow, key: UUID, new: NewDismissal, by: UserRow) -> None:
    check_ranges(video, new.frames)
    seen, frames = work_on(db, video, by).seen, video.frames or 0
    displayed = ranges_where(frames_in(new.frames, frames) & frames_in(seen, frames))
    if not displayed and not any(video.mask.is_blank(start) for start, _ in new.frames):
        raise InputError("None of these frames has been displayed.")
    retract(db, video, VerdictRow.key == key)
    origin = {"video_id": video.id, "source": "reviewed", "author_id": by.id, "key": key}
    db.add_all(
        VerdictRow(kind=new.kind, start_frame=start, end_frame=end, **origin)
        for start, end in displayed
    )


def remove(db: Transaction, video: VideoRow, key: UUID, by: UserRow) -> None:
    work_on(db, video, by)
    retract(db, video, VerdictRow.key == key)


def retract(db: Transaction, video: VideoRow, which: ColumnElement[bool]) -> None:
    standing = (VerdictRow.video_id == video.id) & VerdictRow.retracted_at.is_(None)
    db.execute(update(VerdictRow).where(standing, which).values(retracted_at=now()))


def count_effort(db: Transaction, project_id: int) -> tuple[int, float]:
    """Physicians' standing verdicts on a project's training studies, and the minutes spent."""
    in_training = (VideoRow.project_id == project_id) & (VideoRow.split == "train")
    given = (VerdictRow.source == "reviewed") & VerdictRow.retracted_at.is_(None)
    keys = select(func.count(VerdictRow.key.distinct())).join(VideoRow).where(in_training, given)
    seconds = select(func.sum(ReviewRow.seconds)).join(VideoRow).where(in_training)
    return db.scalar(keys) or 0, (db.scalar(seconds) or 0) / 60
