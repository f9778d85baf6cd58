"""A whole-video tier's value."""

from collections.abc import Iterable

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.tables import ValueRow
from endoloop.surgical.labels.tiers import Tier, standing_by_tier


class TrackValues:
    """Those of many operations and their raters, loaded at once."""

    def __init__(self, db: Transaction, track: TrackRow, videos: Iterable[VideoRow]) -> None:
        self._standing = standing_by_tier(db, ValueRow, track, videos)

    def of(self, tier: Tier) -> ValueRow | None:
        return next((last for last in self._standing[tier.key][-1:] if last.phase_id), None)


def standing_value(db: Transaction, tier: Tier) -> ValueRow | None:
    return TrackValues(db, tier.track, [tier.video]).of(tier)
