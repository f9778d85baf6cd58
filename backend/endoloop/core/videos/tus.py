"""Resumable uploads: the core of tus 1.0 (https://tus.io), with creation and termination."""

import os
from base64 import b64decode
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from endoloop.core.accounts.access import ApiToken, SessionToken, require_caller
from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos import uploads
from endoloop.kit.errors import InputError
from endoloop.kit.web import installation_of
from endoloop.media.limits import MAX_BYTES

_TUS = {"Tus-Resumable": "1.0.0", "Cache-Control": "no-store"}
_OFFSET = {"Upload-Offset": "The bytes received so far."}
_BYTES = {"schema": {"type": "string", "format": "binary"}}


def _sender(request: Request, _session: SessionToken, _api_token: ApiToken) -> UserRow:
    """The tokens are named for the API's description."""
    user = require_caller(request)
    with installation_of(request).transaction(read_only=True) as db:
        uploads.require_use_for_uploads(db, user)
    return user


Sender = Annotated[UserRow, Depends(_sender)]


def _own_upload(
    request: Request, user: Sender, upload_id: Annotated[str, Path(pattern=r"^[0-9a-f]{32}$")]
) -> uploads.Upload:
    return uploads.get_upload(installation_of(request).storage, user, upload_id)


OwnUpload = Annotated[uploads.Upload, Depends(_own_upload)]

router = APIRouter(
    prefix="/uploads",
    tags=["uploads"],
    dependencies=[Depends(_sender)],
    default_response_class=Response,
)


def _reply(status: int, headers: dict[str, str]) -> dict[str, Any]:
    """A route's options that describe its reply, which says everything in headers."""
    described = {
        name: {"description": meaning, "schema": {"type": "string"}}
        for name, meaning in headers.items()
    }
    return {"status_code": status, "responses": {status: {"headers": described}}}


@router.options("", **_reply(204, {"Tus-Max-Size": "The largest file, in bytes."}))
def describe_uploads(request: Request) -> Response:
    """Uploads follow tus 1.0, so any of its clients can send them."""
    offer = {"Tus-Version": "1.0.0", "Tus-Extension": "creation,termination"}
    largest = uploads.largest_upload(installation_of(request).settings)
    return Response(None, 204, _TUS | offer | {"Tus-Max-Size": str(largest)})


@router.post("", **_reply(201, {"Location": "The upload's path, which ends in its id."}))
@router.post("/", include_in_schema=False)
def begin_upload(
    request: Request,
    user: Sender,
    upload_length: Annotated[int, Header(ge=0, lt=2**63, description="The file's bytes.")],
    upload_metadata: Annotated[
        str, Header(description="`filename`, a space, and it in Base64.")
    ] = "",
) -> Response:
    """Announce a file. Once it is whole, `POST /projects/{project_id}/videos` takes its id."""
    filename = _filename(upload_metadata)
    upload_id = uploads.begin_upload(installation_of(request), user, upload_length, filename)
    # Without a host, which behind a proxy is not the one that the browser knows.
    location = request.url_for("get_upload", upload_id=upload_id).path
    return Response(None, 201, _TUS | {"Location": location})


@router.head("/{upload_id}", **_reply(200, _OFFSET | {"Upload-Length": "As announced."}))
def get_upload(upload: OwnUpload) -> Response:
    """Where to go on after an interruption. One that rests for five days is deleted."""
    progress = {"Upload-Offset": str(upload.received), "Upload-Length": str(upload.size)}
    return Response(None, 200, _TUS | progress)


@router.patch(
    "/{upload_id}",
    **_reply(204, _OFFSET),
    openapi_extra={"requestBody": {"required": True, "content": {uploads.PIECE_TYPE: _BYTES}}},
)
async def continue_upload(
    request: Request,
    upload: OwnUpload,
    upload_offset: Annotated[int, Header(ge=0, le=MAX_BYTES)],
    content_type: Annotated[Literal["application/offset+octet-stream"], Header()],
) -> Response:
    """Send the next piece. It is refused unless its offset is the number of bytes received."""
    # Again, since uploads that run side by side were each promised the same free space.
    storage = installation_of(request).storage
    storage.require_space(upload.size - upload.received)
    with storage.explaining_full_disk(), upload.path.open("r+b") as file:
        file.seek(upload_offset)
        with suppress(ClientDisconnect):
            async for data in request.stream():
                await run_in_threadpool(upload.write, file, data)
        await run_in_threadpool(os.fsync, file.fileno())
        return Response(None, 204, _TUS | {"Upload-Offset": str(file.tell())})


@router.delete("/{upload_id}", status_code=204)
def delete_upload(upload: OwnUpload) -> Response:
    uploads.forget_upload(upload.path)
    return Response(None, 204, _TUS)


def _filename(metadata: str) -> str | None:
    values = dict(pair.strip().partition(" ")[::2] for pair in metadata.split(","))
    try:
        filename = b64decode(values.get("filename", ""), validate=True).decode()
    except ValueError as error:
        raise InputError("Upload-Metadata: the filename is not UTF-8 in Base64.") from error
    return "".join(filter(str.isprintable, filename))[:255] or None
