"""The work on a study: who has it, on which reading, and what they have looked at."""

from sqlalchemy import select

from endoloop.capsule.reader.readings import best_reading
from endoloop.capsule.reader.schemas import Landmarks, Looking
from endoloop.capsule.reader.tables import ReadingRow, ReviewRow
from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.service import check_ranges, eligible_assignee
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, NotFoundError
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in


def find_review(db: Transaction, video: VideoRow) -> ReviewRow | None:
    return db.scalar(select(ReviewRow).where(ReviewRow.video_id == video.id))


def work_on(
    db: Transaction, video: VideoRow, by: UserRow, reading: ReadingRow | None = None
) -> ReviewRow:
    """The review, locked and open for changes. If this starts it, it stays on `reading`."""
    db.lock(video)
    review = find_review(db, video) or db.insert(ReviewRow(video_id=video.id))
    if review.is_signed:
        raise ConflictError("This study's report is signed. Amend it to make changes.")
    review.reading = review.reading or reading or best_reading(db, video)
    # A new mask discards the readings under a physician, whose last verdicts are still to come.
    if review.reading is None and not video.mask_revision:
        raise ConflictError(f"“{video.name}” has not been processed yet.")
    review.reviewer = by
    return review


def get_reading(db: Transaction, video: VideoRow, reading_id: int) -> ReadingRow:
    reading = db.get(ReadingRow, reading_id)
    if reading is None or reading.video_id != video.id:
        raise NotFoundError("This study has no such reading.")
    return reading


def record_looking(db: Transaction, video: VideoRow, looking: Looking, by: UserRow) -> None:
    check_ranges(video, [*looking.seen, (looking.place.frame, looking.place.frame + 1)])
    is_discarded = video.mask_revision and db.get(ReadingRow, looking.reading_id) is None
    reading = None if is_discarded else get_reading(db, video, looking.reading_id)
    review = work_on(db, video, by, reading)
    frames = video.frames or 0
    # A black frame shows nothing, and its blank may be lifted.
    displayed = frames_in(looking.seen, frames) & ~frames_in(video.blanks, frames)
    review.seen = ranges_where(frames_in(review.seen, frames) | displayed)
    review.place = {**looking.place.model_dump(), "reading_id": looking.reading_id}
    review.seconds = max(review.seconds, looking.seconds)


def set_landmarks(db: Transaction, video: VideoRow, landmarks: Landmarks, by: UserRow) -> None:
    check_ranges(video, [(mark.frame, mark.frame + 1) for _, mark in landmarks if mark])
    work_on(db, video, by).landmarks = landmarks.model_dump()


def put_back(db: Transaction, video: VideoRow, by: UserRow) -> None:
    review = work_on(db, video, by)
    review.reading = review.reviewer = None


def assign(db: Transaction, video: VideoRow, assignee_id: int | None, by: UserRow) -> None:
    db.lock(video)
    if by.role != "admin" and not {video.assignee_id, assignee_id} <= {None, by.id}:
        raise ForbiddenError("Only an admin can change another physician's assignments.")
    video.assignee = eligible_assignee(db, video.project, assignee_id)
