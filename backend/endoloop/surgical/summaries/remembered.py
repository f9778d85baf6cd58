"""Figures of a whole project, kept in this process. A change has only its block read again."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

from sqlalchemy import ColumnElement, Integer, func, literal_column, select, true

from endoloop.core.accounts.service import distinct_names
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.labels.tables import FinishedOperationRow
from endoloop.surgical.summaries.service import decoded, find_stale, refresh, settings_of

Part = TypeVar("Part")
Figures = TypeVar("Figures")

_IDS_IN_A_BLOCK = 64
_MOST_TRACKS = 8


@dataclass(frozen=True)
class _Kept(Generic[Part, Figures]):
    stamps: Mapping[int, Hashable]
    """By block."""
    parts: Mapping[int, Part]
    """By video id."""
    figures: dict[frozenset[int], Figures] = field(default_factory=dict)
    """By the videos that are left out."""


@dataclass
class Remembered(Generic[Part, Figures]):
    read: Callable[[Transaction, TrackRow, Condition], Mapping[int, Part]]
    """By video id, from their summaries."""
    add_up: Callable[[Transaction, TrackRow, Mapping[int, Part], frozenset[int]], Figures]
    """The parts, whose ids ascend, and the ids of those that were left out."""
    videos: Condition = field(default_factory=true)
    """A change to any other leaves the figures as they are."""
    spread: bool = False
    reads_all_tracks: bool = False

    def __post_init__(self) -> None:
        self._lock, self._kept = Lock(), OrderedDict[Hashable, _Kept[Part, Figures]]()

    def get(self, db: Transaction, track: TrackRow, without: Collection[int] = ()) -> Figures:
        """`without` are the ids of videos to leave out."""
        kept = self._up_to_date(db, track)
        hidden = frozenset(each for each in without if each in kept.parts)
        if hidden not in kept.figures:
            shown = {each: part for each, part in kept.parts.items() if each not in hidden}
            kept.figures[hidden] = self.add_up(db, track, shown, hidden)
        return kept.figures[hidden]

    def _up_to_date(self, db: Transaction, track: TrackRow) -> _Kept[Part, Figures]:
        asked, stamps = (db.settings.database, track.id), self._stamps(db, track, self.videos)
        kept = self._kept.get(asked) or _Kept({}, {})
        if stamps and stamps == kept.stamps:
            return kept
        changed = {block: x for block, x in stamps.items() if kept.stamps.get(block) != x}
        same, videos = stamps.keys() - changed, self.videos & _in_blocks(changed)
        tracks = track.project.tracks if self.reads_all_tracks else [track]
        spreads = [(each, self.spread and each is track) for each in tracks]
        for each, spread in spreads:
            refresh(db, each, videos, spread=spread)
        parts = {x: part for x, part in kept.parts.items() if x // _IDS_IN_A_BLOCK in same}
        parts |= self.read(db, track, videos)
        kept = _Kept(stamps, {each: parts[each] for each in sorted(parts)})
        # Refreshing goes on at a later moment, by which the stamps may no longer tell of these.
        is_stale = any(find_stale(db, each, videos, spread=spread) for each, spread in spreads)
        if not is_stale and self._stamps(db, track, videos) == changed:
            with self._lock:
                self._kept[asked] = kept
                self._kept.move_to_end(asked)
                if len(self._kept) > _MOST_TRACKS:
                    self._kept.popitem(last=False)
        return kept

    def _stamps(self, db: Transaction, track: TrackRow, videos: Condition) -> dict[int, Hashable]:
        """Revisions only rise, so their sum tells of any change to the same videos."""
        revision = VideoRow.label_revision + VideoRow.mask_revision + VideoRow.revision
        sums = [func.sum(revision), func.sum(VideoRow.id).filter(VideoRow.is_being_masked)]
        tracks = tuple((each.id, each.retired) for each in track.project.tracks)
        shared: list[Hashable] = [tracks, settings_of(track), *sorted(distinct_names(db).items())]
        if self.spread:
            is_finished = select(1).where(
                FinishedOperationRow.video_id == VideoRow.id,
                FinishedOperationRow.track_id == track.id,
            )
            sums.append(func.sum(VideoRow.id).filter(is_finished.exists()))
            shared.append(Teachers(db, track).digest)
        block, for_all = _block(), tuple(shared)
        blocks = select(block, func.count(), func.sum(VideoRow.id), *sums).group_by(block)
        return {row[0]: (*row, for_all) for row in db.execute(blocks.where(decoded(track, videos)))}


def _block() -> ColumnElement[int]:
    return VideoRow.id // literal_column(str(_IDS_IN_A_BLOCK), Integer)


def _in_blocks(blocks: Collection[int]) -> Condition:
    """The range is for the index."""
    first, after = min(blocks, default=0), max(blocks, default=0) + 1
    in_range = VideoRow.id.between(first * _IDS_IN_A_BLOCK, after * _IDS_IN_A_BLOCK)
    return in_range & among(_block(), blocks)
