"""Label files on the server's disks and on standard output."""

import sys
from pathlib import Path

from endoloop.formats.archives import is_zip
from endoloop.formats.limits import MAX_FILE_BYTES
from endoloop.formats.writer import FormatName
from endoloop.kit.errors import InputError


def read_label_bytes(path: Path) -> bytes:
    """Only enough to refuse a file that is too large, such as a video given by mistake."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def write_label_bytes(data: bytes, to: FormatName, out: Path | None = None) -> None:
    """Without `out`, to standard output."""
    if out:
        try:
            out.write_bytes(data)
        except OSError as error:
            raise InputError(f"{out}: cannot be written: {error.strerror}.") from error
    elif is_zip(data) and sys.stdout.isatty():
        suffix = "xlsx" if to.endswith("xlsx") else "zip"
        raise InputError(f"The result is not text. Send it to a file: > labels.{suffix}")
    else:
        sys.stdout.buffer.write(data)
