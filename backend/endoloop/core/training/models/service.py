from collections.abc import Iterable

from sqlalchemy import Integer, Text, bindparam, cast, func, select

from endoloop.core.jobs import service as jobs
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models.schemas import Model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError

_FIRST_TRACK = select(func.min(TrackRow.id)).where(TrackRow.project_id == bindparam("project"))
_TRACK = func.coalesce(bindparam("track", type_=Integer), _FIRST_TRACK.scalar_subquery())
_ACTIVE = (
    select(ModelRow)
    .where(ModelRow.project_id == bindparam("project"), ModelRow.activated_at.is_not(None))
    .where(ModelRow.track_id.is_not_distinct_from(_TRACK))
    .order_by(ModelRow.activated_at.desc())
    .limit(1)
)


def active_model(db: Transaction, project_id: int, track_id: int | None = None) -> ModelRow | None:
    """The first track's, unless one is named."""
    return db.scalar(_ACTIVE, {"project": project_id, "track": track_id})


def active_models(db: Transaction, project: ProjectRow) -> list[ModelRow]:
    track_ids: list[int | None] = [each.id for each in project.tracks if not each.retired] or [None]
    return [model for each in track_ids if (model := active_model(db, project.id, each))]


def is_active(db: Transaction, model: ModelRow) -> bool:
    return model is active_model(db, model.project_id, model.track_id)


def encoder_of(model: ModelRow) -> EncoderRow:
    """Refuses a model that has no weights."""
    if model.encoder is None:
        raise ConflictError(f"Model {model.version} is imported predictions, and has no weights.")
    return model.encoder


def activate(db: Transaction, model: ModelRow, unseen: Iterable[VideoRow]) -> None:
    """`unseen` videos are shown to it. One being processed or masked will meet it anyway."""
    model.activated_at = db.clock()
    ready = [video for video in unseen if video.has_pictures and video.state != "processing"]
    queued = jobs.enqueue_all(db, "encode", model.project_id, [video.id for video in ready])
    for video, job in zip(ready, queued, strict=True):
        video.job = job


def remaining_video_ids(db: Transaction, project_id: int) -> set[int]:
    """Sent as one value, which takes a tenth of the time of a row for each."""
    listed = func.aggregate_strings(cast(VideoRow.id, Text), " ")
    ids: str | None = db.scalar(select(listed).where(VideoRow.project_id == project_id))
    return set(map(int, (ids or "").split()))


def describe(db: Transaction, model: ModelRow, remaining: set[int] | None = None) -> Model:
    remaining = remaining or remaining_video_ids(db, model.project_id)
    return Model.of(
        model,
        encoder=encoders.describe(model.encoder) if model.encoder else None,
        active=is_active(db, model),
        erased_video_ids=sorted(model.learned_video_ids.difference(remaining)),
    )
