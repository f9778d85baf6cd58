"""The segment classifier in the service: train it, calibrate it, and read studies with it."""

from dataclasses import asdict, replace

import numpy as np

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.readings import Segmentation
from endoloop.capsule.reader.verdicts import count_effort
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.segments import frames_in
from endoloop_worker.capsule.architecture import Architecture
from endoloop_worker.capsule.duplicates import near_duplicate_runs
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.reading import read_study
from endoloop_worker.capsule.segmentation import segment_study
from endoloop_worker.capsule.training import LabelledStudy, TrainingSettings, train_segment_model
from endoloop_worker.jobs import capsule_metrics
from endoloop_worker.jobs.capsule_metrics import ValidationStudy
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.training import PublishVideo, Trained, TrainingRun
from endoloop_worker.runtime.job import RunningJob


def read_new_video(
    job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
) -> PublishVideo:
    reading = _segment(video, features)
    if model:
        classifier = SegmentClassifier.load(job.storage.path(keys.weights(model.id)))
        reading = _score(classifier, video, features, reading)

    def publish(db: Transaction, video: VideoRow) -> None:
        reader = db.get_one(ModelRow, model.id) if model else None
        if not readings.reading_by(db, video, reader):
            readings.save(db, video, reader, reading)

    return publish


def train(run: TrainingRun) -> Trained:
    with run.job.reading() as db:
        row, videos = run.round(db), run.videos(db)
        options = {name: value for name, value in row.architecture.items() if value is not None}
        settings = TrainingSettings(seed=row.seed, architecture=Architecture(**options))
        answers, minutes = count_effort(db, row.project_id)
        labels = {video.id: StudyLabels(db, video) for video in videos}
        active = active_model(db, row.project_id)
        before = {
            video.id: readings.load(db, earlier)
            for video in videos
            if video.split == "validation" and active
            if (earlier := readings.reading_by(db, video, active))
        }

    report = run.stage("Finding segments", 0, 0.1)
    found: dict[int, Segmentation] = {}
    training = {}
    for video in videos:
        found[video.id] = segmented = _segment(video, run.features[video.id])
        known = labels[video.id].of_segments(segmented.boundaries)
        if video.split == "train" and (known != UNKNOWN).any():
            training[video.id] = LabelledStudy(run.features[video.id], segmented.boundaries, known)
        report(len(found) / len(videos))

    classifier = train_segment_model(
        list(training.values()), settings, run.stage("Training", 0.1, 0.8)
    )

    report = run.stage("Reading studies", 0.8, 1)
    for done, video in enumerate(videos, 1):
        found[video.id] = _score(classifier, video, run.features[video.id], found[video.id])
        report(done / len(videos))
    validation = {
        video.id: ValidationStudy(labels[video.id], found[video.id], before.get(video.id))
        for video in videos
        if video.split == "validation" and labels[video.id].is_vouched_for
    }
    studies = list(validation.values())
    threshold = capsule_metrics.calibrate(studies, row.sensitivity)

    def publish(db: Transaction, model: ModelRow) -> None:
        # A study under review gets the reading too, but shows it only once its reviewer accepts.
        remaining = run.videos(db)
        for video in remaining:
            readings.save(db, video, model, found[video.id])
        run.round(db).studies_read = len(remaining)

    return Trained(
        save_weights=classifier.save,
        publish=publish,
        settings=asdict(settings),
        examples=sum(int((study.labels != UNKNOWN).sum()) for study in training.values()),
        answers=answers,
        minutes=minutes,
        training_video_ids=list(training),
        validation_video_ids=list(validation),
        metrics=capsule_metrics.measure(studies, threshold),
        comparison=capsule_metrics.compare_with(active, studies),
        lesion_types=sorted(
            {lesion.type_name for each in training for lesion in labels[each].visible_lesions}
        ),
        threshold=threshold,
    )


def _segment(video: VideoRow, features: Features) -> Segmentation:
    """No segment is partly blank."""
    edges = np.array(video.blanks, np.int64)
    return Segmentation(np.union1d(segment_study(features), edges), near_duplicate_runs(features))


def _score(
    classifier: SegmentClassifier, video: VideoRow, features: Features, found: Segmentation
) -> Segmentation:
    scores = read_study(classifier, features, found.boundaries)
    scores.segment_scores[frames_in(video.blanks, len(features))[found.boundaries[:-1]]] = 0
    return replace(found, scores=scores.segment_scores, activations=scores.activations)
