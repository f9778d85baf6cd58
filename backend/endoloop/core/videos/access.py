from typing import Annotated

from fastapi import Depends

from endoloop.core.accounts.access import SignedIn, require_role
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import get_visible
from endoloop.core.videos.files import require_released
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.web import Db, Id


def _listed_video(video_id: Id, user: SignedIn, db: Db) -> VideoRow:
    audit.note(db, video_ids=[video_id])
    return get_visible(db, VideoRow, video_id, user)


ListedVideo = Annotated[VideoRow, Depends(_listed_video)]
"""Even one that waits to be released."""


async def _visible_video(video: ListedVideo) -> VideoRow:
    require_released(video)
    return video


VisibleVideo = Annotated[VideoRow, Depends(_visible_video)]


async def _maskable_video(video: ListedVideo, user: SignedIn) -> VideoRow:
    if not (video.awaits_release and video.is_releasable_by(user)):
        require_role(user, "admin")
    return video


MaskableVideo = Annotated[VideoRow, Depends(_maskable_video)]
"""By an admin, and until it is released by whoever added it."""
