"""A video's bytes that never reached its folder: first tries at uploading or adding it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from endoloop.core.videos.tables import VideoRow
from endoloop.core.videos.uploads import list_uploads
from endoloop.kit import keys
from endoloop.kit.storage import Storage, StoredFile

_COMPARED_BYTES = 2**20


def find_stray_copies(storage: Storage, video: VideoRow) -> Iterator[str]:
    """Their keys. They go by content, since recorders give every patient's file the same name."""
    for path in _find(storage, video):
        yield path.relative_to(storage.root).as_posix()


def _find(storage: Storage, video: VideoRow) -> Iterator[Path]:
    for place, name in enumerate(video.source_names):
        with suppress(FileNotFoundError), storage.open(keys.source(video.id, place)) as source:
            yield from _copies_of(source, storage.local, place, name)


def _copies_of(source: StoredFile, local: Storage, place: int, name: str) -> Iterator[Path]:
    for upload in list_uploads(local):
        if upload.size != source.version.size:
            continue
        if start := _start_of(upload.path):
            is_copy = source.read_at(0, len(start)) == start
        else:
            is_copy = upload.filename == name
        if is_copy:
            yield from (upload.path, upload.path.with_suffix(".info"))
    # What a killed `endoloop add` leaves.
    for path in local.path(keys.SCRATCH).glob(f"*/{place}"):
        if (start := _start_of(path)) and source.read_at(0, len(start)) == start:
            yield path.parent


def _start_of(path: Path) -> bytes:
    with suppress(FileNotFoundError, IsADirectoryError), path.open("rb") as file:
        return file.read(_COMPARED_BYTES)
    return b""
