from fastapi import APIRouter

from endoloop.core.accounts.recording import recorded
from endoloop.core.masking import service
from endoloop.core.masking.schemas import NewMask, VideoMask
from endoloop.core.videos.access import MaskableVideo
from endoloop.kit.revisions import Seen, SeenRevision
from endoloop.kit.web import Db

router = APIRouter(tags=["masking"])


@router.get("/videos/{video_id}/mask", dependencies=[recorded("view_details")])
def get_mask(video: MaskableVideo, db: Db) -> VideoMask:
    return service.describe(db, video)


@router.put("/videos/{video_id}/mask", dependencies=[recorded("mask_video")])
def save_mask(video: MaskableVideo, mask: NewMask, seen: SeenRevision, db: Db) -> VideoMask:
    """Replace the mask. No picture is served until the video's job has made them all again.

    For a video that is held for release, this is the mask that releasing will apply.
    """
    service.save(db, video, mask, seen if mask.revision is None else Seen(mask.revision))
    return service.describe(db, video)
