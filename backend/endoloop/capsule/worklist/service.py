"""The database filters and counts, so it has a `StudyStatus`'s state and holder as expressions."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, case, func, select, true

from endoloop.capsule.reader.labels import Studies
from endoloop.capsule.reader.readings import IS_READABLE
from endoloop.capsule.reader.service import study_statuses
from endoloop.capsule.reader.tables import ReviewRow
from endoloop.capsule.worklist.schemas import StudyState, Worklist, WorklistEntry, WorklistQuery
from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos import listing
from endoloop.core.videos.search_text import folded
from endoloop.core.videos.service import can_work_in, describe, list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.paging import Page

_IS_SIGNED = case((ReviewRow.is_signed, IS_READABLE), else_=False)


def worklist(
    db: Transaction, project: ProjectRow, query: WorklistQuery, page: Page, user: UserRow
) -> Worklist:
    people = db.scalars(select(UserRow)).all()
    able = [each.id for each in people if can_work_in(project, each)]
    holder, state = _holder_id(able), _state(able)

    def is_holders(word: str) -> listing.Condition:
        return holder.in_([each.id for each in people if word in folded(each.name)])

    found = (
        select(VideoRow.id)
        .outerjoin(ReviewRow)
        .where(VideoRow.project_id == project.id, listing.matching(query, user, is_holders))
        .where(holder == user.id if query.only_mine else true())
    )
    states = found.with_only_columns(state.label("state")).subquery()
    counts = dict(db.execute(select(states.c.state, func.count()).group_by(states.c.state)).all())
    page.tell_total(counts.get(query.state, 0) if query.state else sum(counts.values()))
    chosen = found.where(state == query.state) if query.state else found
    ordered = chosen.order_by(_IS_SIGNED, *listing.ORDERS[query.order])
    ids = db.scalars(ordered.limit(page.limit).offset(page.offset)).all()
    return Worklist(entries=_entries(db, project, ids, user), counts=counts)


def _entries(
    db: Transaction, project: ProjectRow, ids: Sequence[int], user: UserRow
) -> list[WorklistEntry]:
    videos = list_videos(db, project, among(VideoRow.id, ids))
    statuses = study_statuses(db, Studies(db, videos))
    entries = {
        video.id: WorklistEntry(
            video=describe(video, to_admin=user.role == "admin"),
            status=(status := statuses.get(video.id)),
            state=status.state if status else _why_unreadable(video),
            holder=status.holder if status else video.assignee,
        )
        for video in videos
    }
    return [entries[each] for each in ids]


def _why_unreadable(video: VideoRow) -> StudyState:
    if video.state in {"processing", "ready"}:
        return "processing"
    return "held" if video.held_for else "failed"


def _holder_id(able: Sequence[int]) -> ColumnElement[int | None]:
    return case(
        (~IS_READABLE, VideoRow.assignee_id),
        (ReviewRow.is_signed, ReviewRow.reviewer_id),
        (VideoRow.assignee_id.in_(able), VideoRow.assignee_id),
        (ReviewRow.reviewer_id.in_(able), ReviewRow.reviewer_id),
    )


def _state(able: Sequence[int]) -> ColumnElement[StudyState]:
    has_holder = VideoRow.assignee_id.in_(able) | ReviewRow.reviewer_id.in_(able)
    progress = case(
        (ReviewRow.is_signed, "signed"),
        (ReviewRow.reviewer_id.is_not(None) & has_holder, "in_review"),
        else_="ready",
    )
    return case(
        (IS_READABLE, progress),
        (listing.IN_STATE["processing"], "processing"),
        (VideoRow.held_for.is_not(None), "held"),
        (listing.IN_STATE["failed"], "failed"),
        else_="processing",
    )
