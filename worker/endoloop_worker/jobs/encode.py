"""A new video's second job: encode its samples, and show it to the active model."""

from endoloop.core.jobs import service as jobs
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop_worker.jobs.encoding import settle
from endoloop_worker.jobs.features import load_features
from endoloop_worker.jobs.kinds import LOOPS
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    with job.reading() as db:
        video = db.get_one(VideoRow, job.subject_id)
        loop = LOOPS[video.project.kind]
        model = active_model(db, video.project_id)
        encoder = model.encoder if model else encoders.current(db, video.project_id)
    between_chunks = loop.read_early(job, video, model)
    job.stage("Loading the encoder")
    encoding = settle(job, encoder, loop.ENCODER, [video.id])
    report = job.stage("Encoding", 0, 0.95)
    features = load_features(job, encoding, [video.id], report, between_chunks)
    if video.id not in features:
        return
    job.stage("Scoring", 0.95)
    publish = loop.read_new_video(job, video, model, features[video.id])

    with job.publishing() as db:
        video = db.get_one(VideoRow, video.id)
        if _is_still_active(db, video, model):
            publish(db, video)
        else:
            video.job = jobs.enqueue(db, "encode", video.project_id, video.id)


def _is_still_active(db: Transaction, video: VideoRow, model: ModelRow | None) -> bool:
    db.lock(video.project)
    active = active_model(db, video.project_id)
    return (active and active.id) == (model and model.id)
