from fastapi import APIRouter

from endoloop.core.accounts.access import SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.videos.listing import AskedVideos
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.web import Db
from endoloop.surgical.access import SurgicalProject, VisibleOperation
from endoloop.surgical.comments import service
from endoloop.surgical.comments.access import OwnComment, VisibleThread
from endoloop.surgical.comments.schemas import (
    Comment,
    CommentText,
    NewComment,
    NewThread,
    OpenThreads,
    Thread,
    ThreadChanges,
)

router = APIRouter(tags=["comments"])


@router.get("/projects/{project_id}/open-threads", dependencies=[recorded("view_videos")])
def count_open_threads(
    project: SurgicalProject, asked: AskedVideos, user: SignedIn, db: Db
) -> list[OpenThreads]:
    """For each operation that has any, but for those that the caller is rating."""
    return service.count_open(db, project, user, asked)


@router.get("/videos/{video_id}/threads", dependencies=[recorded("view_comments")])
def list_threads(video: VisibleOperation, user: SignedIn, db: Db) -> list[Thread]:
    """In the order of their frames. Someone who is rating the operation gets only their own."""
    return service.list_threads(db, video, user)


@router.post("/videos/{video_id}/threads", status_code=201, dependencies=[recorded("comment")])
def start_thread(video: VisibleOperation, new: NewThread, user: SignedIn, db: Db) -> Thread:
    return service.describe(db, service.start_thread(db, video, new, by=user), user)


@router.post("/threads/{thread_id}/comments", status_code=201, dependencies=[recorded("comment")])
def reply_to_thread(thread: VisibleThread, new: NewComment, user: SignedIn, db: Db) -> Thread:
    service.reply(db, thread, new, by=user)
    return service.describe(db, thread, user)


@router.patch("/threads/{thread_id}", dependencies=[recorded("resolve_thread")])
def resolve_thread(thread: VisibleThread, changes: ThreadChanges, user: SignedIn, db: Db) -> Thread:
    db.lock(thread)
    thread.resolved_by = user if changes.resolved else None
    audit.note(db, action=None if changes.resolved else "reopen_thread")
    db.flush()
    return service.describe(db, thread, user)


@router.put("/comments/{comment_id}", dependencies=[recorded("edit_comment")])
def edit_comment(comment: OwnComment, new: CommentText, seen: SeenRevision, db: Db) -> Comment:
    service.edit(db, comment, new.text, seen)
    return Comment.of(comment)


@router.delete("/comments/{comment_id}", status_code=204, dependencies=[recorded("delete_comment")])
def delete_comment(comment: OwnComment, db: Db) -> None:
    service.delete(db, comment)
