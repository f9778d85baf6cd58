from fastapi import APIRouter

from endoloop.capsule.access import CapsuleProject
from endoloop.capsule.worklist import service
from endoloop.capsule.worklist.schemas import Worklist, WorklistQuery
from endoloop.core.accounts.access import SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.kit.paging import Paged
from endoloop.kit.web import Db, only_reads

router = APIRouter(tags=["reading"])


@router.post("/projects/{project_id}/worklist", dependencies=[recorded("view_videos")])
@only_reads
def search_worklist(
    project: CapsuleProject, query: WorklistQuery, page: Paged, user: SignedIn, db: Db
) -> Worklist:
    """Nothing changes: the body keeps patient codes out of URLs."""
    return service.worklist(db, project, query, page, user)
