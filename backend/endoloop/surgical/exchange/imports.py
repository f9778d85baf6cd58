"""Imported labels. They lie over what an operation had, so retracting them uncovers that."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, delete, exists, select, update

from endoloop.core.accounts.service import distinct_names
from endoloop.core.exchange.matching import pick_target
from endoloop.core.exchange.placing import Placed, clock
from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.schemas import Target
from endoloop.core.exchange.tables import ImportPartRow, ImportRow
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.spelling import phase_key
from endoloop.formats.tracks import marked_name
from endoloop.kit.bulk import among, insert_all
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, NotFoundError
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Label
from endoloop.surgical.exchange import overlaps
from endoloop.surgical.exchange.tracks import add_all
from endoloop.surgical.footage import plan_first_questions
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tables import (
    STATEMENT_TABLES,
    LabelRow,
    RatingRow,
)
from endoloop.surgical.labels.tiers import Tier, exclusive_tiers, require_open
from endoloop.surgical.labels.values import standing_value
from endoloop.surgical.phases.service import get_phase, phase_places, track_of_phase
from endoloop.surgical.queue import changes, follow_ups
from endoloop.surgical.queue.changes import QueueChange
from endoloop.surgical.queue.follow_ups import WaitingClip
from endoloop.surgical.queue.openings import plan_first_openings
from endoloop.surgical.queue.tables import ClipRow

_IS_IMPORTED = RatingRow.imported_name.is_not(None) & ~RatingRow.is_qualification


def known_names(project: ProjectRow, track: TrackRow | None = None) -> dict[str, Target]:
    """A merged phase's name stands for the phase that absorbed it."""
    track = track or get_track(project)
    phases = [*track.merged_phases, *track.phases]
    return {phase_key(phase.name): phase.merged_into_id or phase.id for phase in phases}


def target_called(project: ProjectRow, name: str) -> Target:
    """The first track that has it, unless it is written as `Track: name`."""
    tracks = [track for track in project.tracks if not track.retired]
    known: dict[str, Target] = {}
    for track in reversed(tracks):
        known |= known_names(project, track)
        known |= {phase_key(f"{track.name}: {phase.name}"): phase.id for phase in track.phases}
    return pick_target(name, known, [phase.name for track in tracks for phase in track.phases])


def check_target(project: ProjectRow, target: Target) -> Target:
    if not isinstance(target, int):
        raise NotFoundError("This project has no such phase.")
    return get_phase(track_of_phase(project, target), target).id


def refusal(db: Transaction, video: VideoRow) -> str | None:
    try:
        require_open(db, Tier(video, get_track(video.project)))
    except ConflictError as error:
        return str(error)
    return None


def settle(plan: Plan, labels: list[Placed], video: VideoRow) -> list[Placed]:
    """Labels can clash only within a tier and, where they may overlap, with their own like."""
    footage, subjects = plan.footage[video], defaultdict(list)
    people = distinct_names(plan.db)
    in_person = {people[row.rater_id] for row in _ratings(plan.db, video) if row.rater_id}
    for label in labels:
        if label.rater in in_person:
            # A second copy would count as one more rater, who agrees perfectly.
            plan.note("no_room", label.entry, f"{label.rater} rates “{video.name}” here already.")
        else:
            is_overlapping = label.track and label.track.kind == "overlapping"
            subjects[label.track, label.rater, is_overlapping and label.target].append(label)
    settled = []
    for own in subjects.values():
        for earlier, later in overlaps.clashes(own, footage.frames):
            start, end = max(earlier.start, later.start), min(earlier.end, later.end)
            message = (
                f"{clock(footage.time_of(start))} to {clock(footage.time_of(end))} of "
                f"“{video.name}” is “{_said(later)}” here, and “{_said(earlier)}” in "
                f"{earlier.entry.place}."
            )
            plan.note("overlap", later.entry, message)
        settled += overlaps.resolve(own, footage.frames, plan.choices.overlaps or "unlabelled")
    return settled


def _said(label: Placed) -> str:
    name = marked_name(label.entry.label.phase, is_present=label.entry.label.is_present)
    return ", ".join([name, *map(" ".join, label.attributes)])


def replaced(db: Transaction, video: VideoRow, labels: Sequence[Placed]) -> str | None:
    """What would say something else afterwards, in words."""
    tiers, ratings = defaultdict(list), _imported_ratings(db, video)
    for label in labels:
        if label.track and label.track.id and (label.rater is None or label.rater in ratings):
            tiers[Tier(video, label.track, ratings.get(label.rater))].append(label)
    parts = []
    for tier, own in tiers.items():
        lost = {"exclusive": _lost_phases, "overlapping": _lost_marks, "whole_video": _lost_value}
        where = "" if tier.track is video.project.tracks[0] else f" in {tier.track.name}"
        whose = f" of {tier.rating.rater_name}" if tier.rating else ""
        parts += [part + where + whose for part in lost[tier.track.kind](db, tier, own)]
    return ", ".join(parts) or None


def _lost_phases(db: Transaction, tier: Tier, labels: Sequence[Placed]) -> Iterator[str]:
    had, index = OperationLabels(db, tier), frame_index(db.storage, tier.video)
    new = np.full(index.frames, UNKNOWN)
    for label in labels:
        new[label.start : label.end] = had.places[int(label.target)]
    durations_s = np.diff(index.times_s, append=index.duration_s)
    seconds: Counter[str] = Counter()
    answers = [had.resolved.labels[place] for place in had.resolved.answers]
    for start, end, place in had.resolved.holding():
        held = had.resolved.labels[place]
        changes = ~np.isin(new[start:end], [UNKNOWN, held.phase])
        seconds[held.source] += durations_s[start:end][changes].sum()
        answers = [answer for answer in answers if not start <= answer.start < end]
    yield from (f"{clock(max(lost, 1))} of {source} labels" for source, lost in (+seconds).items())
    overruled = sum(
        new[each.start] not in {UNKNOWN, each.phase} for each in answers if each.phase != UNKNOWN
    )
    if overruled:
        yield f"{overruled} answer{'s' * (overruled > 1)}"


def _lost_marks(db: Transaction, tier: Tier, labels: Sequence[Placed]) -> Iterator[str]:
    had, places = OperationMarks(db, tier), phase_places(tier.track)
    new = np.full((len(tier.track.phases), tier.video.frames or 0), UNKNOWN, np.int32)
    gists: dict[object, int] = {}
    for label in labels:
        gist = gists.setdefault((label.entry.label.is_present, label.attributes), len(gists))
        new[places[int(label.target)], label.start : label.end] = gist
    changed = 0
    for says, held in zip(new, had.resolved.holding, strict=True):
        for start, end, place in held:
            row = had.rows[place]
            same = gists.get((row.is_present, tuple(sorted(row.attributes.items()))), UNKNOWN)
            changed += bool(((says[start:end] != UNKNOWN) & (says[start:end] != same)).any())
    if changed:
        yield f"{changed:,} interval{'s' * (changed > 1)}"


def _lost_value(db: Transaction, tier: Tier, labels: Sequence[Placed]) -> Iterator[str]:
    row = standing_value(db, tier)
    if row and row.phase_id and (had := get_phase(tier.track, row.phase_id)).id != labels[0].target:
        yield f"“{had.name}”"


def states(db: Transaction, videos: ColumnElement[bool]) -> Mapping[int, object]:
    return changes.states(db, videos)


class _Requeued(NamedTuple):
    changes: list[QueueChange]
    clip_ids: list[int]
    """The opening clips that an import makes needless, or that are still so once it is undone."""


def prepare(db: Transaction, video: VideoRow, plan: Plan, planned: VideoRow | None) -> _Requeued:
    own = defaultdict(list)
    for label in plan.labels[planned] if planned else ():
        if label.rater is None:
            own[label.track or get_track(plan.project)].append(label)
    new = [to.row for to in plan.destinations.values() if to.row and to.new]
    done = _Requeued([], [])
    for track in dict.fromkeys([*own, *new]):
        tier = Tier(video, track)
        if track.kind != "exclusive" or track not in own:
            done.changes.extend([plan_first_questions(db, tier)] if track in new else [])
            continue
        had = OperationLabels(db, tier)
        added = [Label(x.start, x.end, had.places[int(x.target)], "imported") for x in own[track]]
        labels = had.resolved.with_labels([*had.resolved.labels, *added])
        if track in new:
            done.changes.append(plan_first_openings(db, tier, labels))
            continue
        change, waiting = QueueChange(tier), follow_ups.waiting_clips(db, tier)
        follow_ups.plan(db, change, labels, waiting)
        done.changes.append(change)
        done.clip_ids.extend(
            each.id for each in waiting if each.reason == "opening" and each.id in change.withdrawn
        )
    return done


def store(
    db: Transaction, origin: ImportRow, plan: Plan, prepared: Mapping[int, _Requeued]
) -> dict[int, list[int]]:
    added, ratings = add_all(db, origin, plan), _with_new_ratings(db, plan)
    phase_ids = {
        (draft, before.id): after.id
        for draft, track in added.items()
        for before, after in zip(draft.phases, track.phases, strict=True)
    }
    shared = {"source": "imported", "author_id": origin.author_id, "batch": origin.batch}
    rows = defaultdict(list)
    for video, labels in plan.labels.items():
        for label in labels:
            track = label.track or get_track(plan.project)
            rows[STATEMENT_TABLES[track.kind]].append(
                {
                    **shared,
                    **_details(track, label),
                    "video_id": video.id,
                    "track_id": added.get(track, track).id,
                    "rating_id": ratings.get((video.id, label.rater)),
                    "phase_id": phase_ids.get((track, int(label.target)), label.target),
                }
            )
    for table, own in rows.items():
        insert_all(db, table, own)
    planned = (change for each in prepared.values() for change in each.changes)
    changes.store(db, (x.on(added.get(x.tier.track, x.tier.track)) for x in planned))
    return {video_id: sorted(each.clip_ids) for video_id, each in prepared.items()}


def _details(track: TrackRow, label: Placed) -> dict[str, object]:
    if track.kind == "whole_video":
        return {}
    frames: dict[str, object] = {"start_frame": label.start, "end_frame": label.end}
    if track.kind == "exclusive":
        return frames
    is_present = label.entry.label.is_present
    return frames | {"is_present": is_present, "attributes": dict(label.attributes)}


def _with_new_ratings(db: Transaction, plan: Plan) -> dict[tuple[int, str | None], int]:
    """The ids of the files' raters' timelines, by video and name."""
    wanted = {
        (video.id, x.rater): None for video, own in plan.labels.items() for x in own if x.rater
    }
    named = select(RatingRow.video_id, RatingRow.imported_name, RatingRow.id).where(
        among(RatingRow.video_id, {video_id for video_id, _ in wanted}), _IS_IMPORTED
    )
    there = {(video_id, name) for video_id, name, _ in db.execute(named)}
    new = [
        {"video_id": video_id, "imported_name": name, "submitted_at": now()}
        for video_id, name in wanted
        if (video_id, name) not in there
    ]
    insert_all(db, RatingRow, new)
    return {(video_id, name): rating_id for video_id, name, rating_id in db.execute(named)}


def prepare_undo(db: Transaction, origin: ImportRow, part: ImportPartRow) -> _Requeued:
    require_open(db, Tier(part.video, get_track(part.video.project)))
    planned, needed = [], set()
    own = select(LabelRow.track_id).filter_by(video_id=part.video_id, batch=origin.batch)
    track_ids = set(db.scalars(own.distinct()))
    set_aside = select(ClipRow).where(
        among(ClipRow.id, part.set_aside), ClipRow.state == "withdrawn"
    )
    for tier in exclusive_tiers(part.video):
        back = db.scalars(set_aside.filter_by(track_id=tier.track.id)).all()
        if not (back or tier.track.id in track_ids):
            continue
        had, change = OperationLabels(db, tier), QueueChange(tier, restored=[x.id for x in back])
        pairs = zip(had.rows, had.resolved.labels, strict=True)
        labels = had.resolved.with_labels([x for row, x in pairs if row.batch != origin.batch])
        waiting = follow_ups.waiting_clips(db, tier)
        waiting += [WaitingClip(x.id, x.sample, "queued", x.reason, x.parent_id) for x in back]
        follow_ups.plan(db, change, labels, waiting)
        planned.append(change)
        needed |= {each.id for each in waiting} - {*change.withdrawn}
    return _Requeued(planned, [each for each in part.set_aside if each not in needed])


def undo(
    db: Transaction,
    origin: ImportRow,
    parts: Mapping[ImportPartRow, ImportPartRow | None],
    prepared: Mapping[int, _Requeued],
) -> None:
    emptied = delete(RatingRow).where(among(RatingRow.video_id, prepared), _IS_IMPORTED)
    for table in STATEMENT_TABLES.values():
        db.execute(update(table).where(table.batch == origin.batch).values(retracted_at=now()))
        standing = (table.rating_id == RatingRow.id) & table.retracted_at.is_(None)
        emptied = emptied.where(~exists().where(standing))
    db.execute(emptied)
    changes.store(db, (change for each in prepared.values() for change in each.changes))
    for part, later in parts.items():
        if later:
            later.set_aside = [*later.set_aside, *prepared[part.video_id].clip_ids]


def _ratings(db: Transaction, video: VideoRow) -> Sequence[RatingRow]:
    return db.scalars(select(RatingRow).filter_by(video_id=video.id, is_qualification=False)).all()


def _imported_ratings(db: Transaction, video: VideoRow) -> dict[str | None, RatingRow]:
    return {row.imported_name: row for row in _ratings(db, video) if row.imported_name}
