"""Sending footage with tus. An upload goes on where it stopped, in this run or in a later one."""

from base64 import b64encode
from contextlib import ExitStack, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from endoloop.cli.connection.client import Client, patiently
from endoloop.cli.output import progress_bar
from endoloop.core.videos.local_files import copy_footage, files_of
from endoloop.core.videos.uploads import PIECE_TYPE
from endoloop.kit.errors import ConflictError, InputError, NotFoundError
from endoloop.kit.folders import cache_folder

# As in the browser: small enough for a reverse proxy's usual limit on a request's size.
_PIECE_BYTES = 32 * 2**20
_TUS = {"Tus-Resumable": "1.0.0"}


class Upload:
    """Of a file, or of a folder of frames as a zip."""

    def __init__(self, client: Client, path: Path) -> None:
        self._client, self._path = client, path
        # A file that has changed since is another upload.
        states = [
            (each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in files_of(path)
        ]
        key = sha256(ascii([client.url, path.resolve(), states]).encode()).hexdigest()
        self._note = cache_folder() / "uploads" / key

    def send(self) -> str:
        """Returns its id, once the server has all of it."""
        with ExitStack() as stack:
            source = self._path
            if source.is_dir():
                source = Path(stack.enter_context(TemporaryDirectory())) / "frames.zip"
                copy_footage(self._path, source)
            file, size = stack.enter_context(source.open("rb")), source.stat().st_size
            report = stack.enter_context(progress_bar(f"Sending {self._path.name}"))
            upload_id = self._earlier() or self._begin(size)
            while (sent := patiently(partial(self._send_piece, upload_id, file, size))) < size:
                report(sent / size)
        return upload_id

    def forget(self) -> None:
        with suppress(OSError):
            self._note.unlink()

    def _earlier(self) -> str | None:
        with suppress(OSError, NotFoundError):
            if upload_id := self._note.read_text():
                patiently(partial(self._received, upload_id))
                return upload_id
        return None

    def _begin(self, size: int) -> str:
        name = b64encode(self._path.name.encode(errors="replace")).decode()
        headers = _TUS | {"Upload-Length": str(size), "Upload-Metadata": f"filename {name}"}
        begun = patiently(partial(self._client.send, "POST", "/uploads", headers=headers))
        upload_id = begun.headers["Location"].rpartition("/")[2]
        with suppress(OSError):  # Without a home folder, only this run can resume it.
            self._note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._note.write_text(upload_id)
        return upload_id

    def _received(self, upload_id: str) -> int:
        reply = self._client.send("HEAD", f"/uploads/{upload_id}", headers=_TUS)
        return int(reply.headers["Upload-Offset"])

    def _send_piece(self, upload_id: str, file: BinaryIO, size: int) -> int:
        """Returns how many bytes the server is known to have."""
        if (offset := file.seek(self._received(upload_id))) == size:
            return size
        if not (piece := file.read(_PIECE_BYTES)):
            raise InputError(f"{self._path}: it changed while it was being sent.")
        headers = _TUS | {"Upload-Offset": str(offset), "Content-Type": PIECE_TYPE}
        try:
            self._client.send("PATCH", f"/uploads/{upload_id}", headers=headers, content=piece)
        except ConflictError:  # The rest of an interrupted piece has arrived meanwhile.
            return offset
        return offset + len(piece)
