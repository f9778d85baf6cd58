from uuid import UUID

from fastapi import APIRouter

from endoloop.capsule.access import CapsuleProject, ListedStudy, VisibleStudy
from endoloop.capsule.reader import reviews, service, verdicts
from endoloop.capsule.reader.access import HeldReview
from endoloop.capsule.reader.labels import Studies
from endoloop.capsule.reader.readings import IS_READABLE
from endoloop.capsule.reader.schemas import (
    Assignment,
    Bookmark,
    Landmarks,
    Looking,
    NewDismissal,
    NewFinding,
    Reading,
    Review,
    ReviewTarget,
    StudyStatus,
)
from endoloop.core.accounts.access import Physician
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.videos.listing import AskedVideos, select_videos
from endoloop.kit.paging import Paged
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["reading"])


@router.get("/projects/{project_id}/studies", dependencies=[recorded("view_videos")])
def list_studies(
    project: CapsuleProject, asked: AskedVideos, page: Paged, db: Db
) -> list[StudyStatus]:
    """The studies that can be read."""
    videos = page.rows(db, select_videos(project, IS_READABLE, asked))
    return [*service.study_statuses(db, Studies(db, videos)).values()]


@router.put(
    "/studies/{video_id}/assignment", status_code=204, dependencies=[recorded("assign_study")]
)
def assign_study(
    study: ListedStudy, assignment: Assignment, physician: Physician, seen: SeenRevision, db: Db
) -> None:
    """A physician may take a free study or give up their own; an admin may assign any.

    A review that has begun goes with it. The revision is the video's.
    """
    reviews.assign(db, study, assignment.assignee_id, physician, seen)
    audit.note(db, detail=study.assignee.name if study.assignee else "nobody")


@router.get("/studies/{video_id}/review", dependencies=[recorded("view_reading")])
def get_review(study: VisibleStudy, db: Db) -> Review:
    return service.describe_review(db, study)


@router.get("/studies/{video_id}/readings/{reading_id}", dependencies=[recorded("view_reading")])
def get_reading(study: VisibleStudy, reading_id: Id, db: Db) -> Reading:
    return service.describe_reading(db, reviews.get_reading(db, study, reading_id))


@router.post("/studies/{video_id}/takeover", status_code=204, dependencies=[recorded("take_study")])
def take_study(
    study: VisibleStudy, physician: Physician, db: Db, only_if_free: bool = False
) -> None:
    """Become the review's holder, whoever has it. All work is kept."""
    former = reviews.take(db, study, by=physician, only_if_free=only_if_free)
    if former and former.id != physician.id:
        audit.note(db, detail=f"from {former.name}")


@router.put("/studies/{video_id}/review", status_code=204, dependencies=[recorded("move_review")])
def move_review(review: HeldReview, target: ReviewTarget, db: Db) -> None:
    """Move the review to another reading. Verdicts are kept."""
    review.reading = reviews.get_reading(db, review.video, target.reading_id)


@router.delete(
    "/studies/{video_id}/review", status_code=204, dependencies=[recorded("put_study_back")]
)
def put_study_back(review: HeldReview, db: Db) -> None:
    """Free the study, which then follows the active model. All work is kept."""
    reviews.hand_to(db, review, None)


@router.post(
    "/studies/{video_id}/looking", status_code=204, dependencies=[recorded("view_reading")]
)
def record_looking(review: HeldReview, looking: Looking, db: Db) -> None:
    """Add to the frames that were really displayed. The first call starts the review."""
    if review.reading_id is None:
        audit.note(db, action="start_review")
    reviews.record_looking(db, review, looking)


@router.put(
    "/studies/{video_id}/findings/{key}", status_code=204, dependencies=[recorded("save_finding")]
)
def put_finding(
    review: HeldReview, key: UUID, finding: NewFinding, seen: SeenRevision, db: Db
) -> None:
    """Confirm a flag, add what the model missed, or change the finding with this key."""
    verdicts.put_finding(db, review, key, finding, seen)


@router.put(
    "/studies/{video_id}/dismissals/{key}",
    status_code=204,
    dependencies=[recorded("dismiss_frames")],
)
def dismiss_frames(review: HeldReview, key: UUID, dismissal: NewDismissal, db: Db) -> None:
    verdicts.dismiss(db, review, key, dismissal)


@router.delete(
    "/studies/{video_id}/verdicts/{key}", status_code=204, dependencies=[recorded("remove_verdict")]
)
def remove_verdict(review: HeldReview, key: UUID, seen: SeenRevision, db: Db) -> None:
    """Take back a finding or a dismissal. Only findings have revisions."""
    verdicts.remove(db, review, key, seen)


@router.patch(
    "/studies/{video_id}/bookmarks", status_code=204, dependencies=[recorded("set_bookmark")]
)
def set_bookmark(review: HeldReview, bookmark: Bookmark) -> None:
    """Mark a frame to look at again, or clear it. While it is marked, it never counts as normal."""
    reviews.set_bookmark(review, bookmark.frame, is_set=bookmark.is_set)


@router.put(
    "/studies/{video_id}/landmarks", status_code=204, dependencies=[recorded("set_landmarks")]
)
def set_landmarks(review: HeldReview, landmarks: Landmarks, seen: SeenRevision) -> None:
    reviews.set_landmarks(review, landmarks, seen)
