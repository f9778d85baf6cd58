"""A person's notices as they stand now. The app and the mails both ask here."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select, update

from endoloop.core.accounts.tables import UserRow
from endoloop.core.kinds import kind_of
from endoloop.core.notices.schemas import Notice
from endoloop.core.notices.tables import NoticeRow
from endoloop.core.notices.topics import ROUND_TOPICS
from endoloop.core.projects.service import visible_projects
from endoloop.kit.db import Transaction, now

MOST_NOTICES = 30

_SUBJECT = func.coalesce(NoticeRow.video_id, NoticeRow.round_id)


def list_notices(db: Transaction, user: UserRow, *only: ColumnElement[bool]) -> list[Notice]:
    """Unread first, then the newest. Rows that are unread, or were read together, make one."""
    own = (NoticeRow.user_id == user.id, *only)
    kinds = db.execute(select(NoticeRow.project_id, NoticeRow.topic).where(*own).distinct()).all()
    projects = {each.id: each for each in db.scalars(visible_projects(user))} if kinds else {}
    notices = []
    for project_id, name in kinds:
        if not (project := projects.get(project_id)):
            continue
        topic = {**ROUND_TOPICS, **kind_of(project).topics}[name]
        newest = func.max(NoticeRow.id)
        groups = (
            select(newest, func.max(NoticeRow.created_at), NoticeRow.read_at)
            .add_columns(func.count(_SUBJECT.distinct()), func.min(_SUBJECT))
            .where(*own, NoticeRow.project_id == project_id, NoticeRow.topic == name)
            .where(topic.stands(project, user))
            .group_by(NoticeRow.read_at)
        )
        for last_id, created_at, read_at, count, subject_id in db.execute(
            groups.order_by(newest.desc()).limit(MOST_NOTICES)
        ):
            path = topic.path_of_one.format(subject_id) if count == 1 else topic.path_of_many
            notices.append(
                Notice(
                    id=last_id,
                    topic=name,
                    text=topic.one if count == 1 else topic.many.format(f"{count:,}"),
                    path=f"/projects/{project_id}{path}",
                    project_name=project.name,
                    created_at=created_at,
                    is_read=read_at is not None,
                )
            )
    return sorted(notices, key=lambda each: (each.is_read, -each.id))[:MOST_NOTICES]


def mark_read(db: Transaction, user: UserRow, notice_ids: Collection[int]) -> None:
    """What has joined a notice since it was shown stays unread."""
    unread = (NoticeRow.user_id == user.id, NoticeRow.read_at.is_(None))
    for last in db.scalars(select(NoticeRow).where(*unread, NoticeRow.id.in_(notice_ids))).all():
        db.execute(
            update(NoticeRow)
            .filter_by(project_id=last.project_id, topic=last.topic)
            .where(*unread, NoticeRow.id <= last.id)
            .values(read_at=now(), awaits_mail=False)
        )
