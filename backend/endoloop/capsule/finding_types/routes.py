from fastapi import APIRouter

from endoloop.capsule.access import CapsuleProject
from endoloop.capsule.finding_types import service
from endoloop.core.accounts.access import Admin
from endoloop.core.accounts.recording import recorded
from endoloop.core.projects.schemas import FindingType, NewFindingType
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["projects"])


@router.post(
    "/projects/{project_id}/finding-types",
    status_code=201,
    dependencies=[recorded("change_finding_types")],
)
def add_finding_type(
    project: CapsuleProject, new_type: NewFindingType, _admin: Admin, db: Db
) -> FindingType:
    return FindingType.of(service.add_type(db, project, new_type))


@router.put(
    "/projects/{project_id}/finding-types/{type_id}",
    dependencies=[recorded("change_finding_types")],
)
def change_finding_type(
    project: CapsuleProject,
    type_id: Id,
    changes: NewFindingType,
    seen: SeenRevision,
    _admin: Admin,
    db: Db,
) -> FindingType:
    """Signed reports keep the name that they were signed with."""
    return FindingType.of(service.change_type(db, project, type_id, changes, seen))
