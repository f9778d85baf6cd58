"""Telling adjudicators of what they have to settle."""

from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.service import notify
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.tables import RatingRow


def notify_adjudicators(db: Transaction, topic: str, video: VideoRow) -> None:
    """Admins may settle anything, but hear of it only where nobody else would."""
    people = [each for each in video.project.adjudicators if each.active]
    admins = select(UserRow).filter_by(role="admin", active=True)
    notify(db, topic, people or db.scalars(admins), video, is_recurring=True)


def notify_if_rated(db: Transaction, video: VideoRow) -> None:
    """Once the last of several raters has handed in."""
    ratings = select(RatingRow.submitted_at).filter_by(video_id=video.id, is_qualification=False)
    handed_in = db.scalars(ratings).all()
    if len(handed_in) > 1 and all(handed_in):
        notify_adjudicators(db, "rated", video)
