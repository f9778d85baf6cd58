"""The operations that have no question left, and the order and durations that they teach."""

import json
from functools import lru_cache

from sqlalchemy import Text, bindparam, cast, func, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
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
_THEIRS = select(LabelRow.video_id).where(
    LabelRow.author_id.in_(_LEFT_OUT), LabelRow.retracted_at.is_(None)
)
_OTHERS = (
    select(cast(FinishedOperationRow.runs, Text).label("runs"))
    .join(VideoRow)
    .where(FinishedOperationRow.track_id == bindparam("track"), VideoRow.split == "train")
    .where(VideoRow.id != bindparam("video"), VideoRow.id.not_in(_THEIRS))
    .order_by(VideoRow.id)
    .subquery()
)
_ALL_RUNS = select(func.aggregate_strings(_OTHERS.c.runs, ","))


def priors_for(db: Transaction, tier: Tier) -> Priors:
    """From the project's other training operations, less those of labellers who are left out."""
    video, track = tier.video, tier.track
    runs = db.scalar(_ALL_RUNS, {"project": video.project_id, "video": video.id, "track": track.id})
    places = tuple(phase_places(track).items())
    learn = _learn_large if len(track.phases) > _MANY_LABELS else _learn_small
    return learn(runs or "", places, len(track.phases))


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
