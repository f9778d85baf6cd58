"""Keeps answers quick on a busy server, by making the work that follows them wait its turn."""

from collections.abc import AsyncIterator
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


async def _are_others_waiting() -> bool:
    turns = _turns.get()
    return turns is not None and turns.statistics().tasks_waiting > 0


IsBusy = Annotated[bool, Depends(_are_others_waiting)]
"""For a route that has its turn, and can do less."""

IN_TURN = Depends(_take_turn, scope="function")
"""A route's dependency. Those come before its parameters, so no transaction is open meanwhile."""
