"""Clearing the features and encoders that neither a project nor any of its models uses."""

from functools import partial

from sqlalchemy import delete, select

from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import ChunkRow
from endoloop.kit import keys
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.storage import Storage


def clear_unused(db: Transaction, project: ProjectRow) -> None:
    """Call with the project locked. A round that is under way does it itself, as it ends."""
    under_way = select(RoundRow.id).filter_by(project_id=project.id, model_id=None)
    measuring = select(JobRow.id).filter_by(project_id=project.id, kind="measure")
    is_unfinished = JobRow.state.in_(UNFINISHED)
    if any(db.scalar(each.where(is_unfinished)) for each in (under_way.join(JobRow), measuring)):
        return
    used, videos = _in_use(db, project), list_decoded(db, project)
    idle = [video for video in videos if video.state != "processing"]
    unused = set(db.storage.keys_in(keys.arriving_bundles(project.id)))  # Of failed imports.
    idle_ids, versions = [video.id for video in idle], [x.version for x in used if x.version]
    db.execute(delete(ChunkRow).where(among(ChunkRow.video_id, idle_ids)))
    db.after_commit.append(partial(_clear_features, db.storage, idle_ids, versions))
    for video in idle:
        video.encoded_by = video.encoded_by and [x for x in video.encoded_by if x in versions]
    if idle == list(videos):  # Else a job may be about to load an encoder that it chose earlier.
        stored = set(db.storage.keys_in(keys.encoders(project.id)))
        stored -= {each.weights for each in used}
        unused |= stored - {keys.encoder_files(project.id, each.id) for each in used}
    db.after_commit += [partial(db.storage.delete, key) for key in unused]


def _clear_features(storage: Storage, video_ids: list[int], kept_versions: list[str]) -> None:
    for video_id in video_ids:
        kept = {keys.features(video_id, version) for version in kept_versions}
        for key in set(storage.keys_in(keys.all_features(video_id))) - kept:
            storage.delete(key)


def _in_use(db: Transaction, project: ProjectRow) -> set[EncoderRow]:
    of_models = select(EncoderRow).join(ModelRow).where(ModelRow.project_id == project.id)
    used = {*db.scalars(of_models), encoders.current(db, project.id)}
    if asked := encoders.on_trial(db, project.id):
        used.add(asked)
    return used | {each.tuned_from for each in used if each.tuned_from}
