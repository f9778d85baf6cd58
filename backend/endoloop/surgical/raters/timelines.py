"""Whole timelines of any kind of track in one shape, many at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from sqlalchemy import ColumnElement, select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.methods import labels, presence
from endoloop.surgical.labels.tables import (
    STATEMENT_TABLES,
    LabelRow,
    LabelSource,
    MarkRow,
    RatingRow,
)
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.summaries.tables import Rated, TimedLanes


class Said(NamedTuple):
    place: int  # in the track's list
    is_present: bool = True
    attributes: tuple[tuple[str, str], ...] = ()


class Piece(NamedTuple):
    start: int
    end: int
    said: Said


Lanes = list[list[Piece]]
"""One lane, or on an overlapping track one for each label. A whole-video value fills its lane."""


def empty(track: TrackRow) -> Lanes:
    return [[] for _ in range(len(track.phases) if track.kind == "overlapping" else 1)]


def load(
    db: Transaction, track: TrackRow, videos: Collection[VideoRow], *only: ColumnElement[bool]
) -> dict[tuple[int, int | None], Lanes]:
    """By the ids of video and rating, in one statement. Timelines with no label are left out."""
    table, frames = STATEMENT_TABLES[track.kind], {video.id: video.frames or 0 for video in videos}
    standing = select(table.__table__).where(
        table.track_id == track.id,
        among(table.video_id, frames),
        table.retracted_at.is_(None),
        *only,
    )
    if track.kind == "exclusive":
        standing = standing.where(table.source.in_(labels.DEFINITE))
    rows = defaultdict(list)
    for row in db.execute(standing.order_by(table.id)):
        rows[row.video_id, row.rating_id].append(row)
    places = phase_places(track)
    found = {key: _resolve(track, places, own, frames[key[0]]) for key, own in rows.items()}
    return {key: lanes for key, lanes in found.items() if any(lanes)}


def load_tier(db: Transaction, tier: Tier, *only: ColumnElement[bool]) -> Lanes:
    found = load(db, tier.track, [tier.video], tier.holds(STATEMENT_TABLES[tier.track.kind]), *only)
    return next(iter(found.values()), empty(tier.track))


def load_rated(
    db: Transaction, track: TrackRow, videos: Collection[VideoRow]
) -> dict[VideoRow, tuple[list[Rated], TimedLanes | None]]:
    """Of those that have raters: their timelines, and the project's own."""
    by_id, ratings = {video.id: video for video in videos}, defaultdict(list)
    theirs = select(RatingRow.__table__).where(among(RatingRow.video_id, by_id))
    for row in db.execute(theirs.order_by(RatingRow.id)):
        ratings[by_id[row.video_id]].append(row)
    found = load(db, track, ratings)

    def timed(video: VideoRow, rating_id: int | None) -> TimedLanes | None:
        lanes = found.get((video.id, rating_id))
        return _timed(db, track, video, lanes) if lanes else None

    def rated(video: VideoRow, row: Any) -> Rated:
        state = row.is_qualification, row.submitted_at is not None
        return Rated(row.rater_id, row.imported_name, *state, timed(video, row.id))

    return {
        video: ([rated(video, row) for row in own], timed(video, None))
        for video, own in ratings.items()
    }


def _timed(db: Transaction, track: TrackRow, video: VideoRow, lanes: Lanes) -> TimedLanes:
    if track.kind == "whole_video":
        # An operation is one item of such a track, however long it is.
        return [[(0, 1, said.place, 0.0) for _, _, said in lanes[0]]]
    times_s, overlap = frame_index(db.storage, video).times_s, track.kind == "overlapping"
    return [
        [
            (start, end, int(said.is_present) if overlap else said.place, float(times_s[start]))
            for start, end, said in lane
        ]
        for lane in lanes
    ]


def _resolve(track: TrackRow, places: dict[int, int], rows: Sequence[Any], frames: int) -> Lanes:
    if track.kind == "whole_video":
        return [[Piece(0, frames, Said(places[row.phase_id])) for row in rows[-1:] if row.phase_id]]
    if track.kind == "overlapping":
        marks = [
            presence.Mark(row.start_frame, row.end_frame, places[row.phase_id], row.is_present)
            for row in rows
        ]
        said = [
            Said(mark.label, bool(mark.is_present), tuple(sorted(row.attributes.items())))
            for mark, row in zip(marks, rows, strict=True)
        ]
        held = presence.resolve(marks, len(track.phases)).holding
        return [[Piece(start, end, said[place]) for start, end, place in lane] for lane in held]
    drawn = [
        labels.Label(row.start_frame, row.end_frame, places[row.phase_id], row.source)
        for row in rows
        if row.phase_id
    ]
    # With one sample there is nothing to spread, and the last phase drawn runs to the end.
    resolved = labels.resolve(drawn, frames, len(track.phases), samples=np.zeros(1, np.int64))
    return [
        [Piece(start, end, Said(drawn[place].phase)) for start, end, place in resolved.holding()]
    ]


def store(
    db: Transaction,
    tier: Tier,
    pieces: Iterable[Piece],
    source: LabelSource,
    *,
    author_id: int | None,
    batch: UUID,
    seconds: float = 0,
) -> None:
    phases, table = tier.track.phases, STATEMENT_TABLES[tier.track.kind]
    shared = tier.columns | {"source": source, "author_id": author_id, "batch": batch}
    for order, (start, end, (place, is_present, attributes)) in enumerate(pieces):
        row = table(**shared, phase_id=phases[place].id, seconds=0 if order else seconds)
        if isinstance(row, LabelRow | MarkRow):
            row.start_frame, row.end_frame = start, end
        if isinstance(row, MarkRow):
            row.is_present, row.attributes = is_present, dict(attributes)
        db.add(row)
