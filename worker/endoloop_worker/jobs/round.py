"""A retraining round."""

from contextlib import suppress
from datetime import datetime

from sqlalchemy import select

from endoloop.core.jobs.leases import LeaseLostError
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models import service as models
from endoloop.core.training.models.cleanup import clear_unused
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.service import quick_encoder, validation_for, videos_for_rounds
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.kit import keys
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import NoSpaceError
from endoloop.methods.held_out import HeldOut
from endoloop_worker.jobs import finetuning, importing, predictions
from endoloop_worker.jobs.encoding import Encoding, settle
from endoloop_worker.jobs.features import lacks_features, load_features
from endoloop_worker.jobs.kinds import LOOPS, learner_of
from endoloop_worker.jobs.training import Trained, TrainingRun
from endoloop_worker.runtime.job import RunningJob

# Each of these takes far longer than all that follows it.
_FINETUNING_SHARE = _ENCODING_SHARE = 0.9


class _VideoDeletedError(Exception):
    """The new model learned from it, or was measured on it."""


def run(job: RunningJob) -> None:
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        project, default = row.project, LOOPS[row.project.kind].ENCODER
        has_its_model = row.model is not None
    if has_its_model:
        _take_over(job, row)
        return
    if row.depth == "imported":
        importing.run(job, row)
        return
    if row.depth == "predictions":
        predictions.run(job, row)
        return
    learner = learner_of(job, project.id, row.track_id)
    with job.reading() as db:
        chosen = db.get_one(EncoderRow, row.encoder_id)
        encoder, spent = quick_encoder(db, chosen, row.track_id), 0.0
    if row.depth == "thorough":
        spent = _FINETUNING_SHARE
        report = job.stage("Fine-tuning the encoder", 0, spent)
        pretrained = settle(job, chosen, default, _video_ids(job, project))
        encoder = finetuning.tune_encoder(job, pretrained, report)

    video_ids = _video_ids(job, project)
    job.stage("Loading the encoder", spent)
    encoding = settle(job, encoder, default, video_ids)
    must_encode = any(lacks_features(job, encoding, video_id) for video_id in video_ids)
    encoded = spent + (1 - spent) * _ENCODING_SHARE * must_encode
    features = load_features(job, encoding, video_ids, job.stage("Encoding", spent, encoded))

    while True:
        with job.reading() as db:
            active = models.active_model(db, project.id, row.track_id)
            held_out = _hold_out(db, db.get_one(RoundRow, row.id), encoding, active)
        training = TrainingRun(job, features, encoding.spec.pooling, active, held_out, encoded)
        with suppress(_VideoDeletedError), job.unless_deleted(*features):
            labels_as_of = now()
            _publish(training, encoding, learner.train(training), labels_as_of)
            return
        if finetuning.has_lost_a_video(job):
            run(job)
            return
        with job.reading() as db:
            features = {video.id: features[video.id] for video in training.videos(db)}


def _video_ids(job: RunningJob, project: ProjectRow) -> list[int]:
    with job.reading() as db:
        return [video.id for video in videos_for_rounds(db, project)]


def _take_over(job: RunningJob, row: RoundRow) -> None:
    publish = learner_of(job, row.project_id, row.track_id).take_over(job, row)
    with job.publishing() as db:
        db.lock(db.get_one(ProjectRow, row.project_id))
        if (
            models.active_model(db, row.project_id, row.track_id)
            is db.get_one(RoundRow, row.id).model
        ):
            publish(db)


def _hold_out(
    db: Transaction, row: RoundRow, encoding: Encoding, active: ModelRow | None
) -> HeldOut:
    return validation_for(db, row.project, _encoder_video_ids(db, row, encoding), active)


def _publish(
    training: TrainingRun, encoding: Encoding, trained: Trained, labels_as_of: datetime
) -> None:
    """Files first, under an id that no other model can get, and then one short commit."""
    job = training.job
    with job.writing() as db:
        [model_id] = db.reserve_ids(ModelRow, 1)

    def new_model(db: Transaction) -> ModelRow:
        model = _model(db, training.round(db), encoding, trained, training.held_out, labels_as_of)
        is_worse = trained.comparison and trained.comparison.after < trained.comparison.before
        model.id, model.activated_at = model_id, None if is_worse else db.clock()
        return model

    try:
        with job.reading() as db:
            to_be = new_model(db)
        training.unpublished.append(keys.weights(model_id))
        with job.storage.writing(keys.weights(model_id)) as path:
            trained.save_weights(path)
        publish = trained.save_output(to_be)
        with job.publishing() as db:
            _store(db, training, trained, new_model(db))
            publish(db)
    except (LeaseLostError, NoSpaceError, _VideoDeletedError):  # Surely nothing was committed.
        for key in training.unpublished:
            job.storage.delete(key)
        raise


def _store(db: Transaction, training: TrainingRun, trained: Trained, model: ModelRow) -> None:
    row = training.round(db)
    db.lock(row.project)  # As deleting a video does.
    videos = list_decoded(db, row.project)
    used = {*trained.training_video_ids, *trained.validation_video_ids, *row.tuned_on_video_ids}
    if not used <= {video.id for video in videos}:
        raise _VideoDeletedError
    row.model = db.insert(model)
    if model.activated_at:
        latecomers = [each for each in videos if each.id not in training.features]
        models.activate(db, model, unseen=latecomers)
    clear_unused(db, row.project)
    finetuning.clear_checkpoints(db, row)


def _model(
    db: Transaction,
    row: RoundRow,
    encoding: Encoding,
    trained: Trained,
    held_out: HeldOut,
    labels_as_of: datetime,
) -> ModelRow:
    return ModelRow(
        project_id=row.project_id,
        track_id=row.track_id,
        version=row.number,
        encoder=db.get_one(EncoderRow, encoding.row.id),
        labels_as_of=labels_as_of,
        settings=trained.settings,
        examples=trained.examples,
        answers=trained.answers,
        minutes=trained.minutes,
        comparison=trained.comparison.model_dump() if trained.comparison else None,
        training_video_ids=trained.training_video_ids,
        encoder_video_ids=_encoder_video_ids(db, row, encoding),
        validation_video_ids=trained.validation_video_ids,
        unmeasured_video_ids=sorted(held_out.validation - held_out.measured),
        uncompared_video_ids=sorted(set(trained.validation_video_ids) - held_out.compared),
        phase_ids=trained.phase_ids,
        lesion_types=trained.lesion_types,
        threshold=trained.threshold,
        metrics=trained.metrics.model_dump() if trained.metrics else None,
    )


def _encoder_video_ids(db: Transaction, row: RoundRow, encoding: Encoding) -> list[int]:
    """A quick round inherits those of an earlier model. The pretrained encoder has none."""
    alike = select(ModelRow.encoder_video_ids).filter_by(encoder_id=encoding.row.id)
    return row.tuned_on_video_ids or db.scalar(alike.limit(1)) or []
