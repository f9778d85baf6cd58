from sqlalchemy import ColumnElement, select

from endoloop.capsule.opinions.schemas import FrameOpinion, OpinionRequest
from endoloop.capsule.opinions.tables import OpinionRow
from endoloop.capsule.reader.reviews import set_bookmark
from endoloop.capsule.reader.tables import ReviewRow
from endoloop.core.accounts.service import get_user
from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.service import notify
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import can_work_in
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, InputError

_IS_ANSWERED = OpinionRow.answer.is_not(None)


def of_study(db: Transaction, video: VideoRow) -> list[FrameOpinion]:
    return _listed(db, OpinionRow.video_id == video.id, _IS_ANSWERED | ~OpinionRow.is_closed)


def waiting_for(db: Transaction, project: ProjectRow, user: UserRow) -> list[FrameOpinion]:
    return _listed(db, VideoRow.project_id == project.id, to_answer(user) | to_read(user))


def to_answer(user: UserRow) -> ColumnElement[bool]:
    return (OpinionRow.colleague_id == user.id) & ~_IS_ANSWERED & ~OpinionRow.is_closed


def to_read(user: UserRow) -> ColumnElement[bool]:
    return (OpinionRow.asker_id == user.id) & _IS_ANSWERED & ~OpinionRow.is_closed


def _listed(db: Transaction, *conditions: ColumnElement[bool]) -> list[FrameOpinion]:
    rows = select(OpinionRow).join(VideoRow).where(*conditions).order_by(OpinionRow.id)
    return [FrameOpinion.of(row) for row in db.scalars(rows)]


def ask(db: Transaction, review: ReviewRow, request: OpinionRequest) -> None:
    """A frame in doubt is one to look at again, so it gets that mark too."""
    if sent := db.scalar(select(OpinionRow).filter_by(video_id=review.video_id, key=request.key)):
        if OpinionRequest.of(sent) != request:
            raise ConflictError("This question has been sent already, as you first wrote it.")
        return
    colleague = get_user(db, request.colleague_id)
    if colleague.role != "physician" or not can_work_in(review.video.project, colleague):
        raise InputError("Choose an active physician of this project.")
    if colleague is review.reviewer:
        raise InputError("Choose a colleague, not yourself.")
    set_bookmark(review, request.frame, is_set=True)
    db.add(OpinionRow(video=review.video, asker=review.reviewer, **request.model_dump()))
    notify(db, "question", [colleague], review.video)


def answer(db: Transaction, opinion: OpinionRow, text: str, by: UserRow) -> None:
    """It is final, since the asker may have acted on it."""
    if by.id != opinion.colleague_id:
        raise ForbiddenError(f"This question is for {opinion.colleague.name}.")
    if opinion.answer not in {None, text}:
        raise ConflictError("You have answered this question already.")
    if opinion.answer is None and opinion.is_closed:
        raise ConflictError(f"{opinion.asker.name} has withdrawn this question.")
    if opinion.answer is None:
        notify(db, "opinion", [opinion.asker], opinion.video)
    opinion.answer = text


def close(opinion: OpinionRow, by: UserRow) -> None:
    if by.id != opinion.asker_id:
        raise ForbiddenError(f"Only {opinion.asker.name}, who asked, can close this question.")
    opinion.is_closed = True
