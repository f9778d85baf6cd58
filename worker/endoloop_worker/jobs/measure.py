"""Measuring a model on the test videos, because someone asked."""

from endoloop.core.kinds import kind_of
from endoloop.core.training.measurements.service import divide_test_videos
from endoloop.core.training.measurements.tables import MeasurementRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.errors import ConflictError
from endoloop_worker.jobs.encode import show
from endoloop_worker.jobs.kinds import learner_of
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    with job.reading() as db:
        model = db.get_one(MeasurementRow, job.subject_id).model
        videos, learned = divide_test_videos(db, model)
        seen = kind_of(videos[0].project).training.seen_by(db, model, videos)
    unseen = [video for video in videos if video.id not in seen]
    for done, video in enumerate(unseen):
        publish = show(job, video, model, done / len(unseen), 1 / len(unseen))
        with job.writing() as db:
            today = db.get(VideoRow, video.id, with_for_update=True)
            if publish and today and today.mask_revision == video.mask_revision:
                publish(db, today)

    learner = learner_of(job, model.project_id, model.track_id)
    measured = learner.measure(job, model, [video.id for video in videos])
    if measured.metrics is None:
        lack = "is labelled" if model.encoder else "has both labels and these predictions"
        raise ConflictError(f"No test video that is new to model {model.version} {lack}.")
    with job.publishing() as db:
        row = db.get_one(MeasurementRow, job.subject_id)
        row.video_ids, row.learned_video_ids = measured.video_ids, learned
        row.metrics = measured.metrics.model_dump()
