"""How long a round would take, going by what the project's workers have done so far."""

from typing import Any

from sqlalchemy import SQLColumnExpression, case, func, select

from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.encoders import service as encoders
from endoloop.core.training.rounds.schemas import Estimate
from endoloop.core.training.rounds.service import is_for_rounds, list_rounds, quick_encoder
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction

# Not every build of SQLite has `ceil`.
_ROUNDS_UP = 0.499_999


def estimate_round(
    db: Transaction, project: ProjectRow, track: TrackRow | None, epochs: int
) -> Estimate:
    chosen, videos = encoders.current(db, project.id), is_for_rounds(project)
    quick = quick_encoder(db, chosen, track.id if track else None)
    training_s = _last_quick_round_s(db, project, track)
    rate = chosen.samples_per_s or quick.samples_per_s
    is_unencoded, own = encoders.lacking_features(db, quick, videos), _samples(project)
    figures = func.sum(own), func.sum(own).filter(is_unencoded), func.count().filter(is_unencoded)
    samples, unencoded_samples, unencoded = db.execute(select(*figures).where(videos)).one()
    estimate = Estimate(quick_s=training_s, thorough_s=None, unencoded_videos=unencoded)
    if rate:
        if track is None or track.kind == "exclusive":
            trained = kind_of(project).training.finetuning_cost(db, project, track, epochs)
            estimate.thorough_s = (trained + (samples or 0)) / rate + (training_s or 0)
        if unencoded:
            estimate.quick_s = unencoded_samples / rate + (training_s or 0)
    return estimate


def _samples(project: ProjectRow) -> SQLColumnExpression[Any]:
    """Of a video, without opening its index. A gap counts as if it had been recorded."""
    if project.sample_rate is None:
        return VideoRow.frames
    begun = func.round(VideoRow.duration_s * project.sample_rate + _ROUNDS_UP)
    return case((begun < VideoRow.frames, begun), else_=VideoRow.frames)


def _last_quick_round_s(
    db: Transaction, project: ProjectRow, track: TrackRow | None
) -> float | None:
    for row in list_rounds(db, project):
        job = row.job
        is_alike = row.depth == "quick" and row.track is track
        if is_alike and job.state == "done" and job.started_at and job.finished_at:
            return (job.finished_at - job.started_at).total_seconds() - job.encoding_s
    return None
