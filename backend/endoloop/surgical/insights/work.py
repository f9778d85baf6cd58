"""Who has labelled how much, on all tracks and as a rater."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import func, select

from endoloop.core.accounts.service import people_by_id
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.surgical.insights.schemas import Work
from endoloop.surgical.labels.tables import RatingRow
from endoloop.surgical.summaries.service import decoded
from endoloop.surgical.summaries.tables import SummaryRow, Worked

OnTier = tuple[Worked, int, int]
"""With the ids of its video and its track."""


def load_work(
    db: Transaction, track: TrackRow, videos: Condition
) -> defaultdict[int, list[OnTier]]:
    """By video id, on every track of this one's project."""
    stored = select(SummaryRow.video_id, SummaryRow.track_id, SummaryRow.worked).join(VideoRow)
    found: defaultdict[int, list[OnTier]] = defaultdict(list)
    for video_id, track_id, worked in db.execute(stored.where(decoded(track, videos))):
        found[video_id] += ((Worked._make(each), video_id, track_id) for each in worked)
    return found


def count_work(
    db: Transaction, track: TrackRow, videos: Condition, worked: Iterable[OnTier]
) -> list[Work]:
    """The busiest first."""
    tiers = defaultdict(list)
    for tier in worked:
        tiers[tier[0].author_id].append(tier)
    by_rater = (
        select(RatingRow.rater_id, func.count(), func.count(RatingRow.submitted_at))
        .join(VideoRow)
        .where(decoded(track, videos))
        .group_by(RatingRow.rater_id)
    )
    ratings = {rater_id: counts for rater_id, *counts in db.execute(by_rater) if rater_id}

    work, people = [], people_by_id(db)
    for person_id in {*tiers, *ratings}:
        own, (given, handed_in) = tiers[person_id], ratings.get(person_id, (0, 0))
        last = max(own, key=lambda tier: tier[0].last_at, default=None)
        work.append(
            Work(
                person=people[person_id],
                operations=len({worked_on for each, worked_on, _ in own if each.changes}),
                changes=sum(each.changes for each, _, _ in own),
                minutes=sum(each.seconds for each, _, _ in own) / 60,
                rating_minutes=sum(each.rating_seconds for each, _, _ in own) / 60,
                ratings_given=given,
                ratings_handed_in=handed_in,
                last_worked_at=last and datetime.fromisoformat(last[0].last_at),
                last_video_id=last and last[1],
                last_track_id=last and last[2],
            )
        )
    return sorted(work, key=lambda each: (-each.minutes, each.person.name))
