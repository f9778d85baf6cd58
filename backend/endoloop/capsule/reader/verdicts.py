"""Findings and dismissals. Each has a key that its client chose, so a retry changes nothing."""

from uuid import UUID

from sqlalchemy import ColumnElement, func, select, update

from endoloop.capsule.finding_types.service import get_type
from endoloop.capsule.reader.schemas import NewDismissal, NewFinding
from endoloop.capsule.reader.tables import ReviewRow, VerdictRow
from endoloop.core.videos.service import check_ranges
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import InputError
from endoloop.kit.revisions import Seen
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in


def put_finding(db: Transaction, review: ReviewRow, key: UUID, new: NewFinding, seen: Seen) -> None:
    check_ranges(review.video, [(new.start_frame, new.end_frame)])
    if not new.start_frame <= new.frame < new.end_frame:
        raise InputError("A finding's picture must be one of its frames.")
    if new.type_id is not None:
        get_type(review.video.project, new.type_id)
    last = _last_finding(db, review, key)
    if last and not last.retracted_at and last.source == "reviewed" and NewFinding.of(last) == new:
        return
    revision = last.revision if last else 0
    seen.require(revision, "this finding")
    rows = [VerdictRow(kind="finding", revision=revision + 1, **new.model_dump())]
    _replace(db, review, key, rows)


def dismiss(db: Transaction, review: ReviewRow, key: UUID, new: NewDismissal) -> None:
    video, frames = review.video, review.video.frames or 0
    check_ranges(video, new.frames)
    displayed = ranges_where(frames_in(new.frames, frames) & frames_in(review.seen, frames))
    if not displayed and not any(video.mask.is_blank(start) for start, _ in new.frames):
        raise InputError("None of these frames has been displayed.")
    rows = [VerdictRow(kind=new.kind, start_frame=start, end_frame=end) for start, end in displayed]
    _replace(db, review, key, rows)


def remove(db: Transaction, review: ReviewRow, key: UUID, seen: Seen) -> None:
    if (last := _last_finding(db, review, key)) and not last.retracted_at:
        seen.require(last.revision, "this finding")
        last.revision += 1
    _replace(db, review, key, [])


def _last_finding(db: Transaction, review: ReviewRow, key: UUID) -> VerdictRow | None:
    """Standing or not."""
    versions = select(VerdictRow).filter_by(video_id=review.video_id, key=key, kind="finding")
    return db.scalar(versions.order_by(VerdictRow.id.desc()).limit(1))


def _replace(db: Transaction, review: ReviewRow, key: UUID, rows: list[VerdictRow]) -> None:
    retract(db, review.video, VerdictRow.key == key)
    for row in rows:
        row.video_id, row.author_id = review.video_id, review.reviewer_id
        row.source, row.key = "reviewed", key
    db.add_all(rows)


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
