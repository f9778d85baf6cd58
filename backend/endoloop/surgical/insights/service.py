"""From the summaries of the project's own labels."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import func, select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.errors import InputError
from endoloop.kit.paging import Page
from endoloop.surgical.insights import order
from endoloop.surgical.insights.courses import IS_SHOWN, Order, Shown, in_order, load_courses
from endoloop.surgical.insights.schemas import (
    Insights,
    Occurrence,
    OperationCounts,
    OperationCourse,
    PhaseDuration,
)
from endoloop.surgical.insights.use import total_use
from endoloop.surgical.insights.work import count_work
from endoloop.surgical.summaries.service import Remembered, decoded, select_summaries
from endoloop.surgical.summaries.tables import SummaryRow, Used


@dataclass(frozen=True)
class Gathered:
    insights: Insights
    _lists: dict[object, list[OperationCourse]] = field(default_factory=dict)

    def listing(self, shown: Shown, by: Order, phase_id: int | None, page: Page) -> Insights:
        if (asked := (shown, by, phase_id)) not in self._lists:
            courses = [*filter(IS_SHOWN[shown], self.insights.operations)]
            self._lists[asked] = in_order(courses, by, phase_id)
        return self.insights.model_copy(update={"operations": page.slice(self._lists[asked])})


_gathered = Remembered[Gathered](4, spread=True)


def gather(db: Transaction, track: TrackRow, without: Collection[int]) -> Gathered:
    """`without` are the ids of operations to leave out."""
    if track.kind != "exclusive":
        raise InputError(f"“{track.name}” is not a track with one label at a time.")
    tracks = [track, *(other for other in track.project.tracks if other is not track)]
    return _gathered.get(
        db, tracks, frozenset(without), lambda: Gathered(_gather(db, track, without))
    )


def _gather(db: Transaction, track: TrackRow, without: Collection[int]) -> Insights:
    videos = ~among(VideoRow.id, without)
    courses = load_courses(db, track, videos)
    whole = [course for course in courses if course.is_whole]

    # Leaving the body to clean the lens is no change in the order of the work.
    steps = {phase.id for phase in track.phases if phase.kind == "phase"}
    sequences = [[run for run in course.runs if run.phase_id in steps] for course in whole]
    usual = order.usual_order(sequences)
    for course, sequence in zip(whole, sequences, strict=True):
        course.departures = order.departures(sequence, usual)

    stored = select_summaries(track, videos, SummaryRow.video_id, SummaryRow.used)
    used = {video_id: [*map(Used._make, own)] for video_id, own in db.execute(stored)}
    durations, work = _durations(track, whole), count_work(db, track, videos)
    named = {each.last_video_id for each in work}
    named |= {end.video_id for each in durations for end in (each.shortest, each.longest)}
    return Insights(
        operations=courses,
        counts=OperationCounts(
            whole=len(whole),
            **{
                shown: sum(bool(IS_SHOWN[shown](course)) for course in courses)
                for shown in IS_SHOWN.keys() - {"labelled"}
            },
        ),
        video_names={each.video_id: each.name for each in courses if each.video_id in named},
        withheld=db.scalars(select(func.count()).where(decoded(track, ~videos))).one(),
        durations=durations,
        usual_order=usual,
        use=[
            total_use(other, used)
            for other in track.project.tracks
            if other.kind == "overlapping" and not other.retired
        ],
        work=work,
    )


def occurrences(course: OperationCourse) -> dict[int, Occurrence]:
    """By phase id, in the order of first appearance."""
    starts, seconds = dict[int, float](), defaultdict[int, float](float)
    for run in course.runs:
        starts.setdefault(run.phase_id, run.start_s)
        seconds[run.phase_id] += run.end_s - run.start_s
    return {
        phase_id: Occurrence(video_id=course.video_id, start_s=start_s, seconds=seconds[phase_id])
        for phase_id, start_s in starts.items()
    }


def _durations(track: TrackRow, courses: Sequence[OperationCourse]) -> list[PhaseDuration]:
    by_operation, durations = [*map(occurrences, courses)], []
    for phase in track.phases:
        found = [each[phase.id] for each in by_operation if phase.id in each]
        if found := sorted(found, key=lambda each: each.seconds):
            lower, median, upper = np.percentile([each.seconds for each in found], [25, 50, 75])
            durations.append(
                PhaseDuration(
                    phase_id=phase.id,
                    operations=len(found),
                    shortest=found[0],
                    lower_quartile_s=lower,
                    median_s=median,
                    upper_quartile_s=upper,
                    longest=found[-1],
                )
            )
    return durations
