"""An overlapping tier's stored marks, loaded for `resolve`."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.presence import Mark, resolve
from endoloop.surgical.labels.tables import MarkRow
from endoloop.surgical.labels.tiers import Tier, standing_by_tier
from endoloop.surgical.phases.service import phase_places


class OperationMarks:
    def __init__(
        self,
        db: Transaction,
        tier: Tier,
        without: Collection[int] = (),
        loaded: Sequence[MarkRow] | None = None,
    ) -> None:
        """`without` are the ids of authors to leave out."""
        if loaded is None:
            standing = select(MarkRow).where(tier.holds(MarkRow), MarkRow.retracted_at.is_(None))
            loaded = db.scalars(standing.order_by(MarkRow.id)).all()
        self.tier, places = tier, phase_places(tier.track)
        self.rows = [row for row in loaded if row.author_id not in without]
        """In the order of `resolved.marks`."""
        marks = [
            Mark(row.start_frame, row.end_frame, places[row.phase_id], row.is_present)
            for row in self.rows
        ]
        self.resolved = resolve(marks, len(tier.track.phases))

    def at_samples(self, db: Transaction) -> NDArray[np.int8]:
        """(samples, labels) to learn from or measure on, so UNKNOWN where blanked."""
        states = self.resolved.at(frame_index(db.storage, self.tier.video).samples)
        states[blanked_samples(db.storage, self.tier.video)] = UNKNOWN
        return states


class TrackMarks:
    """Those of many operations and their raters, loaded at once."""

    def __init__(self, db: Transaction, track: TrackRow, videos: Iterable[VideoRow]) -> None:
        self._db, self._standing = db, standing_by_tier(db, MarkRow, track, videos)

    def of(self, tier: Tier, without: Collection[int] = ()) -> OperationMarks:
        return OperationMarks(self._db, tier, without, self._standing[tier.key])
