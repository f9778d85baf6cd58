"""The job of a round whose model was made elsewhere: try it, store it, and perhaps activate it."""

from functools import partial
from pathlib import Path

from sqlalchemy import select

from endoloop.core.training.bundles.exports import keep_packed, packed_files
from endoloop.core.training.bundles.imports import origin_of
from endoloop.core.training.bundles.tables import ModelImportRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models import service as models
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.formats.bundles.manifest import CALIBRATION, ENCODER, WEIGHTS, Manifest
from endoloop.formats.bundles.reading import open_bundle
from endoloop.kit import keys
from endoloop.kit.db import Transaction, now
from endoloop_worker.bundle import load_tried
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.runtime.job import RunningJob

_NAME = "The imported model"


def run(job: RunningJob, row: RoundRow) -> None:
    job.stage("Trying the model")
    arrived = keys.arriving_bundle(row.project_id, row.number)
    with job.storage.scratch() as folder:
        # A copy, so that a job that is lost while it stores the files can start again.
        with open_bundle(job.storage.path(arrived), _NAME) as bundle:
            bundle.unpack(folder)
        encoder = load_tried(folder, bundle.manifest, _NAME)
        with job.writing() as db:
            [encoder_id] = db.reserve_ids(EncoderRow, 1)
        files = packed_files(row.project_id, encoder_id, folder / ENCODER)
        with job.storage.sending_ahead(files), job.publishing() as db:
            row = db.get_one(RoundRow, row.id)
            db.lock(row.project)
            row.model = _store(db, row, bundle.manifest, encoder, encoder_id, folder)
            if models.active_model(db, row.project_id, row.track_id) is None:
                models.activate(db, row.model, unseen=list_decoded(db, row.project))
            db.after_commit.append(partial(db.storage.delete, arrived))


def _store(
    db: Transaction,
    row: RoundRow,
    manifest: Manifest,
    loaded: Encoder,
    encoder_id: int,
    folder: Path,
) -> ModelRow:
    spec = loaded.spec.but(name=manifest.encoder.name)
    encoder = EncoderRow(
        id=encoder_id,
        project_id=row.project_id,
        spec=spec.model_dump(mode="json"),
        version=loaded.version,
        is_fine_tuned=manifest.card.is_fine_tuned,
    )
    encoder.weights = keys.packed_encoder(row.project_id, db.insert(encoder).id)
    keep_packed(db.storage, encoder, spec, folder / ENCODER)
    if CALIBRATION in manifest.files:
        db.storage.put(keys.calibration(row.project_id, encoder.id), folder / CALIBRATION)
    model = ModelRow(
        project_id=row.project_id,
        track_id=row.track_id,
        version=row.number,
        encoder=encoder,
        origin=origin_of(manifest).model_dump(mode="json"),
        labels_as_of=now(),
        settings={},
        examples=manifest.card.examples,
        answers=0,
        minutes=0,
        training_video_ids=[],
        validation_video_ids=[],
        phase_ids=db.scalars(select(ModelImportRow).filter_by(round_id=row.id)).one().phase_ids,
        lesion_types=manifest.lesion_types,
        threshold=manifest.threshold,
    )
    db.storage.put(keys.weights(db.insert(model).id), folder / WEIGHTS)
    return model
