from collections.abc import Iterable

from sqlalchemy import bindparam, select

from endoloop.core.jobs import service as jobs
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.models.schemas import Model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction

_ACTIVE = (
    select(ModelRow)
    .where(ModelRow.project_id == bindparam("project"), ModelRow.activated_at.is_not(None))
    .order_by(ModelRow.activated_at.desc())
    .limit(1)
)


def active_model(db: Transaction, project_id: int) -> ModelRow | None:
    return db.scalar(_ACTIVE, {"project": project_id})


def activate(db: Transaction, model: ModelRow, unseen: Iterable[VideoRow]) -> None:
    """`unseen` videos are shown to it. One being processed or masked will meet it anyway."""
    model.activated_at = db.clock()
    for video in unseen:
        if video.has_pictures and video.state != "processing":
            video.job = jobs.enqueue(db, "encode", model.project_id, video.id)


def describe(db: Transaction, model: ModelRow) -> Model:
    remaining = db.scalars(select(VideoRow.id).filter_by(project_id=model.project_id))
    return Model.of(
        model,
        encoder=encoders.describe(model.encoder),
        active=model is active_model(db, model.project_id),
        erased_video_ids=sorted(model.learned_video_ids.difference(remaining)),
    )
