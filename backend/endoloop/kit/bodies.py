"""How much a request may send. FastAPI itself reads a whole body before it asks who sent it."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from endoloop.kit.errors import EndoloopError

PRINTABLE_ASCII = r"^[ -~]+$"

_JSON_LIMITS = {20_000: "20 kB", 200_000: "200 kB", 2_000_000: "2 MB", 20_000_000: "20 MB"}
_FILES_LIMIT = 200_000_000
_LIMITS = _JSON_LIMITS | {_FILES_LIMIT: "200 MB"}
_STRANGERS_LIMIT = min(_LIMITS)
# A wrong value costs a kilobyte to describe, however few bytes it took to send.
_MAX_JSON_VALUES = 250_000
_ESCAPED_CHARACTER_BYTES = len(r"\ud83d\ude00")
_SPACING_BYTES = 60


class BodyLimits:
    """Checks each body as its route begins to read it."""

    def __init__(self, app: ASGIApp, require_caller: Callable[[Request], object]) -> None:
        self._app = app
        self._require_caller = require_caller

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] not in {"GET", "HEAD"}:
            receive = _Body(Request(scope), receive, self._require_caller)
        await self._app(scope, receive, send)


class _Body:
    """It refuses with `HTTPException`, since FastAPI replaces any other with a parsing error."""

    def __init__(
        self, request: Request, receive: Receive, require_caller: Callable[[Request], object]
    ) -> None:
        self._request, self._receive, self._require_caller = request, receive, require_caller
        self._declared = int(request.headers.get("content-length", 0))
        self._received = self._commas = self._brackets = 0
        self._is_caller_known = False

    async def __call__(self) -> Message:
        limit = _limit_of(self._request.scope.get("route"))
        await self._admit(self._declared, limit)
        message = await self._receive()
        piece = message.get("body", b"")
        self._received += len(piece)
        await self._admit(self._received, limit)
        if limit in _JSON_LIMITS:
            self._commas += piece.count(b",")
            self._brackets += piece.count(b"[") + piece.count(b"{")
            if max(self._commas, self._brackets) > _MAX_JSON_VALUES:
                raise HTTPException(413, f"A request may hold {_MAX_JSON_VALUES:,} values at most.")
        return message

    async def _admit(self, size: int, limit: int) -> None:
        if min(size, limit) > _STRANGERS_LIMIT and not self._is_caller_known:
            try:
                await run_in_threadpool(self._require_caller, self._request)
            except EndoloopError as refusal:
                raise HTTPException(refusal.status, str(refusal)) from refusal
            self._is_caller_known = True
        if size > limit:
            raise HTTPException(413, f"This request may send {_LIMITS[limit]} at most.")


def _limit_of(route: object) -> int:
    """A route without a schema reads its own body, as a stream."""
    if not isinstance(route, APIRoute) or route.body_field is None:
        return _FILES_LIMIT
    body: Any = route.body_field.field_info
    is_json = body.media_type == "application/json"
    return _json_limit(body.annotation) if is_json else _FILES_LIMIT


@cache
def _json_limit(body_type: Any) -> int:
    schema = TypeAdapter(body_type).json_schema()
    needed = _largest(schema, schema.get("$defs", {}))
    return next((limit for limit in _JSON_LIMITS if limit >= needed), max(_JSON_LIMITS))


def _largest(schema: dict[str, Any], definitions: dict[str, Any]) -> float:
    """The bytes of the largest value that a JSON schema allows. Infinite if it sets no bound."""

    def sizes(parts: Any) -> list[float]:
        return [_SPACING_BYTES + _largest(part, definitions) for part in parts]

    match schema:
        case {"$ref": name}:
            return _largest(definitions[name.rpartition("/")[2]], definitions)
        case {"anyOf": choices} | {"oneOf": choices}:
            return max(sizes(choices))
        case {"properties": fields}:
            return sum(sizes(fields.values()))
        case {"items": item, "maxItems": count}:
            return float(count * max(sizes([item])))
        case {"maxLength": length, "pattern": pattern} if pattern == PRINTABLE_ASCII:
            return float(length * len(r"\/"))
        case {"maxLength": length}:
            return float(length * _ESCAPED_CHARACTER_BYTES)
        case {"enum": _} | {"const": _} | {"format": _}:
            return 0
        case {"type": "integer" | "number" | "boolean" | "null"}:
            return 0
    return math.inf
