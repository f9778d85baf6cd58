from sqlalchemy import select

from endoloop.capsule.reader.reviews import find_review
from endoloop.core.accounts.schemas import User, UserChanges
from endoloop.core.accounts.service import revoke_access
from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import can_work_in
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.surgical.queue import leases as queue

# One who was only invited does not count: their link may never be used.
_ADMINS = select(UserRow.id).where(
    UserRow.role == "admin", UserRow.active, UserRow.password_hash.is_not(None)
)


def change_user(db: Transaction, user: UserRow, changes: UserChanges) -> None:
    # Locked, or two admins could each remove the other.
    admin_ids = db.scalars(_ADMINS.order_by(UserRow.id).with_for_update(key_share=True)).all()
    db.lock(user)
    for field, value in changes.model_dump(exclude_none=True).items():
        setattr(user, field, value)
    if list(admin_ids) == [user.id] and not (user.active and user.role == "admin"):
        raise ConflictError("This is the only admin who can sign in. Make another one first.")
    if not user.active:
        revoke_access(db, user)
    for project in db.scalars(select(ProjectRow)).all():
        if not can_work_in(project, user):
            _hand_back(db, project, user)


def describe_changes(before: User, user: UserRow) -> str:
    changes = {
        f"renamed from {before.name}": user.name != before.name,
        f"from {before.role} to {user.role}": user.role != before.role,
        "reactivated" if user.active else "deactivated": user.active != before.active,
    }
    return ", ".join(change for change, happened in changes.items() if happened)


def _hand_back(db: Transaction, project: ProjectRow, user: UserRow) -> None:
    assigned = select(VideoRow).where(VideoRow.project == project, VideoRow.assignee == user)
    for video in db.scalars(assigned).all():
        review = find_review(db, video)
        if not (review and review.is_signed):
            video.assignee = None
    queue.release(db, project, user)
    if user.role == "physician" and user in project.adjudicators:
        project.adjudicators.remove(user)
