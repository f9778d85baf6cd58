from uuid import UUID

from fastapi import APIRouter, Depends

from endoloop.capsule.access import CapsuleProject, VisibleStudy
from endoloop.capsule.reader import reviews, service, verdicts
from endoloop.capsule.reader.schemas import (
    Assignment,
    Landmarks,
    Looking,
    NewDismissal,
    NewFinding,
    Reading,
    Review,
    ReviewTarget,
    StudyStatus,
)
from endoloop.core.accounts.access import Physician, require_author
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.videos.service import list_decoded
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["reading"])


@router.get("/projects/{project_id}/studies", dependencies=[recorded("view_videos")])
def list_studies(project: CapsuleProject, db: Db) -> list[StudyStatus]:
    """The studies that can be read."""
    statuses = (service.study_status(db, video) for video in list_decoded(db, project))
    return [status for status in statuses if status]


@router.put(
    "/studies/{video_id}/assignment", status_code=204, dependencies=[recorded("assign_study")]
)
def assign_study(study: VisibleStudy, assignment: Assignment, physician: Physician, db: Db) -> None:
    """A physician may take a free study or give up their own; an admin may assign any."""
    reviews.assign(db, study, assignment.assignee_id, by=physician)
    audit.note(db, detail=study.assignee.name if study.assignee else "nobody")


@router.get("/studies/{video_id}/review", dependencies=[recorded("view_reading")])
def get_review(study: VisibleStudy, db: Db) -> Review:
    return service.describe_review(db, study)


@router.get("/studies/{video_id}/readings/{reading_id}", dependencies=[recorded("view_reading")])
def get_reading(study: VisibleStudy, reading_id: Id, db: Db) -> Reading:
    return service.describe_reading(db, reviews.get_reading(db, study, reading_id))


@router.put("/studies/{video_id}/review", status_code=204, dependencies=[recorded("move_review")])
def move_review(study: VisibleStudy, target: ReviewTarget, physician: Physician, db: Db) -> None:
    """Move the review to another reading. Verdicts are kept."""
    reading = reviews.get_reading(db, study, target.reading_id)
    reviews.work_on(db, study, by=physician).reading = reading


@router.delete(
    "/studies/{video_id}/review", status_code=204, dependencies=[recorded("put_study_back")]
)
def put_study_back(study: VisibleStudy, physician: Physician, db: Db) -> None:
    """Make the study ready again, so that it follows the active model. All work is kept."""
    reviews.put_back(db, study, by=physician)


@router.post(
    "/studies/{video_id}/looking",
    status_code=204,
    dependencies=[Depends(require_author), recorded("view_reading")],
)
def record_looking(study: VisibleStudy, looking: Looking, physician: Physician, db: Db) -> None:
    """Add to the frames that were really displayed. The first call starts the review."""
    reviews.record_looking(db, study, looking, by=physician)


@router.put(
    "/studies/{video_id}/findings/{key}",
    status_code=204,
    dependencies=[Depends(require_author), recorded("save_finding")],
)
def put_finding(
    study: VisibleStudy, key: UUID, finding: NewFinding, physician: Physician, db: Db
) -> None:
    """Confirm a flag, add what the model missed, or change the finding with this key."""
    verdicts.put_finding(db, study, key, finding, by=physician)


@router.put(
    "/studies/{video_id}/dismissals/{key}",
    status_code=204,
    dependencies=[Depends(require_author), recorded("dismiss_frames")],
)
def dismiss_frames(
    study: VisibleStudy, key: UUID, dismissal: NewDismissal, physician: Physician, db: Db
) -> None:
    verdicts.dismiss(db, study, key, dismissal, by=physician)


@router.delete(
    "/studies/{video_id}/verdicts/{key}",
    status_code=204,
    dependencies=[Depends(require_author), recorded("remove_verdict")],
)
def remove_verdict(study: VisibleStudy, key: UUID, physician: Physician, db: Db) -> None:
    """Take back a finding or a dismissal."""
    verdicts.remove(db, study, key, by=physician)


@router.put(
    "/studies/{video_id}/landmarks",
    status_code=204,
    dependencies=[Depends(require_author), recorded("set_landmarks")],
)
def set_landmarks(study: VisibleStudy, landmarks: Landmarks, physician: Physician, db: Db) -> None:
    reviews.set_landmarks(db, study, landmarks, by=physician)
