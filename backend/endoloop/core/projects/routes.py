from fastapi import APIRouter

from endoloop.core.accounts.access import Admin, SignedIn
from endoloop.core.accounts.recording import describe_changes, recorded
from endoloop.core.audit import service as audit
from endoloop.core.projects import service
from endoloop.core.projects.access import VisibleProject
from endoloop.core.projects.schemas import NewProject, Project
from endoloop.kit.web import Db

router = APIRouter(tags=["projects"])


@router.get("/projects")
def list_projects(user: SignedIn, db: Db) -> list[Project]:
    return [Project.of(project) for project in db.scalars(service.visible_projects(user))]


@router.post("/projects", status_code=201, dependencies=[recorded("create_project")])
def create_project(project: NewProject, _admin: Admin, db: Db) -> Project:
    created = Project.of(service.create_project(db, project))
    without_members = created.model_copy(update={"members": []})
    audit.note(db, project_id=created.id, detail=describe_changes(without_members, created))
    return created


@router.get("/projects/{project_id}")
def get_project(project: VisibleProject) -> Project:
    return Project.of(project)
