"""NL-RCNet in the service: train it, measure it, pre-label with it and queue its picks."""

from dataclasses import asdict, dataclass

from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Phases
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.predictions import Predictions
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.queue.openings import ModelScores, queue_openings
from endoloop.surgical.rounds.effort import count_effort
from endoloop.surgical.rounds.service import training_phases
from endoloop_worker.jobs import surgical_metrics
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.training import PublishVideo, Trained, TrainingRun
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.surgical.predictor import PhasePredictor, Prediction, train_predictor
from endoloop_worker.surgical.selection import selection_scores
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings


@dataclass(frozen=True)
class _Outcome:
    prediction: Prediction
    scores: ModelScores

    def save(self, db: Transaction, video: VideoRow, model: ModelRow) -> None:
        made = self.prediction
        predictions.save(
            db, video, model, Predictions(made.clips.probabilities, made.online, made.whole_video)
        )


def read_new_video(
    job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
) -> PublishVideo:
    if model is None:
        return lambda _db, _video: None  # The clips queued when it was decoded stay.
    project = video.project
    predictor = PhasePredictor.load(job.storage.path(keys.weights(model.id)))
    outcome = _predict(predictor, project, features, seed=job.subject_id)

    def publish(db: Transaction, video: VideoRow) -> None:
        outcome.save(db, video, model)
        if outcome.scores.for_strategy is not None and not OperationLabels(db, video).answers:
            queue_openings(db, {video: outcome.scores}, project.opening_clips, model_id=model.id)

    return publish


def train(run: TrainingRun) -> Trained:
    with run.job.reading() as db:
        project, videos = run.round(db).project, run.videos(db)
        settings = TrainingSettings(clip_length=project.clip_length, seed=run.round(db).seed)
        phase_ids = [phase.id for phase in project.phases]
        answers, minutes = count_effort(db, project.id)
        training = training_phases(db, videos)
        truth = _validation_phases(db, [v for v in videos if v.id in run.held_out.measured])
        before = {
            video.id: predictions.load(db, video, run.active)
            for video in videos
            if video.id in truth and video.id in run.held_out.compared
        }

    operations = [LabelledOperation(run.features[each], training[each]) for each in training]
    predictor = train_predictor(operations, len(phase_ids), settings, run.stage("Training", 0, 0.7))

    scoring = run.stage("Scoring clips", 0.7, 1)
    outcomes = {}
    for done, video in enumerate(videos):
        report = part_of(scoring, done / len(videos), (done + 1) / len(videos))
        outcomes[video.id] = _predict(
            predictor, project, run.features[video.id], settings.seed, report
        )
    after = {each: outcomes[each].prediction for each in truth}

    def publish(db: Transaction, model: ModelRow) -> None:
        row, pool = run.round(db), {}
        for video in run.videos(db):
            outcomes[video.id].save(db, video, model)
            if video.split == "train":
                pool[video] = outcomes[video.id].scores
        row.clips_queued = queue_openings(
            db, pool, row.budget, model_id=model.id, avoid_overlap=row.avoid_overlap, seed=row.seed
        )

    return Trained(
        save_weights=predictor.save,
        publish=publish,
        settings={"strategy": project.strategy, **asdict(settings)},
        examples=sum(int((phases != UNKNOWN).sum()) for phases in training.values()),
        answers=answers,
        minutes=minutes,
        training_video_ids=list(training),
        validation_video_ids=list(truth),
        metrics=surgical_metrics.measure(truth, after, phase_ids),
        comparison=surgical_metrics.compare_with(run.active, truth, before, after),
        phase_ids=phase_ids,
    )


def _validation_phases(db: Transaction, videos: list[VideoRow]) -> dict[int, Phases]:
    truth = {
        video.id: OperationLabels(db, video).resolved.to_measure()
        for video in videos
        if video.split == "validation"
    }
    return {each: phases for each, phases in truth.items() if (phases != UNKNOWN).any()}


def _predict(
    predictor: PhasePredictor,
    project: ProjectRow,
    features: Features,
    seed: int,
    report: Progress = ignore_progress,
) -> _Outcome:
    prediction = predictor.predict(features, report)
    clips, kind = prediction.clips, STRATEGIES[project.strategy].score
    scores = clips.dependency_scores if kind == "dependency" else None
    if kind and scores is None:
        scores = selection_scores(kind, predictor.network, features, seed)
    return _Outcome(prediction, ModelScores(scores, clips.dependency_scores, clips.dependencies))
