from typing import Annotated

from fastapi import APIRouter, Depends

from endoloop.capsule.access import CapsuleProject, VisibleStudy
from endoloop.capsule.opinions import service
from endoloop.capsule.opinions.schemas import FrameOpinion, OpinionAnswer, OpinionRequest
from endoloop.capsule.opinions.tables import OpinionRow
from endoloop.capsule.reader.access import HeldReview
from endoloop.core.accounts.access import Physician, SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import get_visible
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["reading"])


def _locked_opinion(opinion_id: Id, user: SignedIn, db: Db) -> OpinionRow:
    opinion = get_visible(db, OpinionRow, opinion_id, user)
    db.lock(opinion)
    audit.note(db, video_ids=[opinion.video_id], detail=f"frame {opinion.frame}")
    return opinion


LockedOpinion = Annotated[OpinionRow, Depends(_locked_opinion)]


@router.get("/projects/{project_id}/opinions", dependencies=[recorded("view_videos")])
def list_waiting_opinions(project: CapsuleProject, user: SignedIn, db: Db) -> list[FrameOpinion]:
    """The questions that the caller has to answer, and the answers that they have yet to read."""
    return service.waiting_for(db, project, user)


@router.get("/studies/{video_id}/opinions", dependencies=[recorded("view_reading")])
def list_opinions(study: VisibleStudy, db: Db) -> list[FrameOpinion]:
    """Oldest first, without those that were withdrawn."""
    return service.of_study(db, study)


@router.post(
    "/studies/{video_id}/opinions", status_code=204, dependencies=[recorded("ask_opinion")]
)
def ask_opinion(review: HeldReview, request: OpinionRequest, db: Db) -> None:
    """Ask a physician of the project about a frame, which is then marked to look at again."""
    service.ask(db, review, request)
    audit.note(db, detail=f"frame {request.frame}")


@router.put(
    "/opinions/{opinion_id}/answer", status_code=204, dependencies=[recorded("give_opinion")]
)
def give_opinion(
    opinion: LockedOpinion, given: OpinionAnswer, physician: Physician, db: Db
) -> None:
    """The study stays with its holder, and may be signed already."""
    service.answer(db, opinion, given.answer, by=physician)


@router.put(
    "/opinions/{opinion_id}/closure", status_code=204, dependencies=[recorded("close_opinion")]
)
def close_opinion(opinion: LockedOpinion, physician: Physician) -> None:
    """Withdraw one's question or, once it is answered, take the answer off one's worklist."""
    service.close(opinion, by=physician)
