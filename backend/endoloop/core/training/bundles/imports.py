"""A bundle from elsewhere becomes a round of its own, whose job tries the model and stores it."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Select, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.bundles.schemas import (
    ModelPreview,
    NewModelImport,
    PhaseMatch,
    UploadedModel,
)
from endoloop.core.training.bundles.tables import ModelImportRow
from endoloop.core.training.models.schemas import Origin
from endoloop.core.training.models.service import active_model
from endoloop.core.training.rounds.schemas import NewRound
from endoloop.core.training.rounds.service import learnable_track, list_rounds, queue_round
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.uploads import finished_upload, forget_upload
from endoloop.formats.bundles.manifest import MANIFEST, Manifest
from endoloop.formats.bundles.reading import open_bundle
from endoloop.formats.spelling import phase_key
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import InputError, NotFoundError


def preview(db: Transaction, project: ProjectRow, new: UploadedModel, by: UserRow) -> ModelPreview:
    track = learnable_track(project, new.track_id)
    path, name = _uploaded(db, new.upload_id, by)
    with open_bundle(path, name) as bundle:
        manifest = bundle.manifest
    _require_fit(project, track, manifest, name)
    matches = match_names(track, manifest.phases, {}).items()
    return ModelPreview(
        origin=origin_of(manifest),
        matches=[PhaseMatch(name=name, phase_id=phase_id) for name, phase_id in matches],
        becomes_active=active_model(db, project.id, new.track_id) is None,
    )


def start(db: Transaction, project: ProjectRow, new: NewModelImport, by: UserRow) -> RoundRow:
    """A repeat gets the first one's round, whether it names the same upload or a copy of it."""
    track = learnable_track(project, new.track_id)
    next_number = len(list_rounds(db, project)) + 1
    db.commit()  # Unpacking takes seconds, and SQLite's write lock would hold up every answer.
    with db.storage.scratch() as folder, ExitStack() as sending:
        try:
            path, name = _uploaded(db, new.upload_id, by)
            with open_bundle(path, name) as bundle:
                manifest = bundle.manifest
                _require_fit(project, track, manifest, name)
                matched = require_matched(match_names(track, manifest.phases, new.phases))
                phase_ids = [matched[each] for each in manifest.phases]
                db.storage.require_space(sum(each.size for each in manifest.files.values()))
                bundle.unpack(folder)
        except (NotFoundError, InputError, FileNotFoundError):
            # The first request removes the upload, perhaps while this one reads it.
            if earlier := db.scalar(_imports(project, upload_id=new.upload_id)):
                return _repeated(db, earlier)
            raise
        sending.enter_context(
            db.storage.sending_ahead(_files(project, next_number, manifest, folder))
        )
        db.lock(project)
        db.after_commit.append(partial(forget_upload, path))
        digest = sha256(manifest.model_dump_json().encode()).hexdigest()
        standing = RoundRow.model_id.is_not(None) | JobRow.state.in_(UNFINISHED)
        for earlier in db.scalars(_imports(project, digest=digest).where(standing)):
            if earlier.phase_ids == phase_ids:
                earlier.upload_id = new.upload_id
                return _repeated(db, earlier)

        row = queue_round(db, project, NewRound(track_id=new.track_id), "imported", by)
        db.add(
            ModelImportRow(round=row, upload_id=new.upload_id, digest=digest, phase_ids=phase_ids)
        )
        db.storage.delete(keys.arriving_bundles(project.id))  # What a cancelled import left.
        for key, file in _files(project, row.number, manifest, folder).items():
            db.storage.put(key, file)
    return row


def _files(project: ProjectRow, number: int, manifest: Manifest, folder: Path) -> dict[str, Path]:
    key = keys.arriving_bundle(project.id, number)
    return {f"{key}/{name}": folder / name for name in (*manifest.files, MANIFEST)}


def origin_of(manifest: Manifest) -> Origin:
    return Origin.of(
        manifest, encoder_name=manifest.encoder.name, phases=list(dict.fromkeys(manifest.phases))
    )


def _uploaded(db: Transaction, upload_id: str, by: UserRow) -> tuple[Path, str]:
    path, name = finished_upload(db.storage, by, upload_id)
    return path, name or "The file"


def _imports(project: ProjectRow, **alike: str) -> Select[ModelImportRow]:
    imports = select(ModelImportRow).filter_by(**alike).join(RoundRow).join(JobRow)
    return imports.where(RoundRow.project_id == project.id).order_by(ModelImportRow.id.desc())


def _repeated(db: Transaction, earlier: ModelImportRow) -> RoundRow:
    audit.note(db, detail=f"it was there already, as round {earlier.round.number}")
    return earlier.round


def _require_fit(
    project: ProjectRow, track: TrackRow | None, manifest: Manifest, name: str
) -> None:
    """A model counts time in samples, and a project's samples are taken once."""
    if manifest.kind != project.kind:
        raise InputError(
            f"{name}: it is a {manifest.kind} model, and this is a {project.kind} project."
        )
    if track and manifest.is_overlapping != (track.kind == "overlapping"):
        kind = "overlapping" if manifest.is_overlapping else "exclusive"
        raise InputError(f"{name}: it is for an {kind} track, and “{track.name}” is {track.kind}.")
    if manifest.sample_rate != project.sample_rate:
        raise InputError(
            f"{name}: the model's sample rate is {manifest.sample_rate or 0:g} a second, and this "
            f"project's is {project.sample_rate or 0:g}, which cannot change. Import it into a new "
            "project with the model's rate."
        )
    if not manifest.is_overlapping and manifest.clip_length not in {None, project.clip_length}:
        raise InputError(
            f"{name}: the model's clip length is {manifest.clip_length} samples, and this "
            f"project's is {project.clip_length}, which cannot change. Import it into a new "
            "project with the model's clip length."
        )


def match_names(
    track: TrackRow | None, names: Iterable[str], chosen: Mapping[str, int | None]
) -> dict[str, int | None]:
    """The phase of each: as chosen, or else the one that is spelled alike, if any."""
    phases = [*track.merged_phases, *track.phases] if track else []
    known = {phase_key(each.name): each.merged_into_id or each.id for each in phases}
    matches = {name: known.get(phase_key(name)) for name in names}
    if not chosen.keys() <= matches.keys():
        raise InputError(f"phases: the model knows only {', '.join(matches) or 'none'}.")
    if not {*chosen.values()} <= {None, *(phase.id for phase in phases)}:
        raise InputError("phases: this project has no such phase.")
    return matches | dict(chosen)


def require_matched(matches: Mapping[str, int | None]) -> dict[str, int]:
    if unmatched := [f"“{name}”" for name, each in matches.items() if each is None]:
        raise InputError(f"Choose one of the project's phases for {', '.join(unmatched)}.")
    return {name: each for name, each in matches.items() if each}
