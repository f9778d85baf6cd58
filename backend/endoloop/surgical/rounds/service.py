"""What a surgical round would learn from. Mappings are by video id."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import update

from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.service import list_decoded, list_with_pictures
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import Phases, Resolution
from endoloop.methods.learnable import FEWEST_SAMPLES, learnable_labels
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.methods.workload import CLIPS_PER_STEP, surgical_steps
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.tables import ClipRow

# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 6


def training_phases(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None
) -> dict[int, Phases]:
    labels = _training_labels(db, videos, track)
    return loop.training_set(STRATEGIES[videos[0].project.strategy], labels) if labels else {}


def reviewed_states(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow, without: Collection[int] = ()
) -> dict[int, NDArray[np.int8]]:
    """An overlapping track's (samples, labels), of the videos in which any is reviewed."""
    found = {}
    for video in videos:
        marks = OperationMarks(db, Tier(video, track), without).resolved
        states = marks.at(frame_index(db.storage, video).samples)
        states[blanked_samples(db.storage, video)] = UNKNOWN
        if (states != UNKNOWN).any():
            found[video.id] = states
    return found


def training_states(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow
) -> dict[int, NDArray[np.int8]]:
    training = [video for video in videos if video.split == "train"]
    excluded = {user.id for user in track.project.excluded_labellers}
    return reviewed_states(db, training, track, excluded)


def training_tiers(db: Transaction, row: RoundRow) -> list[Tier]:
    """Those that a round may ask about."""
    track, videos = get_track(row.project, row.track_id), list_with_pictures(db, row.project)
    return [Tier(video, track) for video in videos if video.split == "train"]


def find_missing(db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None) -> str | None:
    if track and track.kind == "overlapping":
        if learnable_labels(training_states(db, videos, track).values()):
            return None
        return (
            f"A round needs one of the labels of “{track.name}” marked present in {FEWEST_SAMPLES} "
            "samples of the training operations, and absent in as many. Frames that nobody has "
            "reviewed count as neither."
        )
    return loop.too_few_labels(_training_labels(db, videos, track).values())


def finetuning_cost(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None, epochs: int
) -> float:
    clips = sum(
        int((each != UNKNOWN).sum()) for each in training_phases(db, videos, track).values()
    )
    clip_length = videos[0].project.clip_length if videos else 0
    return _TRAINING_COST * surgical_steps(clips, epochs) * CLIPS_PER_STEP * clip_length


def has_seen(db: Transaction, model: ModelRow, video: VideoRow) -> bool:
    """Imported predictions will never see more than they came with."""
    return model.encoder is None or predictions.exist(db, video, model)


def forget_models(db: Transaction, project: ProjectRow, models: Sequence[ModelRow]) -> list[str]:
    """The clips that they picked stay: they are questions, and some have answers."""
    picked = update(ClipRow).where(ClipRow.model_id.in_([model.id for model in models]))
    db.execute(picked.values(model_id=None, dependency_score=None, dependencies=None))
    videos = list_decoded(db, project)
    return [predictions.key_of(video, model) for video in videos for model in models]


def _training_labels(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None
) -> dict[int, Resolution]:
    assert track, "A surgical project has one."
    training = [video for video in videos if video.split == "train"]
    return {
        video.id: OperationLabels.for_training(db, Tier(video, track)).resolved
        for video in training
    }
