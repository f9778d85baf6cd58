import json

from sqlalchemy import Text, cast, select, true

from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders import files
from endoloop.core.training.encoders.known import KNOWN
from endoloop.core.training.encoders.schemas import (
    Encoder,
    EncoderTrial,
    KnownEncoder,
    NewEncoder,
    ProjectEncoder,
)
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.revisions import Seen
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage
from endoloop.methods.encoders import DINOV2_SMALL


def current(db: Transaction, project_id: int) -> EncoderRow:
    chosen = select(EncoderRow).filter_by(project_id=project_id)
    chosen = chosen.where(EncoderRow.chosen_at.is_not(None)).order_by(EncoderRow.chosen_at.desc())
    return db.scalars(chosen.limit(1)).one()


def on_trial(db: Transaction, project_id: int) -> EncoderRow | None:
    """The one that an admin asked for, if a worker has yet to try it or could not use it."""
    is_open = EncoderRow.job.has(JobRow.state.in_([*UNFINISHED, "failed"]))
    return db.scalar(select(EncoderRow).where(EncoderRow.project_id == project_id, is_open))


def choose(db: Transaction, row: EncoderRow) -> None:
    row.chosen_at = db.clock()


def default_name(settings: Settings) -> str:
    return settings.encoder or DINOV2_SMALL


def choose_default(db: Transaction, project: ProjectRow) -> None:
    asked = NewEncoder(name=default_name(db.settings), precision=db.settings.precision)
    choose(db, _add(db, project, asked))


def ask_for(db: Transaction, project: ProjectRow, asked: NewEncoder, seen: Seen) -> None:
    """It becomes the project's only once a worker has run it."""
    waiting = on_trial(db, project.id)
    is_waiting = waiting and waiting.job and waiting.job.state in UNFINISHED
    if waiting and is_waiting and waiting.spec == _fields_of(asked):
        return  # The reply to the same request was lost.
    begin_change(db, project, seen)
    row = _add(db, project, asked)
    row.job = jobs.enqueue(db, "try_encoder", project.id, row.id)
    audit.note(db, detail=f"asked for {row.label}")


def begin_change(db: Transaction, project: ProjectRow, seen: Seen) -> None:
    """Locks the project, and withdraws what was asked for before."""
    # Workers lock their job before its project. Another may be asked for meanwhile.
    if (earlier := on_trial(db, project.id)) and earlier.job:
        db.lock(earlier.job)
    db.lock(project)
    seen.require(describe_project(db, project).revision, "this project’s encoder")
    if (earlier := on_trial(db, project.id)) and earlier.job:
        jobs.cancel(db, earlier.job)
        earlier.job = None


def has_features(storage: Storage, row: EncoderRow, video_id: int) -> bool:
    return row.version is not None and storage.exists(keys.features(video_id, row.version))


def note_features(video: VideoRow, version: str) -> None:
    """In the commit that stores them, with the video locked."""
    if video.encoded_by is not None:
        video.encoded_by = sorted({*video.encoded_by, version})


def lacking_features(db: Transaction, row: EncoderRow, videos: Condition) -> Condition:
    """`VideoRow.encoded_by` answers for the files, wherever it is known."""
    if row.version is None:
        return true()
    unknown = db.scalars(select(VideoRow.id).where(videos, VideoRow.encoded_by.is_(None)))
    lacking = among(VideoRow.id, [x for x in unknown if not has_features(db.storage, row, x)])
    is_noted = cast(VideoRow.encoded_by, Text).contains(json.dumps(row.version), autoescape=True)
    return lacking | ~is_noted


def describe(row: EncoderRow) -> Encoder:
    return Encoder(
        id=row.id,
        label=row.label,
        is_fine_tuned=row.is_fine_tuned,
        tuned_from_id=row.tuned_from_id,
        **{name: value for name, value in row.spec.items() if name in Encoder.model_fields},
    )


def describe_project(db: Transaction, project: ProjectRow) -> ProjectEncoder:
    chosen, asked = current(db, project.id), on_trial(db, project.id)
    return ProjectEncoder(
        current=describe(chosen),
        trial=EncoderTrial(encoder=describe(asked), job=Job.of(asked.job)) if asked else None,
        known=[
            KnownEncoder(name=name, label=label, note=note) for name, (label, note) in KNOWN.items()
        ],
        revision=(asked or chosen).id,
    )


def _add(db: Transaction, project: ProjectRow, asked: NewEncoder) -> EncoderRow:
    row = db.insert(EncoderRow(project_id=project.id, spec=_fields_of(asked)))
    if files.is_local(asked.name):
        row.weights = files.copy_weights(db.storage, row)
    return row


def _fields_of(asked: NewEncoder) -> dict[str, object]:
    return asked.model_dump(mode="json", exclude_defaults=True)
