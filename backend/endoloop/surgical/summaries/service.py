"""A summary is stamped with all that it was made from, and made again when read if that changed.

So a change costs its writer nothing, and rows of earlier releases need no conversion.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from threading import Lock, Semaphore
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, delete, select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among, in_turn, insert_all, writing
from endoloop.kit.db import READING_TURNS, Transaction
from endoloop.kit.errors import NotYetError
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.summaries.making import Columns, summarise
from endoloop.surgical.summaries.tables import DisputeRow, SummaryRow

# Raise it when a release changes what the same labels come to: how they resolve, or a column.
_RULES = 1
_AT_ONCE = 200

# When many are out of date, their readers share the work, and leave most turns to the surgeons.
_making, _places = Lock(), Semaphore(READING_TURNS // 2)


def decoded(track: TrackRow, *conditions: Condition) -> Condition:
    """The operations that have summaries."""
    return and_(VideoRow.project_id == track.project_id, VideoRow.is_admitted, *conditions)


def summary_of(track: TrackRow) -> Condition:
    return (SummaryRow.video_id == VideoRow.id) & (SummaryRow.track_id == track.id)


def select_summaries(track: TrackRow, videos: Condition, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Columns of videos and of their summaries. Call `refresh` first."""
    joined = select(*columns).join_from(VideoRow, SummaryRow, summary_of(track))
    return joined.where(decoded(track, videos))


def refresh(db: Transaction, track: TrackRow, videos: Condition, *, spread: bool = False) -> None:
    """Brings these up to date. Ask for `spread` to read a column that spread answers count in.

    A transaction that only reads then goes on at a later moment.
    """
    for _ in refreshing(db, track, videos, spread=spread):
        pass


def refreshing(
    db: Transaction, track: TrackRow, videos: Condition, *, spread: bool = False
) -> Iterator[None]:
    """As `refresh`, some at a time, for a caller that may soon have seen enough."""
    stale = find_stale(db, track, videos, spread=spread)
    if len(stale) <= _AT_ONCE:
        if stale:
            _make(db, track, stale)
            yield
        return
    has_place = _places.acquire(blocking=False)
    if not has_place and db.connection().get_execution_options().get("read_only"):
        raise NotYetError
    try:
        for start in range(0, len(stale), _AT_ONCE):
            some = among(VideoRow.id, stale[start : start + _AT_ONCE])
            with in_turn(db, _making):
                if left := find_stale(db, track, some, spread=spread):
                    _make(db, track, left)
            yield
    finally:
        if has_place:
            _places.release()


def _make(db: Transaction, track: TrackRow, video_ids: Sequence[int]) -> None:
    # Before their labels, so that a change in between leaves the stamp too old, not too new.
    asked = select(VideoRow).where(among(VideoRow.id, video_ids))
    videos = db.scalars(asked.execution_options(populate_existing=True)).all()
    stamp = {"settings": settings_of(track)}
    summaries, disputes = summarise(db, track, videos, Teachers(db, track))
    with writing(db):
        _store(db, track, [each | stamp for each in summaries], disputes)


def is_current(track: TrackRow) -> ColumnElement[bool]:
    """Of a summary joined to its video, but for what is spread."""
    return and_(
        SummaryRow.label_revision == VideoRow.label_revision,
        SummaryRow.mask_revision == VideoRow.mask_revision,
        SummaryRow.settings == settings_of(track),
    )


def find_stale(
    db: Transaction, track: TrackRow, videos: Condition, *, spread: bool
) -> Sequence[int]:
    current = summary_of(track) & is_current(track)
    if spread:
        current &= SummaryRow.priors.is_(None) | (SummaryRow.priors == Teachers(db, track).digest)
    lacking = select(VideoRow.id).where(decoded(track, videos), ~select(1).where(current).exists())
    return sorted(db.scalars(lacking))


def settings_of(track: TrackRow) -> str:
    """Of the whole project, since a summary says how other tracks' instruments were used."""
    project = track.project
    phases = sorted(
        (each.id, each.position, each.merged_into_id, str(each.redefined_at))
        for each in project.all_phases
    )
    left_out = sorted(user.id for user in project.excluded_labellers)
    settings = _RULES, phases, left_out, project.strategy, project.clip_length
    return blake2b(repr(settings).encode(), digest_size=8).hexdigest()


def _store(
    db: Transaction, track: TrackRow, summaries: Sequence[Columns], disputes: Sequence[Columns]
) -> None:
    """Less those of videos that have been erased, or summarised from later labels, meanwhile."""
    db.execute(select(TrackRow.id).filter_by(id=track.id).with_for_update(key_share=True))
    made = {each["video_id"]: each["label_revision"] for each in summaries}
    stored = (
        select(VideoRow.id, SummaryRow.label_revision)
        .outerjoin(SummaryRow, summary_of(track))
        .where(among(VideoRow.id, made))
        .with_for_update(of=VideoRow, read=True, key_share=True)
    )
    due = {video_id for video_id, had in db.execute(stored) if (had or 0) <= made[video_id]}
    for table, rows in ((SummaryRow, summaries), (DisputeRow, disputes)):
        db.execute(delete(table).where(table.track_id == track.id, among(table.video_id, due)))
        insert_all(db, table, [each for each in rows if each["video_id"] in due])
