"""The work on a study: who has it, on which reading, and what they have looked at."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from endoloop.capsule.reader.readings import best_reading
from endoloop.capsule.reader.schemas import Landmarks, Looking
from endoloop.capsule.reader.tables import ReadingRow, ReviewRow
from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.service import can_work_in, changing, check_ranges, eligible_assignee
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, NotFoundError
from endoloop.kit.revisions import Seen
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in


def find_review(db: Transaction, video: VideoRow) -> ReviewRow | None:
    return db.scalar(select(ReviewRow).where(ReviewRow.video_id == video.id))


def find_reviews(db: Transaction, videos: Iterable[VideoRow]) -> dict[int, ReviewRow]:
    """By video, each with its reading."""
    own = select(ReviewRow).where(among(ReviewRow.video_id, [video.id for video in videos]))
    return {each.video_id: each for each in db.scalars(own.options(joinedload(ReviewRow.reading)))}


def holder_of(video: VideoRow, review: ReviewRow | None) -> UserRow | None:
    """Its assignee, or else whoever began it, for as long as they can work in the project."""
    if review and review.is_signed:
        return review.reviewer
    people = (video.assignee, review.reviewer if review else None)
    return next((each for each in people if each and can_work_in(video.project, each)), None)


def reviewer_of(video: VideoRow, review: ReviewRow | None) -> UserRow | None:
    """The holder, once the work has begun."""
    return holder_of(video, review) if review and review.reviewer else None


@contextmanager
def holding(db: Transaction, video: VideoRow, by: UserRow) -> Iterator[ReviewRow]:
    """The review, locked and open for its holder's changes. A free one becomes the caller's."""
    review = _open(db, video)
    holder = holder_of(video, review)
    if holder and holder.id != by.id:
        raise ForbiddenError(f"This study is with {holder.name}. To change it, take it over.")
    review.reviewer = by
    yield review
    if review.reviewer:
        pin_reading(db, review)


def kept_reading(review: ReviewRow | None) -> ReadingRow | None:
    """A review that began on the first flags follows them until the study has been read."""
    return review.reading if review and review.reading and review.reading.is_whole else None


def pin_reading(db: Transaction, review: ReviewRow) -> None:
    review.reading = kept_reading(review) or best_reading(db, review.video)


def _open(db: Transaction, video: VideoRow) -> ReviewRow:
    db.lock(video)
    review = find_review(db, video) or db.insert(ReviewRow(video=video))
    if review.is_signed:
        raise ConflictError("This study's report is signed. Amend it to make changes.")
    # A new mask discards the readings under a physician, whose last verdicts are still to come.
    if not (review.reading_id or video.mask_revision or best_reading(db, video)):
        raise ConflictError(f"“{video.name}” has not been processed yet.")
    return review


def take(db: Transaction, video: VideoRow, by: UserRow, *, only_if_free: bool) -> UserRow | None:
    """Returns who held it."""
    review = _open(db, video)
    holder = holder_of(video, review)
    if only_if_free and holder and holder.id != by.id:
        raise ConflictError(f"{holder.name} has just taken this study.")
    hand_to(db, review, by)
    return holder


def hand_to(db: Transaction, review: ReviewRow, holder: UserRow | None) -> None:
    """The work stays. With no holder, the study follows the active model again."""
    with changing(db, review.video, Seen()):
        review.video.assignee = review.reviewer = holder
    if holder is None:
        review.reading = None


def assign(
    db: Transaction, video: VideoRow, assignee_id: int | None, by: UserRow, seen: Seen
) -> None:
    db.lock(video)
    review = find_review(db, video)
    holder = holder_of(video, review)
    if by.role != "admin" and not {holder and holder.id, assignee_id} <= {None, by.id}:
        raise ForbiddenError("Only an admin can change another physician's assignments.")
    with changing(db, video, seen):
        video.assignee = eligible_assignee(db, video.project, assignee_id)
    if review and review.reviewer and not review.is_signed:
        hand_to(db, review, video.assignee)


def get_reading(db: Transaction, video: VideoRow, reading_id: int) -> ReadingRow:
    reading = db.get(ReadingRow, reading_id)
    if reading is None or reading.video_id != video.id:
        raise NotFoundError("This study has no such reading.")
    return reading


def record_looking(db: Transaction, review: ReviewRow, looking: Looking) -> None:
    video = review.video
    check_ranges(video, [*looking.seen, (looking.place.frame, looking.place.frame + 1)])
    # A new mask, or the erasure of its model, may have taken the reading from under the reader.
    is_discarded = db.get(ReadingRow, looking.reading_id) is None
    reading = None if is_discarded else get_reading(db, video, looking.reading_id)
    review.reading = review.reading or reading
    frames = video.frames or 0
    # A black frame shows nothing, and its blank may be lifted.
    displayed = frames_in(looking.seen, frames) & ~frames_in(video.blanks, frames)
    review.seen = ranges_where(frames_in(review.seen, frames) | displayed)
    review.place = {**looking.place.model_dump(), "reading_id": looking.reading_id}
    review.seconds = max(review.seconds, looking.seconds)


def set_bookmark(review: ReviewRow, frame: int, *, is_set: bool) -> None:
    check_ranges(review.video, [(frame, frame + 1)])
    marked = set(review.bookmarks)
    review.bookmarks = sorted(marked | {frame} if is_set else marked - {frame})


def set_landmarks(review: ReviewRow, landmarks: Landmarks, seen: Seen) -> None:
    check_ranges(review.video, [(mark.frame, mark.frame + 1) for _, mark in landmarks if mark])
    if landmarks != Landmarks(**review.landmarks):
        seen.require(review.landmarks_revision, "the landmarks")
        review.landmarks = landmarks.model_dump()
        review.landmarks_revision += 1
