"""How a route declares its action. A test fails for one that neither does nor is excused."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from fastapi import Depends, Request, params

from endoloop.core.accounts.access import ApiToken, SignedIn
from endoloop.core.accounts.schemas import Person
from endoloop.core.accounts.service import find_user
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.audit.actions import ACTIONS, Kind
from endoloop.core.audit.views import view_log
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, NotSignedInError, ThrottledError
from endoloop.kit.web import Db, Schema, installation_of


async def _acting(request: Request, user: SignedIn, api_token: ApiToken) -> audit.Actor:
    actor = actor_of(request, user)
    return replace(actor, name=f"{user.name} (API token)") if api_token else actor


Acting = Annotated[audit.Actor, Depends(_acting)]


@dataclass(frozen=True)
class Recorder:
    action: str
    kind: Kind

    # It needs no database, and so no thread: the commit that follows does the writing.
    async def __call__(self, request: Request, actor: Acting, db: Db) -> AsyncIterator[None]:
        db.info["actor_id"] = actor.id  # Who gets no notice of this.
        yield
        entries = audit.take_entries(db, self.action, actor)
        installation = installation_of(request)
        if self.kind == "view":
            db.after_commit.append(partial(view_log(installation).add, entries))
        elif self.kind == "export":
            # A GET cannot write. Nothing leaves unless this succeeds.
            db.after_commit.append(partial(audit.store, installation, entries))
        else:
            db.add_all(entries)


def recorded(action: str) -> params.Depends:
    """A route's dependency, which records the request if it succeeds.

    The parameters that check access note its project and video.
    """
    return params.Depends(Recorder(action, ACTIONS[action].kind), scope="function")


@contextmanager
def recording_failed_sign_in(db: Transaction, request: Request, username: str) -> Iterator[None]:
    """An unknown username is not kept, because people type their password there."""
    try:
        yield
    except (NotSignedInError, ConflictError, ThrottledError) as refusal:
        db.rollback()
        detail = "it is deactivated" if isinstance(refusal, ConflictError) else ""
        audit.note(db, account=find_user(db, username), detail=detail)
        someone = actor_of(request, None)
        if isinstance(refusal, ThrottledError):
            # Coalesced, since nothing else limits how many of these a stranger can cause.
            entries = audit.take_entries(db, "throttle_sign_in", someone)
            view_log(installation_of(request)).add(entries)
        else:
            audit.record(db, "fail_sign_in", someone)
            db.commit()
        raise


def describe_changes(before: Schema, after: Schema) -> str:
    """The fields that differ. Their values may name a patient, so only people are given."""
    changes = []
    for field, new in after:
        if field == "revision" or new == (old := getattr(before, field)):
            continue
        was, now = _people_in(old), _people_in(new)
        moves = [f"{now[each]} added" for each in now if each not in was]
        moves += [f"{was[each]} removed" for each in was if each not in now]
        changes.append(field.replace("_", " ") + (f" ({', '.join(moves)})" if moves else ""))
    return ", ".join(changes)


def _people_in(value: object) -> dict[int, str]:
    values = value if isinstance(value, list) else [value]
    return {each.id: each.name for each in values if isinstance(each, Person)}


def actor_of(request: Request, user: UserRow | None) -> audit.Actor:
    address = request.client.host if request.client else None
    if user is None:
        return audit.Actor("Someone", address=address)
    return audit.Actor(user.name, user.id, address)
