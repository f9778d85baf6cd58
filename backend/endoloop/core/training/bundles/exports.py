"""A model as a bundle.

Its encoder's weights may be in a worker's cache, in a form that only torch reads. So a job packs
them into the data folder first, once for all the models that share them.
"""

from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import select

from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.service import find_track
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.files import ENCODER_FILES
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models.schemas import Origin
from endoloop.core.training.models.service import encoder_of
from endoloop.core.training.models.tables import ModelRow
from endoloop.formats.bundles import manifest, writing
from endoloop.formats.bundles.manifest import Card, Contents
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.storage import Storage
from endoloop.methods.encoders import EncoderSpec


def pack(db: Transaction, model: ModelRow) -> JobRow | None:
    """The job to wait for, if any."""
    db.lock(db.get_one(ProjectRow, model.project_id))
    if _is_packed(db.storage, encoder := encoder_of(model)):
        return None
    packing = select(JobRow).filter_by(kind="pack", subject_id=encoder.id)
    under_way = db.scalar(packing.where(JobRow.state.in_(UNFINISHED)))
    return under_way or jobs.enqueue(db, "pack", model.project_id, encoder.id)


def packed_files(project_id: int, encoder_id: int, folder: Path) -> dict[str, Path]:
    """Those of a bundle's encoder folder, by the keys that they get."""
    key = keys.packed_encoder(project_id, encoder_id)
    return {f"{key}/{name}": folder / name for name in ENCODER_FILES}


def keep_packed(storage: Storage, encoder: EncoderRow, spec: EncoderSpec, folder: Path) -> None:
    """Takes the files of a bundle's encoder folder. The spec comes last, and marks them whole."""
    for key, file in packed_files(encoder.project_id, encoder.id, folder).items():
        storage.put(key, file)
    storage.write_bytes(_spec_key(encoder), spec.model_dump_json().encode())


def stream_bundle(db: Transaction, model: ModelRow) -> Iterator[bytes]:
    """What is returned needs no database."""
    encoder, storage = encoder_of(model), db.storage
    if not _is_packed(storage, encoder):
        raise ConflictError(
            f"Model {model.version} has not been packed yet. Post to /models/{model.id}/packing, "
            "and wait for the job that it names."
        )
    stored = {manifest.WEIGHTS: keys.weights(model.id)}
    packed = packed_files(encoder.project_id, encoder.id, Path(manifest.ENCODER))
    stored |= {str(name): key for key, name in packed.items()}
    if storage.exists(calibration := keys.calibration(model.project_id, encoder.id)):
        stored[manifest.CALIBRATION] = calibration
    files = {name: storage.path(key) for name, key in stored.items()}
    spec = EncoderSpec.model_validate_json(storage.read_bytes(_spec_key(encoder)))
    contents = _contents(db.get_one(ProjectRow, model.project_id), model)
    return writing.stream_zip(writing.describe(contents, spec, files), files)


def _contents(project: ProjectRow, model: ModelRow) -> Contents:
    """Phases are called what the project shows them as today."""
    phases = {phase.id: phase for phase in project.all_phases}
    track = find_track(project, model.track_id)
    return Contents(
        kind=project.kind,
        phases=[phases[phases[each].merged_into_id or each].name for each in model.phase_ids],
        is_overlapping=track is not None and track.kind == "overlapping",
        lesion_types=model.lesion_types,
        sample_rate=project.sample_rate,
        clip_length=project.clip_length if model.phase_ids else None,
        threshold=model.threshold,
        card=Origin.model_validate(model.origin).card if model.origin else _card(model),
    )


def _card(model: ModelRow) -> Card:
    measured = (model.metrics or {}).items()
    return Card(
        made_on=model.created_at.date(),
        videos=len(model.learned_video_ids),
        examples=model.examples,
        is_fine_tuned=model.is_fine_tuned,
        validation_videos=len(model.validation_video_ids),
        figures={name: value for name, value in measured if isinstance(value, float)},
    )


def _is_packed(storage: Storage, encoder: EncoderRow) -> bool:
    return storage.exists(_spec_key(encoder))


def _spec_key(encoder: EncoderRow) -> str:
    return keys.packed_spec(encoder.project_id, encoder.id)
