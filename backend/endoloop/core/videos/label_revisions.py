"""Raises a video's `label_revision` whenever a session writes to a watched table about it.

No writer has to remember anything, so what is stamped with the revision cannot outlive it.
"""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Delete, Insert, Update, event, select, true, update
from sqlalchemy.orm import ORMExecuteState, Session

from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Base, Transaction

_watched: set[str] = set()


def watch(*tables: type[Base]) -> None:
    """Each has a `video_id`."""
    _watched.update(table.__tablename__ for table in tables)


@event.listens_for(Transaction, "after_flush")
def _note_rows(db: Session, _context: object) -> None:
    written = chain(db.new, db.dirty, db.deleted)
    if video_ids := {row.video_id for row in written if row.__tablename__ in _watched}:
        _revise(db, among(VideoRow.id, video_ids))


@event.listens_for(Transaction, "do_orm_execute")
def _note_statement(state: ORMExecuteState) -> None:
    """Where a statement does not tell which videos it writes to, it counts for all."""
    statement, given = state.statement, state.parameters
    if not isinstance(statement, Insert | Update | Delete):
        return
    if getattr(table := statement.table, "name", None) not in _watched:
        return
    rows: Any = [given] if isinstance(given, Mapping) else given or []
    state.session.flush()
    written: ColumnElement[bool] = true()
    if isinstance(statement, Insert):
        if rows and all("video_id" in row for row in rows):
            written = among(VideoRow.id, {row["video_id"] for row in rows})
    elif statement.whereclause is not None and not any(rows):
        written = VideoRow.id.in_(select(table.c.video_id).where(statement.whereclause))
    _revise(state.session, written)


def _revise(db: Session, videos: ColumnElement[bool]) -> None:
    raised = update(VideoRow).values(label_revision=VideoRow.label_revision + 1)
    db.connection().execute(raised.where(videos))
