"""Storing a new video's files, which is too slow to be done under a lock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import EndoloopError, NotFoundError
from endoloop.kit.storage import Storage
from endoloop.media.sources.joining import Part


@dataclass(frozen=True)
class Arrival:
    video_id: int
    files: dict[str, Path]
    storage: Storage

    def store(self) -> None:
        """Quick, and for when the video has its row."""
        for path in self.files.values():
            path.stat()  # After a double click, the first request has taken it.
        try:
            for key, path in self.files.items():
                self.storage.put(key, path)
        except EndoloopError:
            with suppress(EndoloopError):  # No erasure would find parts without a video.
                self.storage.delete(keys.video(self.video_id))
            raise


@contextmanager
def arriving(db: Transaction, parts: Sequence[Part]) -> Iterator[Arrival]:
    """Commits, and sends the files ahead under an id that the video will get."""
    [video_id] = db.reserve_ids(VideoRow, 1)
    db.commit()
    files = {keys.source(video_id, place): part.path for place, part in enumerate(parts)}
    try:
        with db.storage.sending_ahead(files):
            yield Arrival(video_id, files, db.storage)
    except FileNotFoundError:
        raise NotFoundError("There is no such upload.") from None
