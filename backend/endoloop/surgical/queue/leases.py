"""Handing clips to surgeons. A lease keeps a clip from the others until it runs out."""

from datetime import timedelta
from itertools import pairwise
from typing import Any

from sqlalchemy import bindparam, func, or_, select, update

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.listing import HAS_PICTURES
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, UtcDateTime, now
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels.blindness import being_rated_by
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS
from endoloop.surgical.queue.schemas import TrackQueue
from endoloop.surgical.queue.tables import ClipRow

CLIPS_IN_HAND = 4

# Built once, as building these takes longer than running them.
_PROJECT, _SURGEON = (
    bindparam("project", type_=ClipRow.id.type),
    bindparam("surgeon", type_=ClipRow.id.type),
)
_TRACK = bindparam("track", type_=ClipRow.id.type)
_NOW = bindparam("now", callable_=now, type_=UtcDateTime)
IS_UNHELD = or_(ClipRow.lease_ends_at.is_(None), ClipRow.lease_ends_at < _NOW)
_IS_BLIND = ClipRow.reason == "second_opinion"
_IS_OWN = ClipRow.holder_id == _SURGEON
_IS_QUEUED = (ClipRow.track_id == _TRACK) & (ClipRow.state == "queued")

# An assignment lapses when its surgeon leaves the project.
_MEMBERS = (
    select(UserRow.id).join_from(ProjectRow, ProjectRow.members).where(ProjectRow.id == _PROJECT)
)
_COLLEAGUES = select(UserRow.id).where(
    UserRow.id.in_(_MEMBERS.correlate(None)) | (UserRow.role == "admin"), UserRow.id != _SURGEON
)
_IS_UNASSIGNED = VideoRow.assignee_id.is_(None)
_STANDING_TRACKS = select(TrackRow.id).where(TrackRow.project_id == _PROJECT, ~TrackRow.retired)
_OPEN_ON_ANY_TRACK = (
    select(ClipRow)
    .join(VideoRow)
    .where(ClipRow.track_id.in_(_STANDING_TRACKS), ClipRow.state == "queued")
    .where(VideoRow.split == "train", HAS_PICTURES)
    .where(VideoRow.id.not_in(LOCKED_VIDEO_IDS), VideoRow.id.not_in(being_rated_by(_SURGEON)))
    .where(ClipRow.not_for_id.is_distinct_from(_SURGEON))
    .where(_IS_UNASSIGNED | VideoRow.assignee_id.not_in(_COLLEAGUES) | _IS_BLIND)
)
_OPEN = _OPEN_ON_ANY_TRACK.where(ClipRow.track_id == _TRACK)
_IS_AVAILABLE = IS_UNHELD | _IS_OWN
_COUNTS = (
    _OPEN_ON_ANY_TRACK.with_only_columns(
        ClipRow.track_id,
        func.count().filter(_IS_AVAILABLE).label("remaining"),
        func.count(ClipRow.video_id.distinct()).filter(_IS_AVAILABLE).label("operations_left"),
        func.count().filter(~_IS_AVAILABLE).label("held_by_others"),
    )
    .group_by(ClipRow.track_id)
    .order_by(ClipRow.track_id)
)

_LOCKED = _OPEN.with_for_update(of=ClipRow, skip_locked=True)
# By the bare column, SQLite would read the whole queue in that index's order.
_HAND = _LOCKED.where(_IS_OWN).order_by(func.coalesce(ClipRow.lease_ends_at, _NOW), ClipRow.rank)
_FREE = _LOCKED.where(IS_UNHELD).limit(1)
_NEXT_IN_OPERATION = _FREE.where(ClipRow.video_id == bindparam("video"), ~_IS_BLIND).order_by(
    ClipRow.rank, ClipRow.id
)
_IS_BEING_ANSWERED = ClipRow.video_id.in_(
    select(ClipRow.video_id).where(_IS_QUEUED, ClipRow.lease_ends_at >= _NOW).correlate(None)
)
_ASSIGNED = select(VideoRow.id).where(VideoRow.project_id == _PROJECT, ~_IS_UNASSIGNED)
_IN_ORDER = ClipRow.rank, ClipRow.id
# Second opinions before their operation is seen; then one's own; then what nobody is on. As one
# statement, this would sort the whole queue.
_BEST_STARTS = (
    _FREE.where(_IS_BLIND).order_by(_IS_UNASSIGNED, _IS_BEING_ANSWERED, *_IN_ORDER),
    _FREE.where(ClipRow.video_id.in_(_ASSIGNED.correlate(None))).order_by(
        _IS_BEING_ANSWERED, *_IN_ORDER
    ),
    _FREE.where(~_IS_BEING_ANSWERED).order_by(*_IN_ORDER),
    _FREE.order_by(*_IN_ORDER),
)
_ANSWERED_LAST = (
    select(ClipRow)
    .join(LabelRow)
    .where(LabelRow.author_id == _SURGEON, LabelRow.track_id == _TRACK)
    .order_by(LabelRow.id.desc())
    .limit(1)
)


def answers_lead_on(track: TrackRow) -> bool:
    return track.kind == "exclusive" and STRATEGIES[track.project.strategy].follows_up


def fill_hand(db: Transaction, track: TrackRow, surgeon: UserRow) -> list[ClipRow]:
    """Renew the surgeon's clips and top them up, staying within one operation for a run."""
    db.lock(surgeon)
    who = _bound(track, surgeon)
    held = list(db.scalars(_HAND, who))
    leads_on = answers_lead_on(track)
    hand, reserved = _split_after_run(held) if leads_on else (held, [])
    for clip in hand:
        hand_to(db, clip, surgeon)

    current = hand[-1] if hand else db.scalar(_ANSWERED_LAST, who)
    while len(hand) < CLIPS_IN_HAND:
        in_a_run = current is not None and not current.blind
        following = None
        if current and in_a_run:
            following = db.scalar(_NEXT_IN_OPERATION, who | {"video": current.video_id})
        if following is None and not (hand and in_a_run and leads_on):
            following = _best_start(db, who)
        if following is None:
            break
        hand_to(db, following, surgeon)
        hand.append(current := following)
    for clip in reserved:
        hand_to(db, clip, surgeon)
    return hand


def reserve_after(db: Transaction, last: ClipRow, surgeon: UserRow) -> ClipRow | None:
    """Holds the clip to go on with, should the hand's `last` finish its operation."""
    who = _bound(last.track, surgeon)
    _, reserved = _split_after_run(list(db.scalars(_HAND, who)))
    if reserved:
        return reserved[0]
    if following := _best_start(db, who):
        hand_to(db, following, surgeon)
    return following


def _best_start(db: Transaction, who: dict[str, int]) -> ClipRow | None:
    return next(filter(None, (db.scalar(each, who) for each in _BEST_STARTS)), None)


def _bound(track: TrackRow, surgeon: UserRow) -> dict[str, int]:
    return {"project": track.project_id, "track": track.id, "surgeon": surgeon.id}


def _split_after_run(held: list[ClipRow]) -> tuple[list[ClipRow], list[ClipRow]]:
    """Whatever is held beyond the first operation waits until answers have finished that one."""
    for place, (clip, following) in enumerate(pairwise(held), 1):
        if not clip.blind and (following.blind or following.video_id != clip.video_id):
            return held[:place], held[place:]
    return held, []


def hand_to(db: Transaction, clip: ClipRow, surgeon: UserRow, *, first: bool = False) -> None:
    """A hand is in the order in which its leases end, so a shorter one goes `first`."""
    clip.holder_id = surgeon.id
    clip.lease_ends_at = now() + timedelta(seconds=db.settings.clip_lease_s / (2 if first else 1))


def release(db: Transaction, within: ProjectRow | TrackRow, surgeon: UserRow) -> None:
    db.lock(surgeon)  # Or a hand that is being filled would stay held.
    held = (ClipRow.holder_id == surgeon.id) & (ClipRow.state == "queued")
    column = ClipRow.track_id if isinstance(within, TrackRow) else ClipRow.project_id
    db.execute(
        update(ClipRow).where(held, column == within.id).values(holder_id=None, lease_ends_at=None)
    )


def count_clips(db: Transaction, track: TrackRow, surgeon: UserRow) -> dict[str, Any]:
    """A `Lease`'s counts, by their names there."""
    rows = {row.track_id: row for row in db.execute(_COUNTS, _bound(track, surgeon))}
    names = "remaining", "operations_left", "held_by_others"
    counts = {name: getattr(rows[track.id], name) if track.id in rows else 0 for name in names}
    return counts | {"tracks": [TrackQueue.of(row) for row in rows.values() if row.remaining]}
