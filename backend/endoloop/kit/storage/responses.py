"""Sending a stored file, or the range of it that a player asks for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from mimetypes import guess_type

from fastapi import Request, Response
from fastapi.responses import FileResponse, StreamingResponse

from endoloop.kit.storage import Storage, StoredFile

_ONE_RANGE = re.compile(r"bytes=(?!-$)(\d{0,18})-(\d{0,18})")
# A player asks for all the rest, and hangs up when it has enough.
_BLOCK_BYTES = 2**19


def stored_response(
    request: Request,
    storage: Storage,
    key: str,
    headers: Mapping[str, str] | None = None,
    filename: str | None = None,
) -> Response:
    """`filename` is one of Endoloop's own, which needs no quoting."""
    if not storage.is_remote:
        return FileResponse(storage.path(key), headers=headers, filename=filename)
    file = storage.open(key)
    size, tag = file.version.size, file.version.tag
    sent = {**(headers or {}), "Accept-Ranges": "bytes", "ETag": tag}
    if filename:
        sent["Content-Disposition"] = f'attachment; filename="{filename}"'
    is_same_file = request.headers.get("If-Range", tag) == tag
    asked = _range_in(request.headers.get("Range", ""), size) if is_same_file else None
    start, end = asked or (0, size)
    if asked and start >= end:
        return Response(None, 416, {"Content-Range": f"bytes */{size}"})
    if asked:
        sent["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    sent["Content-Length"] = str(end - start)
    media_type = guess_type(key)[0] or "application/octet-stream"
    return StreamingResponse(_blocks(file, start, end), 206 if asked else 200, sent, media_type)


def _range_in(header: str, size: int) -> tuple[int, int] | None:
    """Any but a single range is answered with the whole file, as HTTP allows."""
    if not (found := _ONE_RANGE.fullmatch(header)):
        return None
    first, last = found.groups()
    if not first:
        return max(size - int(last), 0), size
    return int(first), min(int(last) + 1, size) if last else size


def _blocks(file: StoredFile, start: int, end: int) -> Iterator[bytes]:
    with file, suppress(FileNotFoundError):  # A mask or an erasure cuts the player off.
        yield from file.blocks(start, end, _BLOCK_BYTES)
