"""A track's agreement between raters' whole timelines, and between a new rater and references."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import contains_eager, joinedload

from endoloop.core.accounts.service import distinct_names, people_by_id
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods.metrics.agreement import Operation, measure
from endoloop.methods.runs import Run
from endoloop.surgical.labels.tables import RatingRow
from endoloop.surgical.raters import timelines
from endoloop.surgical.raters.schemas import (
    LabelAgreement,
    Qualification,
    RaterPair,
    TimelineAgreement,
)
from endoloop.surgical.summaries.remembered import Remembered
from endoloop.surgical.summaries.service import decoded, select_summaries
from endoloop.surgical.summaries.tables import Rated, SummaryRow, TimedLanes

RATINGS = (
    select(RatingRow)
    .join(RatingRow.video)
    .options(contains_eager(RatingRow.video), joinedload(RatingRow.rater))
    .order_by(RatingRow.id)
)
COUNTS = RatingRow.submitted_at.is_not(None) & ~RatingRow.is_qualification
"""The ratings that agreement and references rest on."""


_HAS_RATERS = VideoRow.id.in_(select(RatingRow.video_id).correlate(None))


class _RatedOperation(NamedTuple):
    frames: int
    ratings: Sequence[Rated]
    reference: TimedLanes | None


@dataclass(frozen=True)
class _StartTimes:
    frames: int
    by_frame: Mapping[int, float]

    def __len__(self) -> int:
        return self.frames

    def __getitem__(self, frame: int) -> float:
        return self.by_frame[frame]


def measure_timelines(db: Transaction, track: TrackRow) -> TimelineAgreement | None:
    """From the labels themselves, all at one moment. None if no two raters share an operation."""
    videos = db.scalars(select(VideoRow).where(decoded(track, _HAS_RATERS))).all()
    found = sorted(timelines.load_rated(db, track, videos).items(), key=lambda each: each[0].id)
    return _between_raters(db, track, [_RatedOperation(x.frames or 0, *own) for x, own in found])


def measure_summarised(
    db: Transaction, track: TrackRow, without: Collection[int]
) -> TimelineAgreement | None:
    """The same from summaries, less these operations'."""
    return _timelines.get(db, track, without)


def list_qualifications(
    db: Transaction, track: TrackRow, without: Collection[int]
) -> list[Qualification]:
    return _qualifications.get(db, track, without)


def _summarised(db: Transaction, track: TrackRow, videos: Condition) -> dict[int, _RatedOperation]:
    columns = VideoRow.id, VideoRow.frames, SummaryRow.rated, SummaryRow.reference
    stored = select_summaries(track, videos, *columns)
    return {
        video_id: _RatedOperation(frames, [*map(Rated._make, rated or ())], reference)
        for video_id, frames, rated, reference in db.execute(stored)
    }


_timelines = Remembered[_RatedOperation, TimelineAgreement | None](
    _summarised,
    lambda db, track, rated, _: _between_raters(db, track, [*rated.values()]),
    _HAS_RATERS,
)
_qualifications = Remembered[_RatedOperation, list[Qualification]](
    _summarised, lambda db, track, rated, _: _qualify(db, track, rated.values()), _HAS_RATERS
)


def _between_raters(
    db: Transaction, track: TrackRow, rated: Sequence[_RatedOperation]
) -> TimelineAgreement | None:
    people, names = people_by_id(db), distinct_names(db)

    def counted(operation: _RatedOperation) -> dict[tuple[str, int], TimedLanes]:
        return {
            (people[x.rater_id].name, x.rater_id) if x.rater_id else (x.imported_name or "", 0): own
            for x in operation.ratings
            if x.is_handed_in and not x.is_qualification and (own := x.lanes)
        }

    by_operation = [(each.frames, counted(each)) for each in rated]
    raters = sorted({rater for _, own in by_operation for rater in own})
    numbers = {rater: number for number, rater in enumerate(raters)}
    return _measure(
        track,
        [names[id] if id else name for name, id in raters],
        [(frames, {numbers[x]: own[x] for x in own}) for frames, own in by_operation],
    )


def _qualify(
    db: Transaction, track: TrackRow, rated: Iterable[_RatedOperation]
) -> list[Qualification]:
    """A track that a candidate left empty counts as unlabelled, wherever the reference has it."""
    compared = defaultdict(list)
    for frames, ratings, reference in rated:
        for each in ratings:
            if each.is_qualification and each.is_handed_in and reference:
                own = each.lanes or [[] for _ in reference]
                compared[each.rater_id].append((frames, {0: own, 1: reference}))
    given = (
        select(RatingRow.rater_id, func.count(), func.count(RatingRow.submitted_at))
        .join(VideoRow)
        .where(RatingRow.is_qualification, VideoRow.project_id == track.project_id)
        .group_by(RatingRow.rater_id)
        .order_by(func.min(RatingRow.id))
    )
    people = people_by_id(db)
    return [
        Qualification(
            rater=people[rater_id],
            given=count,
            handed_in=handed_in,
            score=_measure(track, [people[rater_id].name, "Reference"], compared[rater_id]),
        )
        for rater_id, count, handed_in in db.execute(given)
        if rater_id
    ]


def _measure(
    track: TrackRow, names: Sequence[str], rated: Iterable[tuple[int, Mapping[int, TimedLanes]]]
) -> TimelineAgreement | None:
    """`rated` are each operation's frames, and its timelines by their raters' places in `names`."""
    operations = [_operation(track, frames, own) for frames, own in rated if len(own) > 1]
    if not operations:
        return None
    figures = measure(operations, len(track.phases), overlap=track.kind == "overlapping")
    by_label = zip(
        track.phases, figures.f1, figures.kappas, figures.label_boundaries_s, strict=True
    )
    return TimelineAgreement.of(
        figures,
        operations=len(operations),
        raters=[names[rater] for rater in sorted(set().union(*figures.pairs))],
        pairs=[
            RaterPair.of(pair, first=names[first], second=names[second])
            for (first, second), pair in figures.pairs.items()
        ],
        labels=[
            LabelAgreement(phase_id=phase.id, f1=f1, kappa=kappa, boundary_s=boundary_s)
            for phase, f1, kappa, boundary_s in by_label
            if f1
        ],
    )


def _operation(track: TrackRow, frames: int, rated: Mapping[int, TimedLanes]) -> Operation:
    starts_s = {run[0]: run[3] for own in rated.values() for lane in own for run in lane}
    return Operation(
        _StartTimes(1 if track.kind == "whole_video" else frames, starts_s),
        {rater: [[Run(*run[:3]) for run in lane] for lane in own] for rater, own in rated.items()},
    )
