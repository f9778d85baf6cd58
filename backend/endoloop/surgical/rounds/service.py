"""What a surgical round would learn from. Mappings are by video id."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import update

from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.service import list_decoded, list_with_pictures
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import Phases, Resolution
from endoloop.methods.learnable import FEWEST_SAMPLES, learnable_among
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.methods.workload import CLIPS_PER_STEP, surgical_steps
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.marks import TrackMarks
from endoloop.surgical.labels.service import TrackLabels
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.summaries import service as summaries
from endoloop.surgical.summaries.remembered import Remembered
from endoloop.surgical.summaries.tables import SummaryRow

# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 6
_IS_TRAINED_ON = (VideoRow.split == "train") & ~VideoRow.is_being_masked


def _learnable_samples(db: Transaction, track: TrackRow, videos: Condition) -> dict[int, int]:
    stored = summaries.select_summaries(track, videos, VideoRow.id, SummaryRow.learnable_samples)
    return dict(db.execute(stored).all())


_learnable = Remembered[int, int](
    _learnable_samples,
    lambda _db, _track, samples, _hidden: sum(samples.values()),
    _IS_TRAINED_ON,
    spread=True,
)


def training_phases(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None
) -> dict[int, Phases]:
    labels = _training_labels(db, videos, track)
    return loop.training_set(STRATEGIES[videos[0].project.strategy], labels) if labels else {}


def reviewed_states(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow, without: Collection[int] = ()
) -> dict[int, NDArray[np.int8]]:
    """An overlapping track's (samples, labels), of the videos in which any is reviewed."""
    marks = TrackMarks(db, track, videos)
    states = {video.id: marks.of(Tier(video, track), without).at_samples(db) for video in videos}
    return {video_id: each for video_id, each in states.items() if (each != UNKNOWN).any()}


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


def find_missing(db: Transaction, project: ProjectRow, track: TrackRow | None) -> str | None:
    """More labels never make it too few, so it looks only until it has seen enough."""
    assert track, "A surgical project has one."
    for _ in chain([None], summaries.refreshing(db, track, _IS_TRAINED_ON)):
        if not (missing := _missing_in_summaries(db, track)):
            break
    return missing


def finetuning_cost(
    db: Transaction, project: ProjectRow, track: TrackRow | None, epochs: int
) -> float:
    assert track, "A surgical project has one."
    steps = surgical_steps(_learnable.get(db, track), epochs)
    return _TRAINING_COST * steps * CLIPS_PER_STEP * track.project.clip_length


def seen_by(db: Transaction, model: ModelRow, videos: Sequence[VideoRow]) -> set[int]:
    """Imported predictions will never see more than they came with."""
    return {x.id for x in videos if model.encoder is None or predictions.exist(db, x, model)}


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
    labels = TrackLabels(db, track, training)
    excluded = {user.id for user in track.project.excluded_labellers}
    return {video.id: labels.of(Tier(video, track), excluded).resolved for video in training}


def _missing_in_summaries(db: Transaction, track: TrackRow) -> str | None:
    """In those that are up to date."""
    labelled = _IS_TRAINED_ON & summaries.is_current(track) & SummaryRow.examples.is_not(None)
    stored = summaries.select_summaries(track, labelled, SummaryRow.examples)
    examples = np.zeros((2 if track.kind == "overlapping" else 1, len(track.phases)), np.int64)
    with db.scalars(stored.execution_options(yield_per=20)) as rows:
        for some in rows.partitions():
            examples += np.sum(some, axis=0)
            if not _missing_in(examples, track):
                break
    return _missing_in(examples, track)


def _missing_in(examples: NDArray[np.int64], track: TrackRow) -> str | None:
    if track.kind == "exclusive":
        return loop.too_few_labels(examples[0])
    if learnable_among(examples):
        return None
    return (
        f"A round needs one of the labels of “{track.name}” marked present in {FEWEST_SAMPLES} "
        "samples of the training operations, and absent in as many. Frames that nobody has "
        "reviewed count as neither."
    )
