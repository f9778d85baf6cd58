"""Applying an import or undoing it: all is worked out by reading, and stored in one commit."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.exchange import imports
from endoloop.core.exchange.drafts import read_files
from endoloop.core.exchange.mappings import list_mappings
from endoloop.core.exchange.preview import changed_videos, obstacles, preview, summary
from endoloop.core.exchange.schemas import ImportChoices
from endoloop.core.exchange.tables import ImportPartRow, ImportRow
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import Prepared, among, insert_all, lock_all
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress

Reply = TypeVar("Reply")
Opening = Callable[[], AbstractContextManager[Transaction]]


@dataclass(frozen=True)
class Order:
    actor: audit.Actor
    choices: ImportChoices | None
    """None to undo."""


class _OutdatedError(Exception):
    """The tracks or their lists have changed, so that names may match differently."""


class _Applying:
    action = "import_labels"

    def __init__(self, db: Transaction, row: ImportRow, choices: ImportChoices) -> None:
        self._plan = plan = imports.plan(db, row, choices)
        if unsettled := obstacles(plan):
            raise InputError("\n".join(unsettled))
        self._outline, kind = _outline(row.project), plan.kind.imports
        self._changed = changed = {video.id: video for video in changed_videos(plan)}
        self._videos = among(VideoRow.id, changed)
        if any(to.new for to in plan.destinations.values()):  # Each gets its first questions.
            self._videos = (VideoRow.project_id == row.project_id) & VideoRow.frames.is_not(None)

        def work(db: Transaction, video_id: int) -> Any:
            video = db.get_one(VideoRow, video_id)
            if video_id in changed and (refusal := kind.refusal(db, video)):
                raise InputError(refusal)
            return kind.prepare(db, video, plan, changed.get(video_id))

        self.prepared = Prepared(lambda db: kind.states(db, self._videos), work)

    def publish(self, db: Transaction, row: ImportRow, by: UserRow | None) -> None:
        imports.require_draft(row)
        if _outline(row.project) != self._outline:
            raise _OutdatedError
        row.draft = row.draft_tables = None
        row.author, row.applied_at = by, now()
        plan, prepared = self._plan, _finish(db, self.prepared, self._videos)
        set_aside = plan.kind.imports.store(db, row, plan, prepared)
        parts = [
            {
                "import_id": row.id,
                "video_id": video_id,
                "labels": len(plan.labels[video]),
                "set_aside": set_aside[video_id],
            }
            for video_id, video in sorted(self._changed.items())
        ]
        insert_all(db, ImportPartRow, parts)
        imports.note(db, row, self._changed)


class _Undoing:
    action = "undo_import"

    def __init__(self, row: ImportRow) -> None:
        self._kind = kind = kind_of(row.project).imports
        self._videos = VideoRow.id.in_(select(ImportPartRow.video_id).filter_by(import_id=row.id))

        def work(db: Transaction, video_id: int) -> Any:
            own = select(ImportPartRow).filter_by(import_id=row.id, video_id=video_id)
            return kind.prepare_undo(db, row, db.scalars(own).one())

        self.prepared = Prepared(lambda db: kind.states(db, self._videos), work)

    def publish(self, db: Transaction, row: ImportRow, by: UserRow | None) -> None:
        if row.undone_at is None:
            prepared = _finish(db, self.prepared, self._videos)
            self._kind.undo(db, row, _next_standing(db, row), prepared)
            if tracks := kind_of(row.project).tracks:
                tracks.withdraw(db, row)
            row.undone_by, row.undone_at = by, now()
        imports.note(db, row, db.scalars(select(VideoRow.id).where(self._videos)))


def carry_out(
    reading: Opening,
    publishing: Opening,
    import_id: int,
    order: Order,
    reply: Callable[[ImportRow], Reply],
    report: Progress = ignore_progress,
) -> Reply:
    """Its entries in the audit log are part of the commit, and `reply` sees what that stores."""
    while True:
        with reading() as db:
            row, choices = imports.get(db, import_id), order.choices
            work = _Applying(db, row, choices) if choices else _Undoing(row)
            if not row.undone_at:
                work.prepared.catch_up(db, report)
        with reading() as db:
            if not imports.get(db, import_id).undone_at:
                work.prepared.catch_up(db)
        with suppress(_OutdatedError), publishing() as db:
            row = imports.get(db, import_id)
            db.lock(row.project)  # In the order in which an erasure takes them.
            db.lock(row)
            work.publish(db, row, db.get(UserRow, order.actor.id) if order.actor.id else None)
            row.order = None
            audit.record(db, work.action, order.actor)
            return reply(row)


def import_files(
    db: Transaction,
    project: ProjectRow,
    files: Sequence[tuple[str, bytes]],
    *,
    by: UserRow | None,
    complete: bool = False,
) -> list[str]:
    """(name, content) pairs, within the caller's transaction. Returns a line about each video.

    With `complete`, a study's unlisted frames are normal. An open question raises `InputError`.
    """
    choices = ImportChoices(complete=complete)
    row = imports.draft(db, project, read_files(project, files, list_mappings(db, project)), by)
    effects = preview(db, imports.plan(db, row, choices)).effects
    _Applying(db, row, choices).publish(db, row, by)
    return [summary(effect) for effect in effects]


def _finish(
    db: Transaction, prepared: Prepared[Any], videos: ColumnElement[bool]
) -> dict[int, Any]:
    lock_all(db, VideoRow, videos)
    return prepared.catch_up(db)


def _outline(project: ProjectRow) -> list[tuple[int, int, int]]:
    return [(track.id, track.revision, track.phases_revision) for track in project.tracks]


def _next_standing(db: Transaction, row: ImportRow) -> Mapping[ImportPartRow, ImportPartRow | None]:
    """For each of its parts, that of the next import into the same video."""
    own = {part.video_id: part for part in row.parts}
    following: dict[int, ImportPartRow] = {}
    standing = select(ImportPartRow).join(ImportRow).where(ImportRow.undone_at.is_(None))
    # Imports into a project are stored one after the other, so parts' ids do not interleave.
    last_id = max((part.id for part in row.parts), default=0)
    later = standing.where(among(ImportPartRow.video_id, own), ImportPartRow.id > last_id)
    for part in db.scalars(later.order_by(ImportPartRow.id)):
        following.setdefault(part.video_id, part)
    return {part: following.get(video_id) for video_id, part in own.items()}
