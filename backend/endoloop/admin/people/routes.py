from fastapi import APIRouter
from sqlalchemy import select

from endoloop.admin.people import service
from endoloop.core.accounts import service as accounts
from endoloop.core.accounts.access import IN_PERSON, Admin
from endoloop.core.accounts.recording import recorded
from endoloop.core.accounts.schemas import InvitationLink, NewUser, User, UserChanges
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import VisibleProject
from endoloop.core.projects.schemas import Project, ProjectChanges
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["people"])


@router.get("/users")
def list_users(_admin: Admin, db: Db) -> list[User]:
    return [User.of(user) for user in db.scalars(select(UserRow).order_by(UserRow.name))]


@router.post("/users", status_code=201, dependencies=[IN_PERSON, recorded("create_account")])
def create_user(new_user: NewUser, _admin: Admin, db: Db) -> InvitationLink:
    """Create an account, and the one-time link with which its owner first signs in."""
    user = accounts.create_user(db, new_user)
    audit.note(db, account=user, detail=f"{user.username}, {user.role}")
    return InvitationLink(user=User.of(user), path=accounts.invite(db, user))


@router.patch("/users/{user_id}", dependencies=[IN_PERSON, recorded("change_account")])
def change_user(
    user_id: Id, changes: UserChanges, seen: SeenRevision, _admin: Admin, db: Db
) -> User:
    """Work that the person can no longer do goes back to the others. What they did stays theirs."""
    user = accounts.get_user(db, user_id)
    service.change_user(db, user, changes, seen)
    return User.of(user)


@router.post(
    "/users/{user_id}/invitations", status_code=201, dependencies=[IN_PERSON, recorded("invite")]
)
def invite_user(user_id: Id, _admin: Admin, db: Db) -> InvitationLink:
    """A new one-time link, for a lost link or a forgotten password."""
    user = accounts.get_user(db, user_id)
    audit.note(db, account=user)
    return InvitationLink(user=User.of(user), path=accounts.invite(db, user))


@router.patch("/projects/{project_id}", dependencies=[recorded("change_project")])
def change_project(
    project: VisibleProject, changes: ProjectChanges, seen: SeenRevision, _admin: Admin, db: Db
) -> Project:
    """The work of members who are left out goes back to the others."""
    service.change_project(db, project, changes, seen)
    return Project.of(project)
