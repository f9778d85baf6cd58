from collections.abc import Collection, Sequence

from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import UNFINISHED
from endoloop.core.kinds import kind_of
from endoloop.core.projects.service import find_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.models import service as models
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.schemas import NewRound, Round
from endoloop.core.training.rounds.tables import Depth, RoundRow
from endoloop.core.videos.listing import HAS_PICTURES, Condition
from endoloop.core.videos.service import list_decoded, list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import unlocked
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.methods.held_out import HeldOut, hold_out


def list_rounds(db: Transaction, project: ProjectRow) -> Sequence[RoundRow]:
    """Newest first."""
    rounds = select(RoundRow).where(RoundRow.project_id == project.id)
    return db.scalars(rounds.order_by(RoundRow.number.desc())).all()


def start_round(db: Transaction, project: ProjectRow, new: NewRound, by: UserRow) -> RoundRow:
    with unlocked(db):
        missing = find_missing(db, project, find_track(project, new.track_id))
    row = queue_round(db, project, new, new.depth, by)
    if row.depth == "thorough" and row.track and row.track.kind == "overlapping":
        raise InputError("Only an exclusive track has thorough rounds. Start a quick one.")
    if missing:
        raise ConflictError(missing)
    return row


def queue_round(
    db: Transaction, project: ProjectRow, new: NewRound, depth: Depth, by: UserRow
) -> RoundRow:
    db.lock(project)
    earlier = list_rounds(db, project)
    if earlier and earlier[0].job.state in UNFINISHED:
        raise ConflictError(f"Round {earlier[0].number} has not finished yet.")
    track = learnable_track(project, new.track_id)
    settings = new.model_dump() | {"depth": depth, "track_id": track.id if track else None}
    row = RoundRow(project=project, number=len(earlier) + 1, started_by=by, **settings)
    row.encoder_id = encoders.current(db, project.id).id
    db.insert(row)
    audit.note(db, detail=f"round {row.number}, {row.depth}")
    row.job = jobs.enqueue(db, "round", project.id, row.id)
    return row


def learnable_track(project: ProjectRow, track_id: int | None) -> TrackRow | None:
    if refusal := _why_no_rounds(track := find_track(project, track_id)):
        raise ConflictError(refusal)
    return track


def _why_no_rounds(track: TrackRow | None) -> str | None:
    if track and track.retired:
        return f"“{track.name}” is retired, so it has no rounds."
    if track and track.kind == "whole_video":
        return f"“{track.name}” has one value for a whole video, which no model learns."
    return None


def is_for_rounds(project: ProjectRow) -> Condition:
    """All that a round, a fine-tuning or a calibration may see: never a test video."""
    return (VideoRow.project_id == project.id) & HAS_PICTURES & (VideoRow.split != "test")


def videos_for_rounds(db: Transaction, project: ProjectRow) -> list[VideoRow]:
    return list_videos(db, project, is_for_rounds(project))


def is_for_training(project: ProjectRow) -> Condition:
    return is_for_rounds(project) & (VideoRow.split == "train")


def validation_for(
    db: Transaction, project: ProjectRow, learned: Collection[int], active: ModelRow | None
) -> HeldOut:
    """The videos that can judge a new model, which has `learned` some."""
    videos = list_videos(db, project)
    return hold_out(
        [video.id for video in videos if video.split == "validation"],
        {video.id: video.patient_code for video in videos},
        learned_by_new=learned,
        learned_by_active=active.learned_video_ids if active else (),
    )


def quick_encoder(db: Transaction, chosen: EncoderRow, track_id: int | None = None) -> EncoderRow:
    """A quick round keeps the fine-tuning that the active model's copy of `chosen` has had."""
    active = models.active_model(db, chosen.project_id, track_id)
    tuned = active.encoder if active else None
    return tuned if tuned and tuned.tuned_from_id == chosen.id else chosen


def describe(db: Transaction, row: RoundRow, remaining: set[int] | None = None) -> Round:
    return Round.of(row, model=models.describe(db, row.model, remaining) if row.model else None)


def find_missing(db: Transaction, project: ProjectRow, track: TrackRow | None) -> str | None:
    """What keeps a round from starting, checked before a worker is kept busy."""
    if refusal := _why_no_rounds(track):
        return refusal
    if not db.scalar(select(VideoRow.id).where(is_for_training(project)).limit(1)):
        return "A round needs a training video that has been processed. Add or release one first."
    return kind_of(project).training.find_missing(db, project, track)


def seen_by(db: Transaction, model: ModelRow) -> set[int]:
    """The videos' ids. It may look for a file of each, so call it before taking a lock."""
    project = db.get_one(ProjectRow, model.project_id)
    return kind_of(project).training.seen_by(db, model, list_decoded(db, project))


def activate(db: Transaction, model: ModelRow, seen: Collection[int] | None = None) -> None:
    """Any round's model sees the videos that came since, and takes over as if it had just won."""
    project = db.get_one(ProjectRow, model.project_id)
    db.lock(project)
    learnable_track(project, model.track_id)
    seen = seen_by(db, model) if seen is None else seen
    unseen = [video for video in list_decoded(db, project) if video.id not in seen]
    was_active = models.is_active(db, model)
    models.activate(db, model, unseen)
    if not was_active:
        its_round = db.scalars(select(RoundRow.id).filter_by(model_id=model.id)).one()
        jobs.enqueue(db, "round", project.id, its_round)
