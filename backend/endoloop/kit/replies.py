"""A reply that takes long, from a request that should not keep its turn at the database."""

from collections.abc import Callable

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send


class Deferred(Response):
    """`work` runs once the route's transaction has ended. It may refuse as a route does."""

    def __init__(self, work: Callable[[], Response]) -> None:
        super().__init__()
        self._work = work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = await run_in_threadpool(self._work)
        await reply(scope, receive, send)
