"""Encoding in chunks, so that workers can share a video and a restart repeats only one."""

from collections.abc import Collection
from math import ceil

from sqlalchemy import ColumnElement, delete, func, or_, select

from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos import files
from endoloop.core.videos.tables import ChunkRow, VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction

CHUNK_SAMPLES = 1024


def samples_of(chunk: ChunkRow) -> range:
    """The last chunk's range reaches past the video's end."""
    return range(chunk.number * CHUNK_SAMPLES, (chunk.number + 1) * CHUNK_SAMPLES)


def keys_of(db: Transaction, video: VideoRow, version: str) -> list[str]:
    count = ceil(len(files.frame_index(db.storage, video).samples) / CHUNK_SAMPLES)
    return [keys.chunk(video.id, version, number) for number in range(count)]


def request(db: Transaction, video: VideoRow, version: str, encoder_id: int, job_id: int) -> None:
    """List the chunks that the video still lacks as work for this job and its assistants."""
    db.lock(video)
    if db.storage.exists(keys.features(video.id, version)):
        return
    listed = {
        row.number: row for row in db.scalars(select(ChunkRow).where(of([video.id], version)))
    }
    for number, key in enumerate(keys_of(db, video, version)):
        if number in listed or not db.storage.exists(key):
            row = listed.get(number) or ChunkRow(video_id=video.id, version=version, number=number)
            row.encoder_id, row.wanted_by_id = encoder_id, job_id
            db.add(row)


def of(video_ids: Collection[int], version: str) -> ColumnElement[bool]:
    return ChunkRow.video_id.in_(video_ids) & (ChunkRow.version == version)


def wanted_by(job_id: int) -> ColumnElement[bool]:
    """None once that job has stopped."""
    return (ChunkRow.wanted_by_id == job_id) & _is_running(ChunkRow.wanted_by_id.expression)


def count(db: Transaction, among: ColumnElement[bool]) -> int:
    return db.execute(select(func.count(ChunkRow.id)).where(among)).scalar_one()


def take(db: Transaction, among: ColumnElement[bool], job_id: int) -> ChunkRow | None:
    """A chunk stays with a job for as long as that job keeps its lease."""
    is_free = or_(ChunkRow.holder_id == job_id, ~_is_running(ChunkRow.holder_id.expression))
    free = select(ChunkRow).where(among, is_free).order_by(ChunkRow.id).limit(1)
    if chunk := db.scalar(free.with_for_update(of=ChunkRow, skip_locked=True)):
        chunk.holder_id = job_id
    return chunk


def strike_off(db: Transaction, chunk: ChunkRow) -> bool:
    """False if it is no longer wanted: another job made it, or its video has been deleted."""
    db.get(VideoRow, chunk.video_id, with_for_update=True)
    struck = db.scalar(delete(ChunkRow).where(ChunkRow.id == chunk.id).returning(ChunkRow.id))
    return struck is not None


def _is_running(job_id: ColumnElement[int] | ColumnElement[int | None]) -> ColumnElement[bool]:
    return select(JobRow.id).where(JobRow.id == job_id, JobRow.state == "running").exists()
