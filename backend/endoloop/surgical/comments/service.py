"""Comments may name a patient or give a label away, so their text never enters the audit log."""

from sqlalchemy import func, select
from sqlalchemy.orm import selectinload

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.files import require_decoded
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.service import check_ranges
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.revisions import Seen
from endoloop.surgical.comments.schemas import NewComment, NewThread, OpenThreads, Thread
from endoloop.surgical.comments.tables import CommentRow, ThreadRow
from endoloop.surgical.labels.blindness import being_rated_by, blind_video_ids


def list_threads(db: Transaction, video: VideoRow, user: UserRow) -> list[Thread]:
    rows = select(ThreadRow).filter_by(video_id=video.id).order_by(ThreadRow.frame, ThreadRow.id)
    is_blind = video.id in blind_video_ids(db, user)
    threads = [
        _as_seen_by(user, row, is_blind=is_blind)
        for row in db.scalars(rows.options(selectinload(ThreadRow.comments)))
    ]
    return [thread for thread in threads if thread.comments]


def count_open(
    db: Transaction, project: ProjectRow, user: UserRow, asked: Condition
) -> list[OpenThreads]:
    counts = (
        select(ThreadRow.video_id, func.count(), func.max(ThreadRow.id))
        .join(ThreadRow.video)
        .where(VideoRow.project_id == project.id, VideoRow.id.not_in(being_rated_by(user.id)))
        .where(ThreadRow.resolved_by_id.is_(None), asked)
        .group_by(ThreadRow.video_id)
    )
    return [
        OpenThreads(video_id=video_id, count=count, newest_id=newest_id)
        for video_id, count, newest_id in db.execute(counts)
    ]


def describe(db: Transaction, thread: ThreadRow, user: UserRow) -> Thread:
    return _as_seen_by(user, thread, is_blind=thread.video_id in blind_video_ids(db, user))


def _as_seen_by(user: UserRow, row: ThreadRow, *, is_blind: bool) -> Thread:
    if not is_blind:
        return Thread.of(row)
    return Thread.of(
        row,
        comments=[each for each in row.comments if each.author_id == user.id],
        resolved_by=user if row.resolved_by_id == user.id else None,
    )


def start_thread(db: Transaction, video: VideoRow, new: NewThread, by: UserRow) -> ThreadRow:
    require_decoded(video)
    check_ranges(video, [(new.frame, new.frame + 1)])
    db.lock(video)
    if earlier := _sent_before(db, video, new, by):
        return earlier.thread
    audit.note(db, detail=f"frame {new.frame}")
    comment = CommentRow(author=by, key=new.key, text=new.text)
    return db.insert(ThreadRow(video_id=video.id, frame=new.frame, comments=[comment]))


def reply(db: Transaction, thread: ThreadRow, new: NewComment, by: UserRow) -> None:
    """It opens a resolved thread again, where it would otherwise go unread."""
    db.lock(thread)
    if not _sent_before(db, thread.video, new, by):
        thread.comments.append(CommentRow(author=by, key=new.key, text=new.text))
        thread.resolved_by = None
        db.flush()


def edit(db: Transaction, comment: CommentRow, text: str, seen: Seen) -> None:
    with seen.changing(db, comment, "this comment", lambda: comment.text):
        comment.text = text


def delete(db: Transaction, comment: CommentRow) -> None:
    thread = comment.thread
    db.lock(thread)
    db.lock(comment)
    thread.comments.remove(comment)
    if not thread.comments:
        db.delete(thread)


def _sent_before(
    db: Transaction, video: VideoRow, new: NewComment, by: UserRow
) -> CommentRow | None:
    """It takes the new text: its author saw it fail, and may have written on."""
    earlier = db.scalar(select(CommentRow).filter_by(author_id=by.id, key=new.key))
    if earlier:
        if earlier.thread.video_id != video.id:
            raise ConflictError("This key belongs to a comment on another operation.")
        edit(db, earlier, new.text, Seen())
    return earlier
