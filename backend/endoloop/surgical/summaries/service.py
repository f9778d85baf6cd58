"""A summary is stamped with all that it was made from, and made again when read if that changed.

So a change costs its writer nothing, and rows of earlier releases need no conversion.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from hashlib import blake2b
from threading import Lock
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Select, and_, delete, func, select

from endoloop.core.accounts.service import distinct_names
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among, insert_all, writing
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.labels.tables import FinishedOperationRow
from endoloop.surgical.summaries.making import Columns, summarise
from endoloop.surgical.summaries.tables import DisputeRow, SummaryRow

# Raise it when a release changes what the same labels come to: how they resolve, or a column.
_RULES = 1
_AT_ONCE = 200

Figures = TypeVar("Figures")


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
    stale = _stale(db, track, videos, spread=spread)
    for start in range(0, len(stale), _AT_ONCE):
        some = select(VideoRow).where(among(VideoRow.id, stale[start : start + _AT_ONCE]))
        # Before their labels, so that a change in between leaves the stamp too old, not too new.
        rows = db.scalars(some.execution_options(populate_existing=True)).all()
        teachers = Teachers(db, track)
        stamp = {"settings": _settings_of(track)}
        summaries, disputes = summarise(db, track, rows, teachers)
        with writing(db):
            _store(db, track, [each | stamp for each in summaries], disputes)
        yield


def is_current(track: TrackRow) -> ColumnElement[bool]:
    """Of a summary joined to its video, but for what is spread."""
    return and_(
        SummaryRow.label_revision == VideoRow.label_revision,
        SummaryRow.mask_revision == VideoRow.mask_revision,
        SummaryRow.settings == _settings_of(track),
    )


def _stale(db: Transaction, track: TrackRow, videos: Condition, *, spread: bool) -> Sequence[int]:
    current = summary_of(track) & is_current(track)
    if spread:
        current &= SummaryRow.priors.is_(None) | (SummaryRow.priors == Teachers(db, track).digest)
    lacking = select(VideoRow.id).where(decoded(track, videos), ~select(1).where(current).exists())
    return sorted(db.scalars(lacking))


def _settings_of(track: TrackRow) -> str:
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


class Remembered(Generic[Figures]):
    """Figures of a whole project, kept in this process until anything in it changes."""

    def __init__(self, size: int, *, spread: bool = False) -> None:
        self._size, self._spread, self._lock = size, spread, Lock()
        self._kept: OrderedDict[Hashable, tuple[Hashable, Figures]] = OrderedDict()

    def get(
        self,
        db: Transaction,
        tracks: Sequence[TrackRow],
        without: frozenset[int],
        compute: Callable[[], Figures],
    ) -> Figures:
        """`compute` reads these tracks' summaries, but not those of the videos in `without`."""
        asked = db.settings.database, tracks[0].id, without
        stamp, kept = self._stamp(db, tracks[0]), self._kept.get(asked)
        if kept and kept[0] == stamp:
            return kept[1]
        videos = ~among(VideoRow.id, without)
        spreads = [(track, self._spread and track is tracks[0]) for track in tracks]
        for track, spread in spreads:
            refresh(db, track, videos, spread=spread)
        stamp, figures = self._stamp(db, tracks[0]), compute()
        if not any(_stale(db, track, videos, spread=spread) for track, spread in spreads):
            with self._lock:
                self._kept[asked] = stamp, figures
                self._kept.move_to_end(asked)
                if len(self._kept) > self._size:
                    self._kept.popitem(last=False)
        return figures

    def _stamp(self, db: Transaction, track: TrackRow) -> Hashable:
        """Revisions only rise, so their sum tells of any change to the same videos."""
        revision = VideoRow.label_revision + VideoRow.mask_revision + VideoRow.revision
        being_masked = func.count().filter(VideoRow.is_being_masked)
        videos = select(func.count(), being_masked, func.sum(VideoRow.id), func.sum(revision))
        tracks = tuple((each.id, each.retired) for each in track.project.tracks)
        stamp: list[Hashable] = [*db.execute(videos.where(decoded(track))).one(), tracks]
        stamp += _settings_of(track), tuple(sorted(distinct_names(db).items()))
        if self._spread:
            finished = select(func.count(), func.sum(FinishedOperationRow.video_id))
            stamp += db.execute(finished.where(FinishedOperationRow.track_id == track.id)).one()
            stamp.append(Teachers(db, track).digest)
        return tuple(stamp)
