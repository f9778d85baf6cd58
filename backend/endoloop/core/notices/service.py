"""Making notices, in the commit of what they tell of."""

from collections.abc import Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import object_session

from endoloop.core.accounts.tables import UserRow
from endoloop.core.jobs.tables import JobRow
from endoloop.core.notices.tables import NoticeRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction


def notify(
    db: Transaction,
    topic: str,
    people: Iterable[UserRow | None],
    video: VideoRow,
    *,
    is_recurring: bool = False,
) -> None:
    """All but the person who caused it. What `is_recurring` is mailed at most once a day."""
    user_ids = {each.id for each in people if each} - {db.info.get("actor_id")}
    if not user_ids:
        return
    about = {"topic": topic, "project_id": video.project_id, "video_id": video.id}
    db.execute(delete(NoticeRow).filter_by(**about).where(NoticeRow.user_id.in_(user_ids)))
    db.add_all(NoticeRow(user_id=each, is_recurring=is_recurring, **about) for each in user_ids)


def notify_of_round(job: JobRow) -> None:
    """Whoever started it. Activating its model later is a job of that kind too, but not its own."""
    db = object_session(job)
    assert db
    ended = db.scalar(select(RoundRow).filter_by(job_id=job.id))
    if ended and job.state != "cancelled":
        about = {"project_id": job.project_id, "round_id": ended.id}
        db.add(NoticeRow(user_id=ended.started_by_id, topic=f"round_{job.state}", **about))
