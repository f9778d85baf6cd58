"""The part of an erasure that follows its commit. Any process may repeat it, at any time."""

import logging
from contextlib import suppress

import numpy as np
from sqlalchemy import delete, func, select, update

from endoloop.admin.erasure.tables import PendingErasureRow
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.masking.service import delete_derived_files
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.kit import keys
from endoloop.kit.db import Installation, Transaction, now
from endoloop.kit.errors import EndoloopError
from endoloop.kit.storage import Storage

logger = logging.getLogger(__name__)


def finish_erasures(installation: Installation) -> None:
    """Each is swept at once, and again when the jobs that ran beside it have ended."""
    with installation.transaction(read_only=True) as db:
        pending = db.scalars(select(PendingErasureRow)).all()
        settled = [row.id for row in pending if not _has_running_jobs(db, row)]
        unswept = [row.id for row in pending if row.swept_at is None]
        due = {row: _keys_of(db, row) for row in pending if row.id in {*settled, *unswept}}
    for row, strays in due.items():
        for key in [*row.stray_keys, *strays]:
            is_shared = key.startswith(keys.SHARED_FOLDERS)
            (installation.storage if is_shared else installation.storage.local).delete(key)
        delete_derived_files(installation.storage, row.video_id)  # Cuts off open players too.
        installation.storage.delete(keys.video(row.video_id))
        installation.storage.recall_copies()
    if due and (not unswept or installation.purge_deleted_rows()):
        with installation.transaction() as db:
            are_due = PendingErasureRow.id.in_(row.id for row in due)
            db.execute(update(PendingErasureRow).where(are_due).values(swept_at=now()))
            db.execute(delete(PendingErasureRow).where(PendingErasureRow.id.in_(settled)))


def try_to_finish_erasures(installation: Installation) -> None:
    """The deletion is committed, so its request has succeeded whatever happens here."""
    try:
        finish_erasures(installation)
    except (OSError, EndoloopError) as error:
        logger.warning("A worker will finish an erasure: %s", error)


def _has_running_jobs(db: Transaction, row: PendingErasureRow) -> bool:
    unfinished = JobRow.id.in_(row.running_job_ids) & JobRow.state.in_(UNFINISHED)
    return bool(db.scalar(select(func.count(JobRow.id)).where(unfinished)))


def _keys_of(db: Transaction, erasure: PendingErasureRow) -> list[str]:
    """What fine-tuning has made of it that is no model yet."""
    strays = []
    for row in db.scalars(select(RoundRow).filter_by(project_id=erasure.project_id)):
        if _has_labels_of(db.storage, row, erasure.video_id):
            strays += [
                keys.checkpoint(row.project_id, row.number),
                keys.tuning_labels(row.project_id, row.number),
            ]
        if erasure.video_id in row.tuned_on_video_ids and row.job.state not in UNFINISHED:
            strays.append(keys.checkpoint(row.project_id, row.number))
            tuned = keys.tuned_encoder(row.project_id, row.number)
            if not db.scalar(select(ModelRow.id).join(EncoderRow).filter_by(weights=tuned)):
                strays.append(tuned)
    return strays


def _has_labels_of(storage: Storage, row: RoundRow, video_id: int) -> bool:
    with (
        suppress(FileNotFoundError),
        np.load(storage.path(keys.tuning_labels(row.project_id, row.number))) as saved,
    ):
        return f"{video_id} 0" in saved
    return False
