"""Storing a model's reading of a study, and finding the one to show."""

import numpy as np
from sqlalchemy import delete, select, update

from endoloop.capsule.reader.tables import ReadingRow, ReviewRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.methods.segments import Segmentation


def save(
    db: Transaction, video: VideoRow, model: ModelRow | None, segmentation: Segmentation
) -> None:
    flags = segmentation.flags(model)
    reading = db.insert(
        ReadingRow(video=video, model=model, segments=len(flags), flagged=int(flags.sum()))
    )
    arrays = {name: array for name, array in vars(segmentation).items() if array is not None}
    with db.storage.writing(keys.reading(reading.video_id, reading.id)) as path:
        np.savez(path, **arrays)


def load(db: Transaction, reading: ReadingRow) -> Segmentation:
    with np.load(db.storage.path(keys.reading(reading.video_id, reading.id))) as arrays:
        return Segmentation(**arrays)


def reading_by(db: Transaction, video: VideoRow, model: ModelRow | None) -> ReadingRow | None:
    own = select(ReadingRow).where(ReadingRow.video == video, ReadingRow.model == model)
    return db.scalar(own.order_by(ReadingRow.id).limit(1))


def best_reading(db: Transaction, video: VideoRow) -> ReadingRow | None:
    """The active model's or, until it has read the study, that of the one active before it.

    A model that was judged worse keeps its readings for the day that an admin activates it.
    """
    may_be_shown = ReadingRow.model_id.is_(None) | ModelRow.activated_at.is_not(None)
    readings = select(ReadingRow).outerjoin(ModelRow).where(ReadingRow.video == video, may_be_shown)
    last_active_first = ModelRow.activated_at.desc().nulls_last()
    return db.scalar(readings.order_by(last_active_first, ReadingRow.id).limit(1))


def forget(db: Transaction, video: VideoRow) -> None:
    """Delete the rows of all its readings. The review stays, and goes on with the next one."""
    db.execute(update(ReviewRow).where(ReviewRow.video_id == video.id).values(reading_id=None))
    db.execute(delete(ReadingRow).where(ReadingRow.video_id == video.id))
