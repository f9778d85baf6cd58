from sqlalchemy import select

from endoloop.capsule.reader.reviews import find_review
from endoloop.core.accounts.methods import may_sign_on
from endoloop.core.accounts.recording import describe_changes
from endoloop.core.accounts.schemas import User, UserChanges
from endoloop.core.accounts.service import revoke_access
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.projects import service as projects
from endoloop.core.projects.schemas import Project, ProjectChanges
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos import service as videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.revisions import Seen
from endoloop.surgical.queue import leases as queue

# One who was only invited does not count: their link may never be used.
_ADMINS = select(UserRow.id).where(
    UserRow.role == "admin",
    UserRow.active,
    UserRow.password_hash.is_not(None) | UserRow.admitted_at.is_not(None),
)


def change_user(db: Transaction, user: UserRow, changes: UserChanges, seen: Seen) -> None:
    is_last_admin, role = is_only_admin(db, user), user.role
    apply_changes(db, user, changes, seen)
    if user.role != role and user.has_sign_on and may_sign_on(db.settings, user):
        raise ConflictError(f"{user.name}’s role comes from their groups. Have those changed.")
    if not (user.active and user.role == "admin"):
        if is_last_admin:
            raise ConflictError("This is the only admin who can sign in. Make another one first.")
        if user.username == db.settings.password_only_for:
            raise ConflictError("This admin is the only way in while single sign-on is down.")


def is_only_admin(db: Transaction, user: UserRow) -> bool:
    # Locked, or two admins could each remove the other.
    admin_ids = db.scalars(_ADMINS.order_by(UserRow.id).with_for_update(key_share=True)).all()
    return list(admin_ids) == [user.id]


def apply_changes(db: Transaction, user: UserRow, changes: UserChanges, seen: Seen) -> None:
    with seen.changing(db, user, "this account", lambda: User.of(user)):
        before = User.of(user)
        for field, value in changes.model_dump(exclude_none=True).items():
            setattr(user, field, value)
    audit.note(db, account=user, detail=_describe_account_changes(before, user))
    if not user.active:
        revoke_access(db, user)
    for project in db.scalars(select(ProjectRow)).all():
        _hand_back(db, project, user)
        if user.role not in {"surgeon", "admin"} and user in project.adjudicators:
            with projects.changing(db, project, Seen()):
                project.adjudicators = [each for each in project.adjudicators if each is not user]


def change_project(
    db: Transaction, project: ProjectRow, changes: ProjectChanges, seen: Seen
) -> None:
    with projects.changing(db, project, seen):
        before, members = Project.of(project), list(project.members)
        projects.change_project(db, project, changes)
        leavers = [user for user in members if user not in project.members]
        project.adjudicators = [user for user in project.adjudicators if user not in leavers]
    audit.note(db, detail=describe_changes(before, Project.of(project)))
    for user in leavers:
        _hand_back(db, project, user)


def _describe_account_changes(before: User, user: UserRow) -> str:
    changes = {
        f"renamed from {before.name}": user.name != before.name,
        f"from {before.role} to {user.role}": user.role != before.role,
        "reactivated" if user.active else "deactivated": user.active != before.active,
    }
    return ", ".join(change for change, happened in changes.items() if happened)


def _hand_back(db: Transaction, project: ProjectRow, user: UserRow) -> None:
    """Whatever they hold in a project where they can no longer work."""
    if videos.can_work_in(project, user):
        return
    queue.release(db, project, user)
    assigned = select(VideoRow).where(VideoRow.project == project, VideoRow.assignee == user)
    for video in db.scalars(assigned).all():
        review = find_review(db, video)
        if not (review and review.is_signed):
            with videos.changing(db, video, Seen()):
                video.assignee = None
