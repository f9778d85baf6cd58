"""Reading a video's index and pictures."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.errors import ConflictError
from endoloop.kit.storage import Storage
from endoloop.media.index import FrameIndex
from endoloop.media.ingest import INDEX
from endoloop.media.packs import Pack
from endoloop.methods.segments import frames_in


def require_decoded(video: VideoRow) -> None:
    if video.frames is None:
        raise ConflictError(f"“{video.name}” has not been decoded yet.")


def require_released(video: VideoRow) -> None:
    if video.is_held_for_release:
        raise ConflictError(f"“{video.name}” is waiting to be released.")


def pictures_key(video: VideoRow, name: str, viewer: UserRow | None = None) -> str:
    """The one way to a file of pictures. One that is held is only for a `viewer` to release."""
    require_decoded(video)
    if not (viewer and video.is_releasable_by(viewer)):
        require_released(video)
    if video.is_being_masked:
        raise ConflictError(f"“{video.name}” cannot be shown until its new mask has been applied.")
    return keys.media(video.id, name)


def pictures_path(
    storage: Storage, video: VideoRow, name: str, viewer: UserRow | None = None
) -> Path:
    return storage.path(pictures_key(video, name, viewer))


def open_pack(storage: Storage, video: VideoRow, name: str, viewer: UserRow | None = None) -> Pack:
    """For a few of its pictures."""
    return Pack(storage.open(pictures_key(video, name, viewer)))


def frame_index(storage: Storage, video: VideoRow) -> FrameIndex:
    require_decoded(video)
    return _load_index(storage, video.id)


@lru_cache(maxsize=64)
def _load_index(storage: Storage, video_id: int) -> FrameIndex:
    """An index never changes once written, and most requests need one."""
    return FrameIndex.load(storage.path(keys.media(video_id, INDEX)))


def blanked_samples(storage: Storage, video: VideoRow) -> NDArray[np.bool_]:
    samples = frame_index(storage, video).samples
    return frames_in(samples.searchsorted(video.blanks).tolist(), len(samples))
