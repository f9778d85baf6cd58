"""Storing a model's reading of a study, and finding the one to show."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import delete, exists, func, select, update

from endoloop.capsule.reader.tables import ReadingRow, ReviewRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.storage import Storage
from endoloop.methods.segments import Segmentation

# A model that was judged worse keeps its readings for the day that an admin activates it.
_MAY_BE_SHOWN = ReadingRow.model_id.is_(None) | ReadingRow.model_id.in_(
    select(ModelRow.id).where(ModelRow.activated_at.is_not(None)).correlate(None)
)
IS_READABLE = exists().where(ReadingRow.video_id == VideoRow.id, _MAY_BE_SHOWN)
_BEST_FIRST = (
    ReadingRow.frames_read.is_not(None),
    ModelRow.activated_at.desc().nulls_last(),
    ReadingRow.frames_read.desc(),
    ReadingRow.id,
)


def save(
    db: Transaction, video: VideoRow, model: ModelRow | None, segmentation: Segmentation
) -> None:
    """The segmentation may end before the study does."""
    reading = db.insert(row_for(video, model, segmentation))
    write(db.storage, reading, segmentation)


def row_for(video: VideoRow, model: ModelRow | None, segmentation: Segmentation) -> ReadingRow:
    flags = segmentation.flags(model)
    return ReadingRow(
        video_id=video.id,
        model_id=model.id if model else None,
        segments=len(flags),
        flagged=int(flags.sum()),
        by_suspected_blood=model is None and segmentation.scores is not None,
        frames_read=None if segmentation.frames == video.frames else segmentation.frames,
    )


def write(storage: Storage, reading: ReadingRow, segmentation: Segmentation) -> None:
    arrays = {name: array for name, array in vars(segmentation).items() if array is not None}
    with storage.writing(keys.reading(reading.video_id, reading.id)) as path:
        np.savez(path, **arrays)


def load(db: Transaction, reading: ReadingRow) -> Segmentation:
    """Of every frame of the study."""
    with np.load(db.storage.path(keys.reading(reading.video_id, reading.id))) as arrays:
        found = Segmentation(**arrays)
    video = reading.video
    return found if reading.is_whole else found.padded_to(video.frames or 0, video.breaks)


def reading_by(db: Transaction, video: VideoRow, model: ModelRow | None) -> ReadingRow | None:
    """Its whole one."""
    own = select(ReadingRow).filter_by(video=video, model=model, frames_read=None)
    return db.scalar(own.order_by(ReadingRow.id).limit(1))


def best_readings(db: Transaction, videos: Iterable[VideoRow]) -> dict[int, ReadingRow]:
    """By video: the active model's or, until it has read the study, the one active before it.

    First flags are shown only while there is no whole reading.
    """
    place = func.row_number().over(partition_by=ReadingRow.video_id, order_by=_BEST_FIRST)
    ranked = (
        select(ReadingRow.id, place.label("place"))
        .outerjoin(ModelRow)
        .where(among(ReadingRow.video_id, [video.id for video in videos]), _MAY_BE_SHOWN)
        .subquery()
    )
    best = select(ReadingRow).join(ranked, (ranked.c.id == ReadingRow.id) & (ranked.c.place == 1))
    return {reading.video_id: reading for reading in db.scalars(best)}


def best_reading(db: Transaction, video: VideoRow) -> ReadingRow | None:
    return best_readings(db, [video]).get(video.id)


def forget(db: Transaction, video: VideoRow) -> None:
    """Delete the rows of all its readings. The review stays, and goes on with the next one."""
    db.execute(update(ReviewRow).where(ReviewRow.video_id == video.id).values(reading_id=None))
    db.execute(delete(ReadingRow).where(ReadingRow.video_id == video.id))
