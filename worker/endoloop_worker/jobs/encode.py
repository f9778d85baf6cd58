"""A new video's second job: encode its samples, and show it to the active model."""

import logging

from endoloop.core.jobs import service as jobs
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop_worker.jobs.encoding import load_encoding
from endoloop_worker.jobs.features import load_features
from endoloop_worker.jobs.kinds import LOOPS
from endoloop_worker.runtime.job import RunningJob

logger = logging.getLogger(__name__)


def run(job: RunningJob) -> None:
    with job.reading() as db:
        video = db.get_one(VideoRow, job.subject_id)
        loop = LOOPS[video.project.kind]
        active = model = active_model(db, video.project_id)
    job.stage("Loading the encoder")
    tuned_encoder = model.tuned_encoder if model else None
    encoding = load_encoding(job, loop.ENCODER, video.project_id, tuned_encoder)
    features = load_features(job, encoding, [video.id], job.stage("Encoding", 0, 0.95))
    if video.id not in features:
        return
    if model and model.encoder_version != encoding.version:
        logger.warning(
            "A video waits for the next round, as the model needs other features",
            extra={"video_id": video.id, "has": encoding.version, "needs": model.encoder_version},
        )
        model = None
    job.stage("Scoring", 0.95)
    publish = loop.read_new_video(job, video, model, features[video.id])

    with job.publishing() as db:
        video = db.get_one(VideoRow, video.id)
        if _is_still_active(db, video, active):
            publish(db, video)
        else:
            video.job = jobs.enqueue(db, "encode", video.project_id, video.id)


def _is_still_active(db: Transaction, video: VideoRow, model: ModelRow | None) -> bool:
    db.lock(video.project)
    active = active_model(db, video.project_id)
    return (active and active.id) == (model and model.id)
