"""Counting and logging requests by their route's template. A path may hold a one-time link."""

import logging
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from endoloop.admin.monitoring.metrics import REQUEST_SECONDS, REQUESTS

_NO_ROUTE = "other"
_POLLED = {
    "/notices",
    "/mail",
    "/health",
    "/metrics",
    "/status",
    "/workers/online",
    "/projects/{project_id}/news",
}
_PICTURES = (b"image/", b"video/")

logger = logging.getLogger(__name__)


class RequestMonitor:
    """Works only once the response has left."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, state = perf_counter(), scope.setdefault("state", {})
        response: Message = {"status": 500}

        async def send_noting_status(message: Message) -> None:
            if message["type"] == "http.response.start":
                response.update(message)
            await send(message)

        try:
            await self._app(scope, receive, send_noting_status)
        finally:
            method, route, status = scope["method"], self._route(scope), response["status"]
            seconds = perf_counter() - started
            REQUESTS.labels(method, route, status).inc()
            REQUEST_SECONDS.labels(method, route).observe(seconds)
            fields = {"method": method, "route": route, "status": status}
            fields |= {"duration_ms": round(seconds * 1000, 1), "user_id": state.get("user_id")}
            logger.log(_level(route, response), "Request", extra=fields)

    def _route(self, scope: Scope) -> str:
        route = scope.get("route")
        if route is None or not getattr(route, "include_in_schema", False):
            return _NO_ROUTE
        return str(route.path_format).removeprefix(self._prefix)


def _level(route: str, response: Message) -> int:
    """A reader fetches dozens of stills a second."""
    if response["status"] >= 500:
        return logging.ERROR
    content_type = dict(response.get("headers", ())).get(b"content-type", b"")
    is_routine = route == _NO_ROUTE or route in _POLLED or content_type.startswith(_PICTURES)
    return logging.DEBUG if is_routine and response["status"] < 400 else logging.INFO
