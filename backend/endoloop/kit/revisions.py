"""Refusing a change made on an out-of-date view. Pages name their revision; scripts may."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.kit.db import Row, Transaction
from endoloop.kit.errors import StaleError
from endoloop.kit.web import Position


class RevisedRow(Row):
    """Something that two people can edit."""

    __abstract__ = True

    revision: Mapped[int] = mapped_column(default=0, server_default="0")


@dataclass(frozen=True)
class Seen:
    revision: int | None = None
    """None takes whatever is there."""

    def require(self, current: int, what: str, by: str = "Someone") -> None:
        """The caller holds the lock of whatever `current` counts."""
        if self.revision not in {None, current}:
            raise StaleError(what, current, by)

    @contextmanager
    def changing(
        self, db: Transaction, row: RevisedRow, what: str, state: Callable[[], object]
    ) -> Iterator[None]:
        """Locks the row, and gives it a new revision if the block changes its `state`.

        A block that changes nothing is never refused, so a request whose reply was lost can be
        sent again.
        """
        db.lock(row)
        before = state()
        yield
        db.flush()
        if state() != before:
            self.require(row.revision, what)
            row.revision += 1


async def _seen(
    revision: Annotated[
        Position | None, Query(description="The one last seen. Refused with 409 if it is old.")
    ] = None,
) -> Seen:
    return Seen(revision)


SeenRevision = Annotated[Seen, Depends(_seen)]
