"""A video's features: encoded on first use, then read from its folder."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import sleep

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select, update

from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.presence import count_online
from endoloop.core.training.encoders.service import note_features
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos import chunks
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.bulk import among
from endoloop.kit.progress import Progress, part_of
from endoloop_worker.encoders.features import write_features_header
from endoloop_worker.jobs.encoding import Encoding, encode_chunk
from endoloop_worker.runtime.job import RunningJob

Features = NDArray[np.float16]

_WAIT_FOR_ASSISTANTS_S = 0.1


def lacks_features(job: RunningJob, encoding: Encoding, video_id: int) -> bool:
    return not job.storage.exists(keys.features(video_id, encoding.version))


def stored_features(job: RunningJob, model: ModelRow, video_id: int) -> Features:
    """Of a video that the model has seen."""
    assert model.encoder_version, "Its features were made before it was."
    path = job.storage.path(keys.features(video_id, model.encoder_version))
    features: Features = np.load(path, mmap_mode="r")
    return features


def load_features(
    job: RunningJob,
    encoding: Encoding,
    video_ids: Sequence[int],
    report: Progress,
    between_chunks: Callable[[], None] = lambda: None,
) -> dict[int, Features]:
    """Memory maps by video id. A video that was deleted meanwhile is left out."""
    _note_earlier_features(job, video_ids)
    if missing := [each for each in video_ids if lacks_features(job, encoding, each)]:
        _encode(job, encoding, missing, report, between_chunks)
    features = {}
    for video_id in video_ids:
        with job.unless_deleted(video_id):
            if lacks_features(job, encoding, video_id):
                _join(job, encoding, video_id)
            path = job.storage.path(keys.features(video_id, encoding.version))
            features[video_id] = np.load(path, mmap_mode="r")
    return features


def _note_earlier_features(job: RunningJob, video_ids: Sequence[int]) -> None:
    """Releases before 0.4.0 kept no record of them but the files."""
    is_unknown = VideoRow.encoded_by.is_(None)
    with job.reading() as db:
        unknown = db.scalars(
            select(VideoRow.id).where(among(VideoRow.id, video_ids), is_unknown)
        ).all()
    for video_id in unknown:
        stored = map(Path, job.storage.keys_in(keys.all_features(video_id)))
        noted = update(VideoRow).values(encoded_by=[x.stem for x in stored if x.suffix == ".npy"])
        with job.writing() as db:
            db.execute(noted.where(VideoRow.id == video_id, is_unknown))


def _encode(
    job: RunningJob,
    encoding: Encoding,
    video_ids: list[int],
    report: Progress,
    between_chunks: Callable[[], None],
) -> None:
    """Returns once every chunk is stored, by whichever worker."""
    for video_id in video_ids:
        with job.writing() as db:
            if video := db.get(VideoRow, video_id):
                chunks.request(db, video, encoding.version, encoding.row.id, job.id)
    wanted = chunks.of(video_ids, encoding.version)
    with job.reading() as db:
        total, assistants = chunks.count(db, wanted), 0

    while True:
        with job.writing() as db:
            left, chunk = chunks.count(db, wanted), chunks.take(db, wanted, job.id)
            # Counted each time, because a worker may be started for the sake of this very job.
            while assistants < min(count_online(db).model, left) - 1:
                jobs.enqueue(db, "assist", encoding.project_id, job.id)
                assistants += 1
        if not left:
            return
        between_chunks()
        done = max(total - left, 0)
        if chunk:
            encode_chunk(job, encoding, chunk, part_of(report, done / total, (done + 1) / total))
        else:
            sleep(_WAIT_FOR_ASSISTANTS_S)


def _join(job: RunningJob, encoding: Encoding, video_id: int) -> None:
    with job.reading() as db:
        video = db.get(VideoRow, video_id)
        if video is None:
            return
        parts = chunks.keys_of(db, video, encoding.version)
    # A missing chunk means that another job has joined them, or that the video is gone.
    with suppress(FileNotFoundError), job.storage.scratch() as folder:
        key, draft = keys.features(video_id, encoding.version), folder / "features.npy"
        _concatenate([job.storage.path(part) for part in parts], draft)
        with job.storing({key: draft}) as db:
            if video := db.get(VideoRow, video_id, with_for_update=True):
                note_features(video, encoding.version)
                db.storage.put(key, draft)
                db.storage.delete(keys.chunks(video_id, encoding.version))


def _concatenate(parts: Sequence[Path], out: Path) -> None:
    """Holds one part at a time."""
    shapes = [np.load(part, mmap_mode="r").shape for part in parts]
    with out.open("wb") as file:
        write_features_header(file, sum(samples for samples, _ in shapes), shapes[0][1])
        for part in parts:
            np.load(part).tofile(file)
