"""Making entries. A transaction notes what it is about as it goes, and is recorded at its end."""

import getpass
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from endoloop.core.audit.actions import ACTIONS
from endoloop.core.audit.tables import EntryRow
from endoloop.kit.bulk import insert_all
from endoloop.kit.db import Installation, Transaction, now


class Account(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Actor:
    name: str
    id: int | None = None
    address: str | None = None


@dataclass
class _Notes:
    project_id: int | None = None
    video_ids: Sequence[int] = ()
    account: Account | None = None
    detail: str = ""
    action: str | None = None
    side_effects: list[tuple[str, int | None, str]] = field(default_factory=list)


def command_line() -> Actor:
    try:
        return Actor(f"The command line ({getpass.getuser()})")
    except (KeyError, OSError):  # A container's user may have no name.
        return Actor("The command line")


def note(
    db: Transaction,
    *,
    project_id: int | None = None,
    video_ids: Iterable[int] = (),
    account: Account | None = None,
    detail: str = "",
    action: str | None = None,
) -> None:
    """`detail` can never be erased: give no video's or file's name, patient code or finding.

    `action` is recorded in place of the one that the route declares.
    """
    notes = _notes_of(db)
    notes.project_id = project_id or notes.project_id
    notes.video_ids = sorted(set(video_ids)) or notes.video_ids
    notes.account = account or notes.account
    notes.detail = detail or notes.detail
    notes.action = action or notes.action


def note_side_effect(
    db: Transaction, action: str, detail: str, video_id: int | None = None
) -> None:
    """Something else that the change does, which gets an entry of its own."""
    _notes_of(db).side_effects.append((action, video_id, detail))


def take_entries(db: Transaction, action: str, actor: Actor) -> list[EntryRow]:
    """One for each noted video, so that a video's entries are its whole history."""
    notes = db.info.pop("audit", None) or _Notes()
    video_ids: Sequence[int | None] = notes.video_ids or [None]
    deeds = [(notes.action or action, each, notes.detail) for each in video_ids]
    # An entry that says nothing gives way to one of the same action that does.
    described = {(name, video_id, "") for name, video_id, _ in notes.side_effects}
    deeds = [deed for deed in deeds if deed not in described] + notes.side_effects
    if unknown := {name for name, _, _ in deeds} - ACTIONS.keys():
        raise KeyError(*unknown)
    return [
        EntryRow(
            created_at=now(),
            action=name,
            actor_id=actor.id,
            actor_name=actor.name,
            address=actor.address,
            project_id=notes.project_id,
            video_id=video_id,
            account_id=notes.account.id if notes.account else None,
            account_name=notes.account.name if notes.account else None,
            detail=detail,
        )
        for name, video_id, detail in deeds
    ]


def record(db: Transaction, action: str, actor: Actor) -> None:
    """In the change's own transaction: both are stored, or neither."""
    _insert(db, take_entries(db, action, actor))


def _insert(db: Transaction, entries: Iterable[EntryRow]) -> None:
    columns = [name for name in EntryRow.__table__.columns.keys() if name != "id"]  # noqa: SIM118
    insert_all(db, EntryRow, [{name: getattr(each, name) for name in columns} for each in entries])


def store(installation: Installation, entries: Iterable[EntryRow]) -> None:
    """For what was done in a transaction that only reads."""
    with installation.transaction() as db:
        _insert(db, entries)


def _notes_of(db: Transaction) -> _Notes:
    notes: _Notes = db.info.setdefault("audit", _Notes())
    return notes
