"""Replies that take long, from requests that should not keep their turn at the database."""

from collections.abc import Callable
from contextlib import suppress

from anyio import Lock, sleep
from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from endoloop.kit.errors import NotYetError

_ASK_AGAIN_S = 0.2


class Deferred(Response):
    """`work` runs once the route's transaction has ended. It may refuse as a route does."""

    def __init__(self, work: Callable[[], Response]) -> None:
        super().__init__()
        self._work = work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = await run_in_threadpool(self._work)
        await reply(scope, receive, send)


class WaitingLine:
    """Of the requests that raised `NotYetError`, only the first keeps asking."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._front = app, Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(NotYetError):
            return await self._app(scope, receive, send)
        async with self._front:
            while True:
                with suppress(NotYetError):
                    return await self._app(scope, receive, send)
                await sleep(_ASK_AGAIN_S)
