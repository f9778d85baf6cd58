"""Clearing the features and encoders that none of a project's models uses."""

from functools import partial

from sqlalchemy import delete, select

from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import ChunkRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction


def clear_unused(db: Transaction, project: ProjectRow) -> None:
    """Call as a round ends: no other is running then, and its model holds today's version."""
    models = db.scalars(select(ModelRow).where(ModelRow.project_id == project.id)).all()
    unused = set(db.storage.keys_in(keys.tuned_encoders(project.id)))
    unused -= {model.tuned_encoder for model in models}
    for video in list_decoded(db, project):
        if video.state == "processing":
            continue
        db.execute(delete(ChunkRow).where(ChunkRow.video_id == video.id))
        stored = set(db.storage.keys_in(keys.all_features(video.id)))
        unused |= stored - {keys.features(video.id, each.encoder_version) for each in models}
    db.after_commit += [partial(db.storage.delete, key) for key in unused]
