"""What a capsule round would learn from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import exists, or_, select

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import Studies, StudyLabels
from endoloop.capsule.reader.reviews import find_review
from endoloop.capsule.reader.tables import ReadingRow, VerdictRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.projects.tables import FindingTypeRow, ProjectRow, TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.service import is_for_training
from endoloop.core.videos.listing import select_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.methods.segments import ABNORMAL, NORMAL, Segmentation
from endoloop.methods.verdicts import FrameLabels
from endoloop.methods.workload import CAPSULE_FRAMES_PER_STEP, capsule_steps, most_capsule_segments

MIN_SEGMENTS_PER_CLASS = 2
# Training on a picture against encoding it. See docs/performance.md.
_TRAINING_COST = 4
_FIRST_STUDIES = 10

_IS_LESION = (VerdictRow.kind == "finding") & ~VerdictRow.type.has(FindingTypeRow.kind != "lesion")
_MAY_MAKE = {ABNORMAL: _IS_LESION, NORMAL: ~_IS_LESION}


def training_studies(
    db: Transaction, videos: Iterable[VideoRow]
) -> Iterator[tuple[int, FrameLabels, NDArray[np.int64]]]:
    """Each one's id, its labels, and its boundaries as it is cut today."""
    training = [video for video in videos if video.split == "train"]
    best = readings.best_readings(db, training)
    for study in Studies(db, training):
        if reading := best.get(study.video.id):
            yield study.video.id, study.resolved(), readings.load(db, reading).boundaries


def find_missing(db: Transaction, project: ProjectRow, track: TrackRow | None) -> str | None:
    least = MIN_SEGMENTS_PER_CLASS
    counts = {
        "abnormal": _count_segments(db, project, [ABNORMAL], up_to=least),
        "normal": _count_segments(db, project, [NORMAL], up_to=least),
    }
    if not (lacking := [f"{count} {name}" for name, count in counts.items() if count < least]):
        return None
    return (
        f"A round needs {least} abnormal and {least} normal segments; the training studies have "
        f"{' and '.join(lacking)}. A segment is normal once all its frames were displayed. "
        "Review a study or import findings."
    )


def finetuning_cost(
    db: Transaction, project: ProjectRow, track: TrackRow | None, epochs: int
) -> float:
    segments = _count_segments(db, project, [ABNORMAL, NORMAL], up_to=most_capsule_segments(epochs))
    return _TRAINING_COST * capsule_steps(segments, epochs) * CAPSULE_FRAMES_PER_STEP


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


def _count_segments(db: Transaction, project: ProjectRow, labels: list[int], up_to: int) -> int:
    """Opens only studies that may have such segments, and only until there are enough."""
    says_so = or_(*(_MAY_MAKE[label] for label in labels))
    standing = (VerdictRow.video_id == VideoRow.id) & VerdictRow.retracted_at.is_(None)
    videos = select_videos(project, is_for_training(project), exists().where(standing, says_so))
    count, done, size = 0, 0, _FIRST_STUDIES
    while batch := db.scalars(videos.offset(done).limit(size)).all():
        for _, resolved, boundaries in training_studies(db, batch):
            count += int(np.isin(resolved.of_segments(boundaries), labels).sum())
            if count >= up_to:
                return count
        done, size = done + size, size * 10
    return count


def seen_by(db: Transaction, model: ModelRow, videos: Sequence[VideoRow]) -> set[int]:
    whole = select(ReadingRow.video_id).filter_by(model_id=model.id, frames_read=None)
    return {video.id for video in videos}.intersection(db.scalars(whole))
