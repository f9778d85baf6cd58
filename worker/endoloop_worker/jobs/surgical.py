"""NL-RCNet in the service: train it, measure it, pre-label with it and queue its picks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.models.service import encoder_of
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.kit.storage import Storage
from endoloop.media.breaks import sample_breaks
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Phases
from endoloop.methods.strategies.lrtd import changes_first
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.labels import predictions
from endoloop.surgical.labels.predictions import Predictions
from endoloop.surgical.labels.priors import is_finished
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.changes import NewClip
from endoloop.surgical.queue.openings import (
    ModelScores,
    pick_openings,
    plan_openings,
    queue_openings,
)
from endoloop.surgical.rounds.effort import count_effort
from endoloop.surgical.rounds.service import training_phases, training_tiers
from endoloop_worker.jobs import surgical_metrics
from endoloop_worker.jobs.features import Features, stored_features
from endoloop_worker.jobs.picks import prepare_queue
from endoloop_worker.jobs.training import (
    SCORED,
    Measured,
    Publish,
    PublishVideo,
    Trained,
    TrainingRun,
    TuningLabels,
    TuningRun,
    stored_output,
)
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.surgical.encoder import DEFAULT_SPEC, vectors_of
from endoloop_worker.surgical.finetuning import finetune_on_operations
from endoloop_worker.surgical.predictor import PhasePredictor, Prediction, train_predictor
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings
from endoloop_worker.training.examples import OperationStills

ENCODER = DEFAULT_SPEC


@dataclass(frozen=True)
class _Outcome:
    prediction: Prediction
    scores: ModelScores

    @property
    def kept(self) -> Predictions:
        made = self.prediction
        return Predictions(made.hints, made.online, made.whole_video)


def read_early(job: RunningJob, video: VideoRow, model: ModelRow | None) -> Callable[[], None]:
    """An operation's pre-labels need all of it."""
    return lambda: None


def read_new_video(
    job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
) -> PublishVideo:
    if model is None:
        return lambda _db, _video: None  # The clips queued when it was decoded stay.
    project = video.project
    predictor = PhasePredictor.load(job.storage.path(keys.weights(model.id)))
    vectors = vectors_of(features, encoder_of(model).pooling)
    outcome = _predict(job, predictor, project, video, vectors, seed=job.subject_id)

    def publish(db: Transaction, video: VideoRow) -> None:
        predictions.save(db, video, model, outcome.kept)
        if video.split == "test":
            return
        tier = Tier(video, get_track(video.project, model.track_id))
        if outcome.scores.for_strategy is not None and not OperationLabels(db, tier).answers:
            queue_openings(db, tier, outcome.scores, db.get_one(ModelRow, model.id))

    return publish


def train(run: TrainingRun) -> Trained:
    with run.job.reading() as db:
        project, videos = run.round(db).project, run.videos(db)
        track = get_track(project, run.round(db).track_id)
        settings = TrainingSettings(clip_length=project.clip_length, seed=run.round(db).seed)
        phase_ids = [phase.id for phase in track.phases]
        answers, minutes = count_effort(db, track)
        training = training_phases(db, videos, track)
        breaks = {video.id: _breaks(db.storage, video) for video in videos}
        truth = _true_phases(db, [Tier(v, track) for v in videos if v.id in run.held_out.measured])
        before = stored_output(
            db, predictions.load, run.active, run.held_out.compared & truth.keys()
        )

    vectors = {each: vectors_of(own, run.pooling) for each, own in run.features.items()}
    operations = [
        LabelledOperation(vectors[each], training[each], breaks[each]) for each in training
    ]
    predictor = train_predictor(operations, len(phase_ids), settings, run.stage("Training", 0, 0.7))

    scoring = run.stage("Scoring clips", 0.7, SCORED)
    outcomes = {}
    for done, video in enumerate(videos):
        report = part_of(scoring, done / len(videos), (done + 1) / len(videos))
        outcomes[video.id] = _predict(
            run.job, predictor, project, video, vectors[video.id], settings.seed, report
        )
    after = {each: outcomes[each].kept for each in truth}
    by_elapsed_time = {each: outcomes[each].prediction.by_elapsed_time for each in truth}

    def save_output(model: ModelRow) -> Publish:
        with run.job.reading() as db:
            for video in run.saving(db):
                run.unpublished.append(predictions.key_of(video, model))
                predictions.save(db, video, model, outcomes[video.id].kept)
        if not model.activated_at:
            return lambda _db: None
        scores = {each: own.scores for each, own in outcomes.items()}
        return _prepare_picks(run.job, model, scores, run.picking())

    return Trained(
        save_weights=predictor.save,
        save_output=save_output,
        settings={"strategy": project.strategy, **asdict(settings)},
        examples=sum(int((phases != UNKNOWN).sum()) for phases in training.values()),
        answers=answers,
        minutes=minutes,
        training_video_ids=list(training),
        validation_video_ids=list(truth),
        metrics=surgical_metrics.measure(truth, after, phase_ids, by_elapsed_time),
        comparison=surgical_metrics.compare_with(run.active, truth, before, after),
        phase_ids=phase_ids,
    )


def take_over(job: RunningJob, row: RoundRow) -> Publish:
    """Picks anew, as labelling has gone on since the round."""
    with job.reading() as db:
        model = db.get_one(ModelRow, row.model_id)
        pool = [
            each.video
            for each in training_tiers(db, db.get_one(RoundRow, row.id))
            if not is_finished(db, each)
        ]
        imported = (
            {}
            if model.encoder
            else stored_output(db, predictions.load, model, [video.id for video in pool])
        )
    scores = {each: _doubts(made, row.project, row.seed) for each, made in imported.items()}
    if model.encoder:
        predictor = PhasePredictor.load(job.storage.path(keys.weights(model.id)))
        report = job.stage("Scoring clips", 0, SCORED)
        for done, video in enumerate(pool, 1):
            with suppress(FileNotFoundError):  # It is erased, or will meet the model once encoded.
                vectors = vectors_of(stored_features(job, model, video.id), model.encoder.pooling)
                outcome = _predict(job, predictor, row.project, video, vectors, row.seed)
                scores[video.id] = outcome.scores
            report(done / len(pool))
    return _prepare_picks(job, model, scores, job.stage("Choosing clips", SCORED))


def measure(
    job: RunningJob,
    model: ModelRow,
    video_ids: Sequence[int],
    active: ModelRow | None = None,
    compared: Collection[int] = (),
) -> Measured:
    with job.reading() as db:
        track = db.get_one(TrackRow, model.track_id)
        after = stored_output(db, predictions.load, model, video_ids)
        truth = _true_phases(db, [Tier(db.get_one(VideoRow, each), track) for each in after])
        before = stored_output(db, predictions.load, active, truth.keys() & compared)
        metrics = surgical_metrics.measure(truth, after, [phase.id for phase in track.phases])
    comparison = surgical_metrics.compare_with(active, truth, before, after)
    return Measured(list(truth), metrics, comparison)


def _doubts(made: Predictions, project: ProjectRow, seed: int) -> ModelScores:
    """Imported predictions have no dependencies. How sure they are over a clip stands in."""
    sureness = uniform_filter1d(made.probabilities, project.clip_length, axis=0).max(1)
    sureness += np.random.default_rng(seed).uniform(0, 1e-4, len(sureness))  # Bare phases tie.
    wanted = STRATEGIES[project.strategy].score
    phases = made.whole_video.astype(np.int64)
    scores = changes_first(sureness, phases) if wanted == "changes_first" else sureness
    return ModelScores(scores if wanted else None, sureness, np.empty((len(sureness), 0, 0)))


def tuning_labels(db: Transaction, row: RoundRow, videos: Sequence[VideoRow]) -> TuningLabels:
    training = training_phases(db, videos, row.track)
    return {
        video.id: [training[video.id], np.array(_breaks(db.storage, video), np.int64)]
        for video in videos
        if video.id in training
    }


def finetune(run: TuningRun) -> None:
    operations = [OperationStills(stills, *labels) for stills, labels in run.labels.items()]
    # Not today's count: phases may have been added or merged since these labels were taken.
    phase_count = 1 + max((int(each.phases.max()) for each in operations), default=0)
    finetune_on_operations(
        run.spec,
        operations,
        phase_count,
        run.project.clip_length,
        run.schedule,
        checkpoints=run.checkpoints,
        out=run.out,
        report=run.report,
    )


def _prepare_picks(
    job: RunningJob, model: ModelRow, scores: Mapping[int, ModelScores], report: Progress
) -> Publish:
    def pick(db: Transaction, row: RoundRow, tiers: list[Tier]) -> Mapping[int, list[NewClip]]:
        pool = {tier: scores[tier.video.id] for tier in tiers}
        return pick_openings(
            db, pool, row.budget, model=model, avoid_overlap=row.avoid_overlap, seed=row.seed
        )

    return prepare_queue(job, model, pick, plan_openings, report, only=scores)


def _true_phases(db: Transaction, tiers: list[Tier]) -> dict[int, Phases]:
    truth = {tier.video.id: OperationLabels(db, tier).resolved.to_measure() for tier in tiers}
    return {each: phases for each, phases in truth.items() if (phases != UNKNOWN).any()}


def _breaks(storage: Storage, video: VideoRow) -> list[int]:
    return sample_breaks(frame_index(storage, video)) if video.gaps else []


def _predict(
    job: RunningJob,
    predictor: PhasePredictor,
    project: ProjectRow,
    video: VideoRow,
    features: Features,
    seed: int,
    report: Progress = ignore_progress,
) -> _Outcome:
    blanked = blanked_samples(job.storage, video) if video.blanks else None
    prediction, scores = predictor.assess(
        features,
        STRATEGIES[project.strategy].score,
        seed,
        report,
        blanked,
        _breaks(job.storage, video),
    )
    clips = prediction.clips
    return _Outcome(prediction, ModelScores(scores, clips.dependency_scores, clips.dependencies))
