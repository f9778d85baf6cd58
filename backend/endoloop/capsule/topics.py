"""The notices of a capsule project."""

from sqlalchemy import ColumnElement, select

from endoloop.capsule.opinions.service import to_answer, to_read
from endoloop.capsule.opinions.tables import OpinionRow
from endoloop.capsule.reader.tables import ReviewRow
from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.tables import NoticeRow
from endoloop.core.notices.topics import Topic, is_assigned
from endoloop.core.projects.tables import ProjectRow


def _is_to_be_read(project: ProjectRow, user: UserRow) -> ColumnElement[bool]:
    signed = select(ReviewRow.video_id).where(ReviewRow.is_signed)
    return is_assigned(project, user) & NoticeRow.video_id.not_in(signed)


def _has_opinion(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return NoticeRow.video_id.in_(select(OpinionRow.video_id).where(condition))


# The worklist has the questions, and opens each at its frame without taking the study.
TOPICS = {
    "assigned": Topic(
        "A study has been assigned to you",
        "{} studies have been assigned to you",
        "/studies/{}",
        "",
        _is_to_be_read,
    ),
    "question": Topic(
        "A colleague asks for your second opinion",
        "Colleagues ask for your second opinion on {} studies",
        "",
        "",
        lambda _project, user: _has_opinion(to_answer(user)),
    ),
    "opinion": Topic(
        "A colleague has given you a second opinion",
        "Colleagues have given you second opinions on {} studies",
        "",
        "",
        lambda _project, user: _has_opinion(to_read(user)),
    ),
}
