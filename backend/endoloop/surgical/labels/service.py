"""An exclusive tier's stored labels, loaded for `resolve`. Phases are places in its list."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Integer, bindparam, select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Label, resolve
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.labels.tiers import Tier, TierKey
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.queue.tables import ClipReason, ClipRow

Standing = Sequence[tuple[LabelRow, ClipReason | None]]
"""Oldest first, each with its clip's reason."""

_STANDING = (
    select(LabelRow, ClipRow.reason)
    .outerjoin(LabelRow.clip)
    .where(LabelRow.track_id == bindparam("track_id"), LabelRow.retracted_at.is_(None))
    .order_by(LabelRow.id)
)
_OF_ONE_TIER = _STANDING.where(
    LabelRow.video_id == bindparam("video_id"),
    LabelRow.rating_id.is_not_distinct_from(bindparam("rating_id", type_=Integer)),
)


class OperationLabels:
    def __init__(
        self,
        db: Transaction,
        tier: Tier,
        without: Collection[int] = (),
        loaded: tuple[Standing, Teachers] | None = None,
    ) -> None:
        """`without` are the ids of authors to leave out. What they overruled stays overruled."""
        video, track = tier.video, tier.track
        index = frame_index(db.storage, video)
        standing, teachers = loaded or (db.execute(_OF_ONE_TIER, tier.columns), Teachers(db, track))
        self.tier, self.places = tier, phase_places(track)
        self.rows: list[LabelRow] = []
        """In the order of `resolved.labels`."""
        labels = []
        for row, reason in standing:
            is_left_out = row.author_id in without
            # A second opinion only measures agreement, and is no label.
            if row.source == "second_opinion" or (is_left_out and row.source != "adjudicated"):
                continue
            phase = self.places[row.phase_id] if row.phase_id and not is_left_out else UNKNOWN
            is_spot_check = reason == "spot_check"
            labels.append(Label(row.start_frame, row.end_frame, phase, row.source, is_spot_check))
            self.rows.append(row)
        self.resolved = resolve(
            labels,
            index.frames,
            len(track.phases),
            samples=index.samples,
            blanked=blanked_samples(db.storage, video),
            priors=teachers.priors_for(video),
            breaks=video.breaks,
        )

    @property
    def answers(self) -> list[LabelRow]:
        return [self.rows[place] for place in self.resolved.answers]


class TrackLabels:
    """Those of many operations and their raters, loaded at once."""

    def __init__(
        self,
        db: Transaction,
        track: TrackRow,
        videos: Iterable[VideoRow],
        teachers: Teachers | None = None,
    ) -> None:
        self._db, self._teachers = db, teachers or Teachers(db, track)
        self._standing: dict[TierKey, list[tuple[LabelRow, ClipReason | None]]] = defaultdict(list)
        theirs = _STANDING.where(among(LabelRow.video_id, [video.id for video in videos]))
        for row, reason in db.execute(theirs, {"track_id": track.id}):
            self._standing[row.video_id, row.rating_id].append((row, reason))

    def of(self, tier: Tier, without: Collection[int] = ()) -> OperationLabels:
        return OperationLabels(self._db, tier, without, (self._standing[tier.key], self._teachers))
