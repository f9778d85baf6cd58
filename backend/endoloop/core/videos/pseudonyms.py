"""What a video and its patient are called when nobody says: V-48213 and P-70391."""

import re
from itertools import count
from secrets import randbelow
from typing import Literal

from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from endoloop.core.videos.tables import GivenNumberRow, VideoRow
from endoloop.kit.db import Transaction

_DIGITS = 5
_DRAWS_BEFORE_A_LONGER_ONE = 10


def new_pseudonym(db: Transaction, letter: Literal["V", "P"]) -> str:
    """At random: a count would tell who was treated first, and a slip would name a neighbour."""
    draws = count()
    while True:
        lowest = 10 ** (_DIGITS - 1 + next(draws) // _DRAWS_BEFORE_A_LONGER_ONE)
        number = lowest + randbelow(9 * lowest)
        if _claim(db, number) and not _was_typed(db, pseudonym := f"{letter}-{number}"):
            return pseudonym


def is_pseudonym(name: str) -> bool:
    return bool(re.fullmatch(rf"V-[0-9]{{{_DIGITS},}}", name))


def _claim(db: Transaction, number: int) -> bool:
    try:
        with db.begin_nested():
            db.add(GivenNumberRow(number=number))
    except IntegrityError:
        return False
    return True


def _was_typed(db: Transaction, text: str) -> bool:
    is_taken = (func.upper(VideoRow.name) == text) | (func.upper(VideoRow.patient_code) == text)
    return db.scalar(select(VideoRow.id).where(is_taken).limit(1)) is not None
