"""A study's stored descriptors: one file for each encoder that has features of it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import select

from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models.service import active_model
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.methods.similarity import Descriptors


def encoded_by(db: Transaction, video: VideoRow) -> list[str]:
    """The versions that have its features, first the one that the project reads studies with."""
    versions = _versions(db, video.project_id)
    return [each for each in versions if db.storage.exists(keys.features(video.id, each))]


def _versions(db: Transaction, project_id: int) -> list[str]:
    model = active_model(db, project_id)
    in_use = (model and model.encoder) or encoders.current(db, project_id)
    newest_first = (
        select(EncoderRow).filter_by(project_id=project_id).order_by(EncoderRow.id.desc())
    )
    return list(dict.fromkeys(x.version for x in (in_use, *db.scalars(newest_first)) if x.version))


def load(db: Transaction, video: VideoRow, version: str | None = None) -> Descriptors | None:
    """A memory map, by default of the first version. Two versions cannot be compared."""
    version = version or next(iter(encoded_by(db, video)), None)
    if version and video.has_pictures:
        with suppress(FileNotFoundError):
            return np.asarray(np.load(db.storage.path(keys.descriptors(video.id, version)), "r"))
    return None


def is_due(db: Transaction, video: VideoRow, version: str) -> bool:
    """Whether they can be made and have not been, as in a study of an earlier release."""
    has_features = video.has_pictures and db.storage.exists(keys.features(video.id, version))
    return has_features and not db.storage.exists(keys.descriptors(video.id, version))


def last_jobs(db: Transaction, videos: Sequence[VideoRow]) -> list[JobRow | None]:
    if not videos:
        return []
    own = select(JobRow).filter_by(project_id=videos[0].project_id, kind="describe")
    last = {job.subject_id: job for job in db.scalars(own.order_by(JobRow.id))}
    return [last.get(video.id) for video in videos]


def request(db: Transaction, videos: Sequence[VideoRow]) -> None:
    """Queues a job for each one that is due and has none under way. They are of one project."""
    project = videos[0].project
    versions = _versions(db, project.id)
    if due := [x for x in dict.fromkeys(videos) if any(is_due(db, x, each) for each in versions)]:
        db.lock(project)
    for video, job in zip(due, last_jobs(db, due), strict=True):
        if not (job and job.state in UNFINISHED):
            jobs.enqueue(db, "describe", project.id, video.id)
