"""What a surgical model made of an operation, kept so that the API never runs a model."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.core.projects.service import get_track
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.phases.service import phase_places


@dataclass(frozen=True)
class Predictions:
    probabilities: NDArray[np.floating]  # (samples, phases)
    online: NDArray[np.integer]  # (samples,)
    whole_video: NDArray[np.integer]  # (samples,)


def key_of(video: VideoRow, model: ModelRow) -> str:
    if model.encoder is None:
        return keys.imported_prediction(video.id, model.version)
    return keys.prediction(video.id, model.id)


def save(db: Transaction, video: VideoRow, model: ModelRow, predictions: Predictions) -> None:
    with db.storage.writing(key_of(video, model)) as path:
        np.savez(path, **vars(predictions))


def exist(db: Transaction, video: VideoRow, model: ModelRow) -> bool:
    return db.storage.exists(key_of(video, model))


def load(db: Transaction, video: VideoRow, model: ModelRow | None) -> Predictions | None:
    """In terms of today's phases, which may have been added to or merged since the training."""
    if model is None or not (path := db.storage.path(key_of(video, model))).exists():
        return None
    track = get_track(video.project, model.track_id)
    today = phase_places(track)
    places = np.array([today[phase_id] for phase_id in model.phase_ids])
    stored = _read(path, path.stat().st_mtime_ns)
    if np.array_equal(places, np.arange(len(track.phases))):
        return stored
    regroup = np.eye(len(track.phases))[places]
    # Not `@`, whose threads would go on spinning beside the other requests.
    probabilities = np.einsum("sp,pq->sq", stored.probabilities, regroup)
    return Predictions(probabilities, places[stored.online], places[stored.whole_video])


@lru_cache(maxsize=64)
def _read(path: Path, _written_at: int) -> Predictions:
    with np.load(path) as stored:
        return Predictions(**stored)


def load_for_labellers(db: Transaction, tier: Tier) -> Predictions | None:
    return load(db, tier.video, model_for_labellers(db, tier))


def model_for_labellers(db: Transaction, tier: Tier) -> ModelRow | None:
    return active_model(db, tier.video.project_id, tier.track.id) if is_guided(tier) else None


def is_guided(tier: Tier) -> bool:
    """By the active model. A rater's labels, and a held-back video's, owe it nothing."""
    return not tier.rating and tier.video.split == "train"
