from fastapi import APIRouter, Request

from endoloop.admin.erasure import service
from endoloop.admin.erasure.files import try_to_finish_erasures
from endoloop.admin.erasure.schemas import Erasure
from endoloop.core.accounts.access import Admin
from endoloop.core.accounts.recording import recorded
from endoloop.core.videos.access import ListedVideo
from endoloop.kit.web import Db, installation_of

router = APIRouter(tags=["erasure"])


@router.get("/videos/{video_id}/erasure", dependencies=[recorded("view_details")])
def preview_erasure(video: ListedVideo, _admin: Admin, db: Db) -> Erasure:
    """What deleting the video would answer. Nothing changes."""
    return service.describe(db, video)


@router.delete("/videos/{video_id}", dependencies=[recorded("erase_video")])
def delete_video(
    video: ListedVideo, _admin: Admin, request: Request, db: Db, delete_models: bool = False
) -> Erasure:
    """Erase the video with its files, features, labels and reports.

    With `delete_models`, also the models that learned from it, and what they predicted.
    """
    db.after_commit.append(lambda: try_to_finish_erasures(installation_of(request)))
    return service.erase(db, video, delete_models=delete_models)
