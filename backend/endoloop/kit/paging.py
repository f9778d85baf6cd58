"""A list a page at a time. Pages name a `limit`; a script that names none gets the whole list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, Query, Response
from sqlalchemy import Select, func, select

from endoloop.kit.db import Transaction
from endoloop.kit.web import Position

LONGEST_PAGE = 200
TOTAL_HEADER = "X-Total-Count"

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page:
    limit: int | None = None
    offset: int = 0
    response: Response = field(default_factory=Response)

    def rows(self, db: Transaction, ordered: Select[Item]) -> Sequence[Item]:
        """The order must leave no ties, or a row could be on two pages, and another on none."""
        counting = select(func.count()).select_from(ordered.order_by(None).subquery())
        self.tell_total(db.scalars(counting).one())
        return db.scalars(ordered.limit(self.limit).offset(self.offset)).all()

    def slice(self, items: Sequence[Item]) -> list[Item]:
        self.tell_total(len(items))
        return list(items[self.offset :][: self.limit])

    def tell_total(self, total: int) -> None:
        self.response.headers[TOTAL_HEADER] = str(total)


async def _page(
    response: Response,
    limit: Annotated[
        int | None,
        Query(ge=1, le=LONGEST_PAGE, description=f"`{TOTAL_HEADER}` counts the whole list."),
    ] = None,
    offset: Annotated[Position, Query(description="How many to skip.")] = 0,
) -> Page:
    return Page(limit, offset, response)


Paged = Annotated[Page, Depends(_page)]
