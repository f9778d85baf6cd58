"""The operations that have no question left, and the order and durations that they teach."""

import json
from functools import cached_property, lru_cache
from hashlib import blake2b

from sqlalchemy import Text, bindparam, cast, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods.runs import Run
from endoloop.methods.spreading.priors import Priors, learn_priors
from endoloop.surgical.labels.tables import FinishedOperationRow, LabelRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.phases.service import phase_places

_LEFT_OUT = (
    select(UserRow.id)
    .join_from(ProjectRow, ProjectRow.excluded_labellers)
    .where(ProjectRow.id == bindparam("project"))
)
_IS_THEIRS = select(1).where(
    LabelRow.video_id == VideoRow.id,
    LabelRow.author_id.in_(_LEFT_OUT.correlate(None)),
    LabelRow.retracted_at.is_(None),
)
# With no limit an answer would cost ever more, and each finished operation would move every spread.
_MOST_TEACHERS = 100
_TEACHERS = (
    select(FinishedOperationRow.video_id, cast(FinishedOperationRow.runs, Text).label("runs"))
    .join(VideoRow)
    .where(FinishedOperationRow.track_id == bindparam("track"), VideoRow.split == "train")
    .order_by(FinishedOperationRow.video_id)
    .limit(_MOST_TEACHERS)
)
_TEACHERS_LEFT = _TEACHERS.where(~_IS_THEIRS.exists())


class Teachers:
    """A track's first finished training operations, less those of labellers who are left out."""

    def __init__(self, db: Transaction, track: TrackRow) -> None:
        teachers = _TEACHERS_LEFT if track.project.excluded_labellers else _TEACHERS
        self._track = track
        self._runs = db.execute(teachers, {"project": track.project_id, "track": track.id}).all()

    @cached_property
    def digest(self) -> str:
        runs = ",".join(f"{video_id}{runs}" for video_id, runs in self._runs)
        return blake2b(runs.encode(), digest_size=8).hexdigest()

    def priors_for(self, video: VideoRow) -> Priors:
        """An operation does not teach itself."""
        others = ",".join(runs for video_id, runs in self._runs if video_id != video.id)
        count = len(self._track.phases)
        learn = _learn_large if count > _MANY_LABELS else _learn_small
        return learn(others, tuple(phase_places(self._track).items()), count)


def _learn(runs_json: str, id_places: tuple[tuple[int, int], ...], phase_count: int) -> Priors:
    places = dict(id_places)
    operations = [
        [Run(start, end, places[phase]) for start, end, phase in runs]
        for runs in json.loads(f"[{runs_json}]")
    ]
    return learn_priors(operations, phase_count)


# Keyed by all that the priors depend on, so no change can leave a stale one in any process.
# Those of 200 labels take up to 50 MB each.
_MANY_LABELS = 64
_learn_small, _learn_large = lru_cache(maxsize=32)(_learn), lru_cache(maxsize=4)(_learn)


def is_finished(db: Transaction, tier: Tier) -> bool:
    return db.get(FinishedOperationRow, (tier.video.id, tier.track.id)) is not None


def mark_unfinished(db: Transaction, tier: Tier) -> None:
    if row := db.get(FinishedOperationRow, (tier.video.id, tier.track.id)):
        db.delete(row)
