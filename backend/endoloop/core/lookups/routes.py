from fastapi import APIRouter

from endoloop.core.accounts.access import SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.lookups import service
from endoloop.core.lookups.schemas import Ids, Names
from endoloop.core.projects.access import VisibleProject
from endoloop.kit.web import Db, only_reads

router = APIRouter(tags=["exchange"])


@router.post("/projects/{project_id}/name-lookup", dependencies=[recorded("view_videos")])
@only_reads
def look_up_names(project: VisibleProject, names: Names, user: SignedIn, db: Db) -> Ids:
    """Refused if one is unknown. Nothing changes: the body keeps videos' names out of URLs."""
    return service.look_up(db, project, names, for_admin=user.role == "admin")
