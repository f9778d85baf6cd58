"""Which of a project's videos a request asks for, as conditions for the database."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, Query
from sqlalchemy import ColumnElement, Select, and_, false, func, or_, select, true
from sqlalchemy.orm import joinedload

from endoloop.core.accounts.tables import UserRow
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.schemas import VideoCounts, VideoOrder, VideoQuery, VideoSearch
from endoloop.core.videos.search_text import folded, lines_of
from endoloop.core.videos.tables import VideoRow, VideoState
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.paging import LONGEST_PAGE
from endoloop.kit.web import Id

Condition = ColumnElement[bool]

HAS_PICTURES = VideoRow.is_admitted & ~VideoRow.is_being_masked
_IS_DONE = VideoRow.job.has(JobRow.state == "done")
IN_STATE: dict[VideoState, Condition] = {
    "processing": VideoRow.job.has(JobRow.state.in_(UNFINISHED)),
    "ready": _IS_DONE & VideoRow.held_for.is_distinct_from("release"),
    "held": _IS_DONE & (VideoRow.held_for == "release"),
    "failed": VideoRow.job.has(JobRow.state.not_in([*UNFINISHED, "done"])),
}
ORDERS: dict[VideoOrder, list[ColumnElement[Any]]] = {
    "oldest": [VideoRow.id.asc()],
    "newest": [VideoRow.id.desc()],
    "name": [VideoRow.search_text.asc(), VideoRow.id.asc()],
}


def select_videos(project: ProjectRow, *conditions: Condition) -> Select[VideoRow]:
    """In the order in which they were added, with all that describing one needs."""
    videos = select(VideoRow).where(VideoRow.project_id == project.id, *conditions)
    related = map(joinedload, (VideoRow.job, VideoRow.assignee, VideoRow.added_by))
    return videos.options(*related).order_by(VideoRow.id)


def has_detail(text: str) -> Condition:
    """True wherever this is the name or the patient code, in any case; and of a few others."""
    return VideoRow.search_text.contains(lines_of(text), autoescape=True)


def has_file(name: str) -> Condition:
    """True wherever this is the original name, in any case; and of a few others."""
    return VideoRow.original_search_text.contains(lines_of(name), autoescape=True)


def matching(
    query: VideoQuery, user: UserRow, elsewhere: Callable[[str], Condition] = lambda _: false()
) -> Condition:
    """Every word must be found, in any of the fields or `elsewhere`, and in any order."""
    texts = [VideoRow.search_text]
    if user.role == "admin":  # Anyone else could find out a file's name by trying.
        texts.append(VideoRow.original_search_text)
    words = [
        or_(*(text.contains(word, autoescape=True) for text in texts), elsewhere(word))
        for word in dict.fromkeys(folded(query.search).split())
    ]
    return and_(VideoRow.split == query.split if query.split else true(), *words)


def search(project: ProjectRow, query: VideoSearch, user: UserRow) -> Select[VideoRow]:
    conditions = [matching(query, user)]
    if query.ids is not None:
        conditions.append(among(VideoRow.id, query.ids))
    if query.patient_code:
        conditions.append(VideoRow.patient_code == query.patient_code)
    if "assignee_id" in query.model_fields_set:
        conditions.append(VideoRow.assignee_id == query.assignee_id)
    if query.state:
        conditions.append(IN_STATE[query.state])
    if query.only_admitted:
        conditions.append(VideoRow.is_admitted.expression)
    return select_videos(project, *conditions).order_by(None).order_by(*ORDERS[query.order])


def count_videos(db: Transaction, project: ProjectRow) -> VideoCounts:
    total = select(func.count()).where(VideoRow.project_id == project.id)
    unfinished = select(JobRow.kind).where(
        JobRow.project_id == project.id, JobRow.state.in_(UNFINISHED)
    )
    of_videos = unfinished.join(VideoRow, VideoRow.job_id == JobRow.id).distinct()
    return VideoCounts(total=db.scalars(total).one(), waiting_for=sorted(db.scalars(of_videos)))


async def _asked(
    video_id: Annotated[
        list[Id] | None, Query(max_length=LONGEST_PAGE, description="Only of these videos.")
    ] = None,
) -> Condition:
    return true() if video_id is None else VideoRow.id.in_(video_id)


AskedVideos = Annotated[Condition, Depends(_asked)]
