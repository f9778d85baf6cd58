"""What has learned from a video, and how its project goes on without that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import sqlalchemy as sa

from endoloop.core.jobs import leases
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.measurements.tables import MeasurementRow
from endoloop.core.training.models.service import active_models
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds import service as rounds
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction


@dataclass(frozen=True)
class Learned:
    models: list[ModelRow]
    """With their heads, or through an encoder that they may have inherited."""
    encoders: set[EncoderRow]
    """The fine-tuned ones that only those models use."""
    calibrated: list[EncoderRow]
    """The other encoders whose int8 calibration may have been made from it."""
    successors: list[ModelRow]

    @classmethod
    def of(cls, db: Transaction, video: VideoRow) -> Self:
        own = sa.select(ModelRow).filter_by(project_id=video.project_id).order_by(ModelRow.version)
        every = db.scalars(own).all()
        models = [each for each in every if video.id in each.learned_video_ids]
        left = [each for each in every if each not in models]
        tuned = {each.encoder for each in models if each.encoder and each.encoder.tuned_from_id}
        encoders = tuned - {each.encoder for each in left}
        rows = sa.select(EncoderRow).filter_by(project_id=video.project_id).order_by(EncoderRow.id)
        calibrated = [
            each
            for each in db.scalars(rows)
            if each not in encoders and _may_be_calibrated_on(each, video)
        ]
        replaced = [each for each in active_models(db, video.project) if each in models]
        successors = [_successor(each, left) for each in replaced]
        return cls(models, encoders, calibrated, [each for each in successors if each])


def lock_jobs(db: Transaction, project: ProjectRow) -> list[JobRow]:
    """Those that may load a model or an encoder."""
    own = sa.select(JobRow).where(JobRow.project_id == project.id, JobRow.state.in_(UNFINISHED))
    locked = own.order_by(JobRow.id).with_for_update().execution_options(populate_existing=True)
    return [job for job in db.scalars(locked) if job.queue == "model"]


def delete(db: Transaction, project: ProjectRow, learned: Learned) -> list[str]:
    """Only rows, with the project locked. Returns the keys of the files that must follow."""
    if not (learned.models or learned.calibrated):
        return []
    _stop_using(db, project, learned)
    files = kind_of(project).training.forget_models(db, project, learned.models)
    files += _files_of(db, project, learned)
    for successor in learned.successors:
        rounds.activate(db, successor)
    for encoder in learned.calibrated:
        # Its version stays, so that the features and the models that are left still fit.
        encoder.spec, encoder.calibrated_on_id = encoder.spec | {"precision": "float32"}, None

    model_ids = [model.id for model in learned.models]
    db.execute(sa.delete(MeasurementRow).where(MeasurementRow.model_id.in_(model_ids)))
    db.execute(sa.update(RoundRow).where(RoundRow.model_id.in_(model_ids)).values(model_id=None))
    db.execute(sa.delete(ModelRow).where(ModelRow.id.in_(model_ids)))
    db.execute(sa.delete(EncoderRow).where(EncoderRow.id.in_([x.id for x in learned.encoders])))
    return files


def _may_be_calibrated_on(encoder: EncoderRow, video: VideoRow) -> bool:
    """Releases up to 0.3.0 did not note the video. An imported encoder brings its own."""
    is_imported = encoder.weights == keys.packed_encoder(encoder.project_id, encoder.id)
    is_calibrated = encoder.version and encoder.spec.get("precision") == "int8" and not is_imported
    return bool(is_calibrated and video.frames and encoder.calibrated_on_id in {None, video.id})


def _successor(model: ModelRow, left: Sequence[ModelRow]) -> ModelRow | None:
    """The one that was active last, or else the latest."""
    return max(
        (each for each in left if each.track_id == model.track_id),
        key=lambda each: (each.activated_at is not None, each.activated_at or each.created_at),
        default=None,
    )


def _stop_using(db: Transaction, project: ProjectRow, learned: Learned) -> None:
    """A job about what is deleted ends. Any other that may have loaded it starts again."""
    model_ids = [model.id for model in learned.models]
    subjects = {
        "round": set(db.scalars(sa.select(RoundRow.id).where(RoundRow.model_id.in_(model_ids)))),
        "measure": set(
            db.scalars(sa.select(MeasurementRow.id).where(MeasurementRow.model_id.in_(model_ids)))
        ),
        "pack": {encoder.id for encoder in learned.encoders},
    }
    for job in lock_jobs(db, project):
        if job.kind == "assist" or job.subject_id in subjects.get(job.kind, ()):
            jobs.cancel(db, job)
        elif job.state == "running":
            leases.requeue(db, job)


def _files_of(db: Transaction, project: ProjectRow, learned: Learned) -> Iterator[str]:
    for model in learned.models:
        yield from (keys.weights(model.id), keys.lesion_places(model.id))
    for encoder in learned.calibrated:
        yield keys.calibration(project.id, encoder.id)
        yield keys.packed_spec(project.id, encoder.id)  # It says int8, so it is packed anew.
    for encoder in learned.encoders:
        yield from filter(None, (encoder.weights, keys.encoder_files(project.id, encoder.id)))
    rows = db.scalars(sa.select(EncoderRow).filter_by(project_id=project.id))
    kept = {each.version for each in rows if each not in learned.encoders}
    versions = [each.version for each in learned.encoders if each.version not in kept]
    for video in list_decoded(db, project):
        for version in filter(None, versions):
            yield from (
                key(video.id, version) for key in (keys.features, keys.chunks, keys.descriptors)
            )
