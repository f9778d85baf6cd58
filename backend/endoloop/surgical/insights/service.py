"""From the summaries of the project's own labels."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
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
from endoloop.surgical.insights.work import OnTier, count_work, load_work
from endoloop.surgical.summaries.remembered import Remembered
from endoloop.surgical.summaries.service import select_summaries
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


class _Operation:
    """Its part in the insights."""

    def __init__(
        self, course: OperationCourse, steps: Collection[int], used: list[Used], work: list[OnTier]
    ) -> None:
        self.course, self.used, self.work = course, used, work
        self.sequence = [run for run in course.runs if run.phase_id in steps]
        self.occurrences = occurrences(course) if course.is_whole else {}
        self._compared: tuple[list[int] | None, OperationCourse] = None, course

    def against(self, usual: list[int]) -> OperationCourse:
        """With its departures. The usual order seldom changes."""
        compared = self._compared
        if self.course.is_whole and compared[0] != usual:
            found = {"departures": order.departures(self.sequence, usual)}
            self._compared = compared = usual, self.course.model_copy(update=found)
        return compared[1]


def gather(db: Transaction, track: TrackRow, without: Collection[int]) -> Gathered:
    """`without` are the ids of operations to leave out."""
    if track.kind != "exclusive":
        raise InputError(f"“{track.name}” is not a track with one label at a time.")
    return _gathered.get(db, track, without)


def _load(db: Transaction, track: TrackRow, videos: Condition) -> dict[int, _Operation]:
    # Leaving the body to clean the lens is no change in the order of the work.
    steps = {phase.id for phase in track.phases if phase.kind == "phase"}
    stored = select_summaries(track, videos, SummaryRow.video_id, SummaryRow.used)
    used = {video_id: [*map(Used._make, own)] for video_id, own in db.execute(stored)}
    work = load_work(db, track, videos)
    return {
        course.video_id: _Operation(course, steps, used[course.video_id], work[course.video_id])
        for course in load_courses(db, track, videos)
    }


def _gather(
    db: Transaction, track: TrackRow, operations: Mapping[int, _Operation], hidden: frozenset[int]
) -> Gathered:
    whole = [each for each in operations.values() if each.course.is_whole]
    usual = order.usual_order([each.sequence for each in whole])
    courses = [each.against(usual) for each in operations.values()]
    used = {video_id: each.used for video_id, each in operations.items() if each.used}
    worked = (tier for each in operations.values() for tier in each.work)
    durations = _durations(track, [each.occurrences for each in whole])
    work = count_work(db, track, ~among(VideoRow.id, hidden), worked)
    named = {each.last_video_id for each in work}
    named |= {end.video_id for each in durations for end in (each.shortest, each.longest)}
    insights = Insights(
        operations=courses,
        counts=OperationCounts(
            whole=len(whole),
            **{
                shown: len([*filter(IS_SHOWN[shown], courses)])
                for shown in IS_SHOWN.keys() - {"labelled"}
            },
        ),
        video_names={each.video_id: each.name for each in courses if each.video_id in named},
        withheld=len(hidden),
        durations=durations,
        usual_order=usual,
        use=[
            total_use(other, used)
            for other in track.project.tracks
            if other.kind == "overlapping" and not other.retired
        ],
        work=work,
    )
    return Gathered(insights)


_gathered = Remembered(_load, _gather, spread=True, reads_all_tracks=True)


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


def _durations(
    track: TrackRow, by_operation: Sequence[Mapping[int, Occurrence]]
) -> list[PhaseDuration]:
    durations = []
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
