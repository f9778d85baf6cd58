"""Merging two entries of a list. Labels keep their id, and are read as the other from then on."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
from sqlalchemy import ColumnElement, false, select

from endoloop.core.projects.tables import PhaseRow, TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import Prepared, insert_all, lock_all, unlocked
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.revisions import Seen
from endoloop.methods import UNKNOWN
from endoloop.methods.presence import PRESENT, resolve
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.tables import LabelRow, MarkRow, RatingRow, ValueRow
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS, Tier
from endoloop.surgical.phases import service

NewMark = dict[str, object]


def merge_phase(db: Transaction, track: TrackRow, phase_id: int, into_id: int, seen: Seen) -> None:
    with unlocked(db):
        unions = _prepare_unions(track, phase_id, into_id)
        unions.catch_up(db)
    db.lock(track)
    phase, into = service.get_phase(track, phase_id), service.get_phase(track, into_id)
    if phase is into and phase.id != phase_id:
        return  # Done already: the reply was lost.
    seen.require(track.phases_revision, "the list of phases")
    service.require_not_merged(phase, phase_id)
    if phase is into or phase.kind != "phase":
        raise InputError(f"“{phase.name}” cannot be merged into “{into.name}”.")
    service.require_enough(track, len(service.own_phases(track)) - 1)
    given_up = _with_absorbed(track, phase)
    _require_unlocked(db, phase, given_up)

    lock_all(db, VideoRow, _marked(track))
    insert_all(db, MarkRow, [row for own in unions.catch_up(db).values() for row in own])
    for each in given_up:
        each.merged_into_id, each.redefined_at = into.id, now()
    phase.revision += 1
    for step in track.project.all_phases:
        if step.parent_phase_id == phase.id:
            step.parent_phase_id = into.id
            step.revision += 1
    service.note(db, track, f"merged “{phase.name}” into “{into.name}”")


def _require_unlocked(db: Transaction, phase: PhaseRow, given_up: list[PhaseRow]) -> None:
    for table in (LabelRow, MarkRow, ValueRow):
        locked = db.scalar(
            select(VideoRow.name)
            .where(VideoRow.id.in_(LOCKED_VIDEO_IDS))
            .join(table, table.video_id == VideoRow.id)
            .where(table.phase_id.in_([each.id for each in given_up]))
            .where(table.rating_id.is_(None), table.retracted_at.is_(None))
            .limit(1)
        )
        if locked:
            raise ConflictError(
                f"The reference of “{locked}” uses “{phase.name}”, and is locked. Unlock it first."
            )


def _with_absorbed(track: TrackRow, phase: PhaseRow) -> list[PhaseRow]:
    return [each for each in track.all_phases if phase.id in {each.id, each.merged_into_id}]


def _marked(track: TrackRow) -> ColumnElement[bool]:
    return VideoRow.project_id == track.project_id if track.kind == "overlapping" else false()


def _prepare_unions(track: TrackRow, phase_id: int, into_id: int) -> Prepared[list[NewMark]]:
    def states(db: Transaction) -> dict[int, object]:
        own = select(VideoRow.id, VideoRow.label_revision).where(_marked(track))
        listed = track.phases_revision
        return {video_id: (revision, listed) for video_id, revision in db.execute(own)}

    def work(db: Transaction, video_id: int) -> list[NewMark]:
        phase, into = service.get_phase(track, phase_id), service.get_phase(track, into_id)
        given_up = [] if phase is into else [each.id for each in _with_absorbed(track, phase)]
        own = select(MarkRow.rating_id).filter_by(video_id=video_id).distinct()
        tiers = [
            Tier(db.get_one(VideoRow, video_id), track, db.get(RatingRow, each) if each else None)
            for each in db.scalars(own.where(MarkRow.phase_id.in_(given_up))).all()
        ]
        places = track.phases.index(phase), track.phases.index(into)
        return [row for tier in tiers for row in _unite(OperationMarks(db, tier), *places)]

    return Prepared(states, work)


def _unite(before: OperationMarks, gone: int, kept: int) -> Iterator[NewMark]:
    """Present where either was, and elsewhere as the kept label was.

    The later mark holds, so "no hook" would otherwise wipe out an earlier "grasper". Where it
    would, the mark that should hold is made again, in its own batch so that undo finds it.
    """
    rows, holding = before.rows, before.resolved.holding
    marks = [mark for mark in before.resolved.marks if mark.label in {gone, kept}]
    edges = np.unique([(mark.start, mark.end) for mark in marks]).astype(np.int64)
    was = before.resolved.at(edges[:-1])
    as_one = resolve([mark._replace(label=0) for mark in marks], 1).at(edges[:-1])[:, 0]
    due = np.where(was[:, gone] == PRESENT, PRESENT, was[:, kept])
    for piece in np.flatnonzero(due != as_one):
        start, end = edges[piece : piece + 2].tolist()
        is_unreviewed = due[piece] == UNKNOWN
        held = holding[gone if is_unreviewed or due[piece] != was[piece, kept] else kept]
        source = rows[held[bisect_right(held, start, key=lambda each: each.start) - 1].place]
        yield {
            **before.tier.columns,
            "start_frame": start,
            "end_frame": end,
            "phase_id": before.tier.track.phases[kept].id,
            "is_present": None if is_unreviewed else source.is_present,
            "attributes": source.attributes,
            "source": source.source,
            "author_id": source.author_id,
            "batch": source.batch,
        }
