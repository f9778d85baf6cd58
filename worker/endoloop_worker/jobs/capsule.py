"""The segment classifier in the service: train it, calibrate it, and read studies with it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from endoloop.capsule.reader import readings, stopping
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.tables import ReadingRow
from endoloop.capsule.reader.verdicts import count_effort
from endoloop.capsule.rounds.service import training_studies
from endoloop.core.training.models.comparison import compare
from endoloop.core.training.models.schemas import (
    CapsuleMetrics,
    Comparison,
    Coverage,
    FindingSensitivity,
    RocPoint,
)
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.media.ingest import THUMBNAILS
from endoloop.methods import UNKNOWN
from endoloop.methods.breaks import Breaks
from endoloop.methods.ranges import Range
from endoloop.methods.segments import Segmentation
from endoloop.methods.verdicts import resolve
from endoloop_worker.capsule import blood, judging, loop
from endoloop_worker.capsule.architecture import Architecture, Labels
from endoloop_worker.capsule.encoder import DEFAULT_SPEC
from endoloop_worker.capsule.finetuning import finetune_on_studies
from endoloop_worker.capsule.labels import examples
from endoloop_worker.capsule.loop import Study
from endoloop_worker.capsule.training import TrainingSettings
from endoloop_worker.jobs import describe
from endoloop_worker.jobs.features import Features, stored_features
from endoloop_worker.jobs.first_flags import FirstFlags, Read
from endoloop_worker.jobs.training import (
    SCORED,
    Measured,
    Publish,
    PublishVideo,
    Trained,
    TrainingRun,
    TuningLabels,
    TuningRun,
)
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.training.examples import StudyStills

ENCODER = DEFAULT_SPEC


def read_early(job: RunningJob, video: VideoRow, model: ModelRow | None) -> Callable[[], None]:
    with job.reading() as db:
        shown = readings.best_reading(db, db.get_one(VideoRow, video.id))
    if shown and shown.is_whole:
        return lambda: None
    if model is None:
        _order_by_suspected_blood(job, video)
    elif video.split == "train":  # A held-back study shows no flags.
        return FirstFlags(job, video, model, _reader(job, model)).catch_up
    return lambda: None


def read_new_video(
    job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
) -> PublishVideo:
    describe.catch_up(job, video.id)
    if model is None:
        return lambda _db, _video: None  # `read_early` has ordered it.
    reading = _reader(job, model)(features, video.blanks, video.breaks)

    def publish(db: Transaction, video: VideoRow) -> None:
        reader = db.get_one(ModelRow, model.id)
        if not readings.reading_by(db, video, reader):
            readings.save(db, video, reader, reading)

    return publish


def _order_by_suspected_blood(job: RunningJob, video: VideoRow) -> None:
    thumbnails = job.storage.path(keys.media(video.id, THUMBNAILS))
    with job.unless_deleted(video.id):
        report = job.stage("Looking at colours", 0, 0)
        reading = blood.read_study(thumbnails, video.blanks, report, video.breaks)
        with job.writing() as db:
            readings.save(db, db.get_one(VideoRow, video.id), None, reading)


def _reader(job: RunningJob, model: ModelRow) -> Read:
    classifier = loop.load_model(job.storage.path(keys.weights(model.id)))

    def read(features: Features, blanks: list[Range], breaks: Breaks) -> Segmentation:
        study = loop.segment(features, resolve([], len(features), blanks, breaks))
        return loop.read(classifier, study).reading

    return read


def train(run: TrainingRun) -> Trained:
    with run.job.reading() as db:
        row, videos = run.round(db), run.videos(db)
        settings = TrainingSettings(seed=row.seed, architecture=_architecture(row))
        answers, minutes = count_effort(db, row.project_id)
        loaded = {video.id: StudyLabels(db, video) for video in videos}
        labels = {each: study.resolved() for each, study in loaded.items()}
        validation = [
            video
            for video in videos
            if video.split == "validation" and video.id in run.held_out.measured
            if loaded[video.id].is_finished
        ]
        active = run.active and db.get_one(ModelRow, run.active.id)
        before = {
            video.id: readings.load(db, earlier)
            for video in validation
            if active and video.id in run.held_out.compared
            if (earlier := readings.reading_by(db, video, active))
        }

    report = run.stage("Finding segments", 0, 0.1)
    studies = {}
    for video in videos:
        studies[video.id] = loop.segment(run.features[video.id], labels[video.id])
        report(len(studies) / len(videos))
    training = {
        video.id: studies[video.id]
        for video in videos
        if video.split == "train" and _is_taught(studies[video.id], settings.architecture.labels)
    }
    classifier = loop.train(training.values(), settings, run.stage("Training", 0.1, 0.8))

    report = run.stage("Reading studies", 0.8, SCORED)
    for done, video in enumerate(videos, 1):
        studies[video.id] = loop.read(classifier, studies[video.id])
        describe.catch_up(run.job, video.id)
        report(done / len(videos))
    judged = [studies[video.id] for video in validation]
    threshold = judging.calibrate(judged, row.sensitivity)
    patients = [video.patient_code for video in validation]
    places = judging.lesion_places(judged, patients)
    judgement = judging.cross_validate(judged, patients, row.sensitivity) if judged else None
    pairs = [(replace(studies[each], reading=was), studies[each]) for each, was in before.items()]

    def save_output(model: ModelRow) -> Publish:
        with run.job.writing() as db:
            ids = iter(db.reserve_ids(ReadingRow, len(studies)))
        rows = {}
        with run.job.reading() as db:
            run.unpublished.append(keys.lesion_places(model.id))
            stopping.save(db, model, places)
            # A study under review gets the reading too, but shows it once its reviewer accepts.
            for video in run.saving(db):
                rows[video.id] = reading = readings.row_for(video, model, studies[video.id].reading)
                reading.id = next(ids)
                run.unpublished.append(keys.reading(video.id, reading.id))
                readings.write(db.storage, reading, studies[video.id].reading)

        def publish(db: Transaction) -> None:
            remaining = [rows[video.id] for video in run.videos(db) if video.id in rows]
            db.add_all(remaining)
            run.round(db).studies_read = len(remaining)

        return publish

    return Trained(
        save_weights=classifier.save,
        save_output=save_output,
        settings=asdict(settings),
        examples=sum(int((study.labels != UNKNOWN).sum()) for study in training.values()),
        answers=answers,
        minutes=minutes,
        training_video_ids=list(training),
        validation_video_ids=[video.id for video in validation],
        metrics=_metrics(judgement) if judgement else None,
        comparison=_compare(active, pairs) if active else None,
        lesion_types=sorted(
            {lesion.finding for each in training for lesion in labels[each].lesions}
        ),
        threshold=threshold,
    )


def take_over(job: RunningJob, row: RoundRow) -> Publish:
    """Readers get an activated model's flags from the readings that it has stored."""
    return lambda _db: None


def measure(job: RunningJob, model: ModelRow, video_ids: Sequence[int]) -> Measured:
    """At the threshold that validation gave it."""
    with job.reading() as db:
        videos = filter(None, (db.get(VideoRow, each) for each in video_ids))
        loaded = {video.id: StudyLabels(db, video) for video in videos if video.has_pictures}
        labels = {each: study.resolved() for each, study in loaded.items() if study.is_finished}
    classifier = loop.load_model(job.storage.path(keys.weights(model.id)))
    studies = [
        loop.read(classifier, loop.segment(stored_features(job, model, each), own))
        for each, own in labels.items()
    ]
    metrics = _metrics(judging.judge(studies, model.threshold)) if studies else None
    return Measured(list(labels), metrics)


def tuning_labels(db: Transaction, row: RoundRow, videos: Sequence[VideoRow]) -> TuningLabels:
    found = {
        video_id: examples(labels, boundaries, _architecture(row).labels)
        for video_id, labels, boundaries in training_studies(db, videos)
    }
    return {video_id: list(each) for video_id, each in found.items() if (each[1] != UNKNOWN).any()}


def finetune(run: TuningRun) -> None:
    finetune_on_studies(
        run.spec,
        [StudyStills(stills, *labels) for stills, labels in run.labels.items()],
        run.schedule,
        checkpoints=run.checkpoints,
        out=run.out,
        report=run.report,
    )


def _architecture(row: RoundRow) -> Architecture:
    return Architecture(
        **{name: each for name, each in row.architecture.items() if each is not None}
    )


def _is_taught(study: Study, kind: Labels) -> bool:
    """A few dismissed frames teach something, although they make no whole segment normal."""
    return bool((examples(study.frame_labels, study.boundaries, kind)[1] != UNKNOWN).any())


def _metrics(judgement: judging.Judgement) -> CapsuleMetrics:
    return CapsuleMetrics.of(
        judgement.segments,
        kind="capsule",
        cross_fitted_by=judgement.cross_fitted_by,
        roc=[RocPoint(false_positive_rate=x, sensitivity=y) for x, y in judgement.roc],
        coverage=[
            Coverage.of(rate, k=k) for k, rate in judgement.coverage.items() if judgement.flagged
        ],
        by_finding=[
            FindingSensitivity(type_name=name, found=sum(flagged), total=len(flagged))
            for name, flagged in judgement.flagged.items()
        ],
    )


def _compare(active: ModelRow, pairs: Sequence[tuple[Study, Study]]) -> Comparison | None:
    """By AUC over all segments, as many studies have no lesion; the paired test is by study."""
    was, now = judging.auc([old for old, _ in pairs]), judging.auc([new for _, new in pairs])
    if was is None or now is None:
        return None
    by_study = [(judging.auc([old]), judging.auc([new])) for old, new in pairs]
    measured = [(old, new) for old, new in by_study if old is not None and new is not None]
    return compare(active, measured, overall=(was, now))
