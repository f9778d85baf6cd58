"""The route parameter of every change to a review."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends

from endoloop.capsule.access import VisibleStudy
from endoloop.capsule.reader.reviews import holding
from endoloop.capsule.reader.tables import ReviewRow
from endoloop.core.accounts.access import Physician, require_author
from endoloop.kit.web import Db


def _held_review(
    _author: Annotated[None, Depends(require_author)],
    study: VisibleStudy,
    physician: Physician,
    db: Db,
) -> Iterator[ReviewRow]:
    with holding(db, study, by=physician) as review:
        yield review


HeldReview = Annotated[ReviewRow, Depends(_held_review, scope="function")]
"""Refuses anyone but the holder, who is then its `reviewer`."""
