import codecs
from collections.abc import Iterator

from sqlalchemy import ColumnElement, select

from endoloop.admin.audit_search.names import Names
from endoloop.admin.audit_search.schemas import AuditPage, AuditSearch
from endoloop.core.audit.actions import ACTIONS
from endoloop.core.audit.tables import EntryRow
from endoloop.formats.tables.delimited import write_delimited
from endoloop.kit.db import Installation, Transaction

_COLUMNS = (
    *("id", "created_at", "actor_id", "actor_name", "address", "kind", "action"),
    *("project_id", "project_name", "video_id", "video_name", "patient_code", "sentence"),
)
_EXPORTED_AT_ONCE = 1000


def find(db: Transaction, search: AuditSearch, before: int | None, limit: int) -> AuditPage:
    """Pages go by id, so entries that arrive meanwhile shift nothing."""
    names = Names(db)
    entries = select(EntryRow).where(*_conditions(search, names)).order_by(EntryRow.id.desc())
    if before:
        entries = entries.where(EntryRow.id < before)
    rows = db.scalars(entries.limit(limit + 1)).all()
    return AuditPage(
        entries=names.describe(rows[:limit]),
        next=rows[limit - 1].id if len(rows) > limit else None,
    )


def export(installation: Installation, search: AuditSearch) -> Iterator[bytes]:
    """A page at a time, so that a slow download holds neither memory nor a transaction."""
    # Without the mark, Excel takes the file for another encoding.
    yield codecs.BOM_UTF8 + write_delimited([_COLUMNS], ",")
    before = None
    while True:
        with installation.transaction(read_only=True) as db:
            page = find(db, search, before, _EXPORTED_AT_ONCE)
        entries = (entry.model_dump(mode="json") for entry in page.entries)
        yield write_delimited(([entry[name] for name in _COLUMNS] for entry in entries), ",")
        if (before := page.next) is None:
            return


def _conditions(search: AuditSearch, names: Names) -> Iterator[ColumnElement[bool]]:
    if search.user_id:
        yield (EntryRow.actor_id == search.user_id) | (EntryRow.account_id == search.user_id)
    if search.kind:
        yield EntryRow.action.in_(name for name in ACTIONS if ACTIONS[name].kind == search.kind)
    if search.action:
        yield EntryRow.action == search.action
    if search.project_id:
        yield EntryRow.project_id == search.project_id
    if search.video_id:
        yield EntryRow.video_id == search.video_id
    if search.since:
        yield EntryRow.created_at >= search.since
    if search.until:
        yield EntryRow.created_at < search.until
    words = (word.strip('“”"().,:#') for word in (search.text or "").split())
    yield from map(names.matching, dict.fromkeys(filter(None, words)))
