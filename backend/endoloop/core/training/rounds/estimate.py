"""How long a round would take, going by what the project's workers have done so far."""

from sqlalchemy import func, select

from endoloop.core.jobs.tables import JobRow
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.rounds.schemas import Estimate
from endoloop.core.training.rounds.service import list_rounds
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.service import list_decoded
from endoloop.kit.db import Transaction

_RECENT_JOBS = 20


def estimate_round(db: Transaction, project: ProjectRow, epochs: int) -> Estimate:
    quick_s, rate = _last_quick_round_s(db, project), _encoding_rate(db, project)
    if rate is None:
        return Estimate(quick_s=quick_s, thorough_s=None)
    videos = list_decoded(db, project)
    trained = kind_of(project).training.finetuning_cost(db, videos, epochs)
    encoded = sum(len(frame_index(db.storage, video).samples) for video in videos)
    thorough_s = (trained + encoded) / rate + (quick_s or 0)
    return Estimate(quick_s=quick_s, thorough_s=thorough_s)


def _last_quick_round_s(db: Transaction, project: ProjectRow) -> float | None:
    for row in list_rounds(db, project):
        job = row.job
        if row.depth == "quick" and job.state == "done" and job.started_at and job.finished_at:
            return (job.finished_at - job.started_at).total_seconds() - job.encoding_s
    return None


def _encoding_rate(db: Transaction, project: ProjectRow) -> float | None:
    """Samples a second."""
    jobs = select(JobRow).where(JobRow.project_id == project.id, JobRow.encoded_samples > 0)
    recent = jobs.order_by(JobRow.id.desc()).limit(_RECENT_JOBS).subquery()
    return db.scalar(select(func.sum(recent.c.encoded_samples) / func.sum(recent.c.encoding_s)))
