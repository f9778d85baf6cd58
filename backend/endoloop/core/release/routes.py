from fastapi import APIRouter

from endoloop.core.accounts.access import SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import VisibleProject
from endoloop.core.release import service, sheets
from endoloop.core.release.schemas import ContactSheet, Release
from endoloop.core.videos.access import MaskableVideo
from endoloop.core.videos.schemas import Video
from endoloop.core.videos.service import describe
from endoloop.kit.paging import Paged
from endoloop.kit.web import Db

router = APIRouter(tags=["release"])


@router.get("/projects/{project_id}/held-videos", dependencies=[recorded("view_videos")])
def list_held_videos(project: VisibleProject, user: SignedIn, page: Paged, db: Db) -> list[Video]:
    """Those that wait for a release which the caller can give."""
    return [
        describe(video, to_admin=user.role == "admin")
        for video in page.rows(db, service.waiting_for(user, project))
    ]


@router.get("/videos/{video_id}/contact-sheet", dependencies=[recorded("view_footage")])
def get_contact_sheet(video: MaskableVideo, db: Db) -> ContactSheet:
    return sheets.contact_sheet(db, video)


@router.post("/projects/{project_id}/releases", dependencies=[recorded("release_video")])
def release_videos(
    project: VisibleProject, release: Release, user: SignedIn, db: Db
) -> list[Video]:
    """Show them to the project's members, once their masks have been applied."""
    videos = service.release(db, project, release, by=user)
    audit.note(db, video_ids=[video.id for video in videos])
    return [describe(video, to_admin=user.role == "admin") for video in videos]
