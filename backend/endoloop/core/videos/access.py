from typing import Annotated

from fastapi import Depends

from endoloop.core.accounts.access import SignedIn
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import get_visible
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.web import Db, Id


def _visible_video(video_id: Id, user: SignedIn, db: Db) -> VideoRow:
    audit.note(db, video_ids=[video_id])
    return get_visible(db, VideoRow, video_id, user)


VisibleVideo = Annotated[VideoRow, Depends(_visible_video)]
