"""The job of a round whose predictions were made elsewhere: measure them, and keep the record."""

from sqlalchemy import select

from endoloop.core.projects.service import get_track
from endoloop.core.training.models import service as models
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds import service as rounds
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.kit.db import now
from endoloop.kit.errors import ConflictError
from endoloop.surgical.labels import predictions
from endoloop.surgical.rounds.tables import PredictionImportRow
from endoloop_worker.jobs import presence, surgical
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob, row: RoundRow) -> None:
    job.stage("Measuring the predictions")
    with job.reading() as db:
        project = db.get_one(RoundRow, row.id).project
        asked = db.scalars(select(PredictionImportRow).filter_by(round_id=row.id)).one()
        if not asked.is_stored:
            raise ConflictError("The import was cut off. Import the predictions again.")
        active = models.active_model(db, project.id, row.track_id)
        held_out = rounds.validation_for(db, project, asked.learned_video_ids, active)
        model = ModelRow(
            project_id=project.id,
            track_id=row.track_id,
            version=row.number,
            labels_as_of=now(),
            examples=0,
            answers=0,
            minutes=0,
            training_video_ids=asked.learned_video_ids,
            phase_ids=asked.phase_ids,
        )
        predicted = {
            each.id for each in list_decoded(db, project) if predictions.exist(db, each, model)
        }
        is_overlapping = get_track(project, row.track_id).kind == "overlapping"
    measure = presence.measure if is_overlapping else surgical.measure
    measured = measure(job, model, sorted(held_out.measured), active, held_out.compared)

    model.settings = {"strategy": project.strategy, "operations": len(predicted)}
    model.validation_video_ids = measured.video_ids
    model.unmeasured_video_ids = sorted((held_out.validation - held_out.measured) & predicted)
    model.uncompared_video_ids = sorted(set(measured.video_ids) - held_out.compared)
    model.metrics = measured.metrics.model_dump() if measured.metrics else None
    model.comparison = measured.comparison.model_dump() if measured.comparison else None
    with job.publishing() as db:
        row = db.get_one(RoundRow, row.id)
        db.lock(row.project)
        row.model = db.insert(model)
        db.flush()
        if models.active_model(db, row.project_id, row.track_id) is None:
            rounds.activate(db, model)
