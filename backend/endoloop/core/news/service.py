"""Events are read from the audit log, which every change enters in its own commit."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from endoloop.core.audit.actions import ACTIONS, Happening
from endoloop.core.audit.tables import EntryRow
from endoloop.core.jobs.presence import count_online
from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import JobRow
from endoloop.core.news.schemas import Event, News
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now

# Commits do not arrive in the order of their times, and machines' clocks differ.
_OVERLAP = timedelta(seconds=30)

_HAPPENINGS: dict[str, Happening] = {
    **{name: "changed" for name, each in ACTIONS.items() if each.kind in {"change", "signature"}},
    **{name: each.news for name, each in ACTIONS.items() if each.news},
}


def gather(db: Transaction, project: ProjectRow, since: datetime | None, limit: int | None) -> News:
    as_of = now()
    start = (since or as_of) - _OVERLAP
    return News(
        as_of=as_of,
        events=_events(db, project, start),
        jobs=[Job.of(job) for job in _jobs(db, project, start, limit)],
        workers=count_online(db),
    )


def _jobs(db: Transaction, project: ProjectRow, start: datetime, limit: int | None) -> list[JobRow]:
    """A job that changes state is the latest in its new one, so a `limit` hides no change."""
    own = select(JobRow).where(JobRow.project_id == project.id)
    queued = own.filter_by(state="queued").order_by(JobRow.sent_at.desc()).limit(limit)
    ended = own.where(JobRow.finished_at > start).order_by(JobRow.finished_at.desc()).limit(limit)
    fresh = {
        job for each in (queued, own.filter_by(state="running"), ended) for job in db.scalars(each)
    }
    return sorted(fresh, key=lambda job: job.id)


def _events(db: Transaction, project: ProjectRow, start: datetime) -> list[Event]:
    last_of_each = (
        select(func.max(EntryRow.id))
        .where(EntryRow.project_id == project.id, EntryRow.created_at > start)
        .where(EntryRow.action.in_(_HAPPENINGS))
        .group_by(EntryRow.action, EntryRow.video_id, EntryRow.actor_id)
    )
    entries = (
        select(EntryRow, VideoRow.mask_revision)
        .outerjoin(VideoRow, VideoRow.id == EntryRow.video_id)
        .where(EntryRow.id.in_(last_of_each))
        .order_by(EntryRow.id)
    )
    return [
        Event.of(entry, what=_HAPPENINGS[entry.action], mask_revision=mask_revision)
        for entry, mask_revision in db.execute(entries)
    ]
