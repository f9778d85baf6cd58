"""Every operation's phases in seconds, as people labelled them, and the lists made of them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from sqlalchemy import select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.insights.schemas import OperationCourse, TimedRun
from endoloop.surgical.labels.tables import FinishedOperationRow
from endoloop.surgical.summaries.service import select_summaries
from endoloop.surgical.summaries.tables import SummaryRow

Shown = Literal["all", "labelled", "partly", "departing"]
Order = Literal["added", "name", "length", "departures"]

_WHOLE_SHARE = 0.99
# Answers leave a little unsure around each change, even when no question is left.
_WHOLE_SHARE_IF_FINISHED = 0.9

IS_SHOWN: Mapping[Shown, Callable[[OperationCourse], object]] = {
    "all": lambda _: True,
    "labelled": lambda course: course.runs,
    "partly": lambda course: course.runs and not course.is_whole,
    "departing": lambda course: course.departures,
}


def load_courses(db: Transaction, track: TrackRow, videos: Condition) -> list[OperationCourse]:
    theirs = select(VideoRow.id).join(FinishedOperationRow).where(videos)
    finished = set(db.scalars(theirs.where(FinishedOperationRow.track_id == track.id)))
    columns = SummaryRow.labelled_share, SummaryRow.covered_share, SummaryRow.runs
    stored = select_summaries(
        track, videos, SummaryRow.video_id, VideoRow.name, VideoRow.duration_s, *columns
    )
    courses = []
    for row in db.execute(stored.order_by(VideoRow.id)):
        needed = _WHOLE_SHARE_IF_FINISHED if row.video_id in finished else _WHOLE_SHARE
        courses.append(
            OperationCourse.of(
                row,
                is_whole=bool(row.runs) and row.covered_share >= needed,
                runs=[
                    TimedRun(phase_id=id, start_s=start, end_s=end) for id, start, end in row.runs
                ],
                departures=[],
            )
        )
    return courses


def in_order(
    courses: Sequence[OperationCourse], order: Order, phase_id: int | None
) -> list[OperationCourse]:
    """By length, the longest first: of the whole operation, or of one phase in it."""

    def seconds(course: OperationCourse) -> float:
        if phase_id is None:
            return course.duration_s
        return sum(run.end_s - run.start_s for run in course.runs if run.phase_id == phase_id)

    if order == "name":
        return sorted(courses, key=lambda course: _with_numbers_padded(course.name))
    if order == "length":
        return sorted(courses, key=seconds, reverse=True)
    if order == "departures":
        return sorted(courses, key=lambda course: len(course.departures), reverse=True)
    return list(courses)


def _with_numbers_padded(name: str) -> str:
    """So that “video9” comes before “video10”."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())
