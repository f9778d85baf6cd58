"""What a capsule round would learn from. Mappings are by video id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import find_review
from endoloop.capsule.reader.tables import ReadingRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.segments import ABNORMAL, NORMAL, Segmentation
from endoloop.methods.verdicts import FrameLabels
from endoloop.methods.workload import CAPSULE_FRAMES_PER_STEP, capsule_steps

MIN_SEGMENTS_PER_CLASS = 2
# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 4


class Segments(NamedTuple):
    boundaries: NDArray[np.int64]
    labels: NDArray[np.int8]


def training_studies(
    db: Transaction, videos: Iterable[VideoRow]
) -> Iterator[tuple[int, FrameLabels, NDArray[np.int64]]]:
    """Each one's id, its labels, and its boundaries as it is cut today."""
    for video in videos:
        if video.split == "train" and (reading := readings.best_reading(db, video)):
            yield video.id, StudyLabels(db, video).resolved(), readings.load(db, reading).boundaries


def training_segments(db: Transaction, videos: Iterable[VideoRow]) -> dict[int, Segments]:
    """Of the studies that have a labelled segment."""
    found = {
        video_id: Segments(boundaries, labels.of_segments(boundaries))
        for video_id, labels, boundaries in training_studies(db, videos)
    }
    return {video_id: each for video_id, each in found.items() if (each.labels != UNKNOWN).any()}


def find_missing(db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None) -> str | None:
    labels = [label for each in training_segments(db, videos).values() for label in each.labels]
    abnormal, normal = labels.count(ABNORMAL), labels.count(NORMAL)
    if min(abnormal, normal) >= MIN_SEGMENTS_PER_CLASS:
        return None
    return (
        f"A round needs {MIN_SEGMENTS_PER_CLASS} abnormal and {MIN_SEGMENTS_PER_CLASS} normal "
        f"segments; the training studies have {abnormal} and {normal}. A segment is normal once "
        "all its frames were displayed. Review a study or import findings."
    )


def finetuning_cost(
    db: Transaction, videos: Sequence[VideoRow], track: TrackRow | None, epochs: int
) -> float:
    studies = training_segments(db, videos).values()
    segments = sum(int((each.labels != UNKNOWN).sum()) for each in studies)
    return _TRAINING_COST * capsule_steps(segments, epochs) * CAPSULE_FRAMES_PER_STEP


def has_seen(db: Transaction, model: ModelRow, video: VideoRow) -> bool:
    return readings.reading_by(db, video, model) is not None


def forget_models(db: Transaction, project: ProjectRow, models: Sequence[ModelRow]) -> list[str]:
    theirs = select(ReadingRow).where(ReadingRow.model_id.in_([model.id for model in models]))
    by_study = defaultdict(list)
    for reading in db.scalars(theirs.order_by(ReadingRow.video_id, ReadingRow.id)):
        by_study[reading.video].append(reading)
    for video, own in by_study.items():
        _forget_readings(db, video, own)
    return [keys.reading(each.video_id, each.id) for own in by_study.values() for each in own]


def _forget_readings(db: Transaction, video: VideoRow, own: list[ReadingRow]) -> None:
    """A study that someone has begun stays readable. Any other can wait to be read again."""
    db.lock(video)
    review = find_review(db, video)
    if review and review.reading in own:
        StudyLabels(db, video).settle_signature()
        review.reading = None
        db.flush()  # Else it would go with its reading.
        audit.note_side_effect(db, "move_review", "its model was deleted", video.id)
    for reading in own:
        db.delete(reading)
    if readings.best_reading(db, video):
        return
    if review and (whole := [each for each in own if each.is_whole]):
        cut = readings.load(db, whole[-1])
        readings.save(db, video, None, Segmentation(cut.boundaries, cut.look_alikes))
    elif video.has_pictures and video.state != "processing":
        video.job = jobs.enqueue(db, "encode", video.project_id, video.id)
