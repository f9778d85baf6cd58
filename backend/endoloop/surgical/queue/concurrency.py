"""Keeps answers quick on a busy server, by making the work that follows them wait its turn."""

from collections import deque
from collections.abc import AsyncIterator
from math import inf
from time import monotonic
from typing import Annotated

from anyio import Semaphore
from anyio.lowlevel import RunVar
from fastapi import Depends

# Threads share one interpreter, so more would only slow each other and every answer. With two, one
# can compute while the other waits for the database.
_AT_ONCE = 2
_turns = RunVar[Semaphore | None]("turns", None)


async def _take_turn() -> AsyncIterator[None]:
    if (turns := _turns.get()) is None:
        _turns.set(turns := Semaphore(_AT_ONCE))
    async with turns:
        yield


IN_TURN = Depends(_take_turn, scope="function")
"""A route's dependency. Those come before its parameters, so no transaction is open meanwhile."""

_BUSY_LEASES, _BUSY_WITHIN_S = 4, 2
_leased_at = deque([-inf] * _BUSY_LEASES, maxlen=_BUSY_LEASES)


def are_leases_frequent() -> bool:
    """Counts this lease. When many are answering, or one very fast, theirs must be quick."""
    is_frequent = monotonic() - _leased_at[0] < _BUSY_WITHIN_S
    _leased_at.append(monotonic())
    return is_frequent


IsBusy = Annotated[bool, Depends(are_leases_frequent)]
