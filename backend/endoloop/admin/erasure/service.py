"""The part of an erasure that is one commit. Files follow it, in `files`."""

from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from endoloop.admin.erasure import models, redaction
from endoloop.admin.erasure.copies import find_stray_copies
from endoloop.admin.erasure.schemas import Erasure, RelatedVideo, TrainedModel
from endoloop.admin.erasure.tables import PendingErasureRow
from endoloop.core.audit import service as audit
from endoloop.core.datasets.snapshots import count_holding
from endoloop.core.jobs import leases
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.kinds import kind_of
from endoloop.core.training.models.service import is_active
from endoloop.core.training.rounds.service import list_rounds
from endoloop.core.videos.duplicates import shares_footage_with
from endoloop.core.videos.listing import has_detail
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import NotFoundError


def describe(db: Transaction, video: VideoRow) -> Erasure:
    latest = list_rounds(db, video.project)[:1]
    learned = models.Learned.of(db, video)
    return Erasure(
        signed_reports=len(kind_of(video.project).footage.casework(db, video).signed_versions),
        snapshots=count_holding(db, video),
        models=[
            TrainedModel.of(
                model,
                active=is_active(db, model),
                through_encoder_only=video.id not in model.training_video_ids,
            )
            for model in learned.models
        ],
        successors=[model.version for model in learned.successors],
        calibrated_encoders=[encoder.label for encoder in learned.calibrated],
        running_round=next((row.number for row in latest if row.job.state in UNFINISHED), None),
        related_videos=_related_videos(db, video),
    )


def erase(db: Transaction, video: VideoRow, *, delete_models: bool) -> Erasure:
    # The locks go in the order in which workers and imports take them.
    jobs.cancel(db, video.job)
    if delete_models:
        models.lock_jobs(db, video.project)
    db.lock(video.project)  # A round that is publishing either has the video or knows it is gone.
    redaction.drop_drafts(db, video.project)
    if not db.get(VideoRow, video.id, with_for_update=True, populate_existing=True):
        raise NotFoundError("This video has been deleted already.")
    jobs.cancel(db, video.job)  # The one before may have handed over meanwhile.

    erasure = describe(db, video)
    audit.note(db, detail=_in_words(erasure.models, are_deleted=delete_models))
    running = select(JobRow.id).filter_by(project_id=video.project_id, state="running")
    copies = list(find_stray_copies(db.storage, video))
    # A worker may finish the erasure first, and with a bucket it cannot see this machine's folder.
    db.after_commit += [partial(db.storage.local.delete, key) for key in copies]
    pending = db.insert(
        PendingErasureRow(
            project_id=video.project_id,
            video_id=video.id,
            stray_keys=[leases.Lease.of(video.job).scratch_key, *copies],
            running_job_ids=list(db.scalars(running)),
        )
    )
    redaction.clear_failures(db, video)
    redaction.clear_file_names(db, video)
    project, learned = video.project, models.Learned.of(db, video)
    db.delete(video)  # The database deletes every row that points to it.
    if delete_models:
        db.flush()
        pending.stray_keys = [*pending.stray_keys, *models.delete(db, project, learned)]
    return erasure


def _related_videos(db: Transaction, video: VideoRow) -> list[RelatedVideo]:
    shares_footage = shares_footage_with(video)
    likely = (
        select(VideoRow, shares_footage)
        .where(VideoRow.id != video.id, shares_footage | has_detail(video.patient_code))
        .options(joinedload(VideoRow.project))
        .order_by(VideoRow.id)
    )
    return [
        RelatedVideo.of(other, project_name=other.project.name, same_footage=bool(same_footage))
        for other, same_footage in db.execute(likely)
        if same_footage or other.patient_code.casefold() == video.patient_code.casefold()
    ]


def _in_words(trained: list[TrainedModel], *, are_deleted: bool) -> str:
    if not trained:
        return "no model was trained on it"
    names = [
        f"model {each.version}" + (" (through its encoder)" if each.through_encoder_only else "")
        for each in trained
    ]
    return f"it was used to train {', '.join(names)}" + ", deleted with it" * are_deleted
