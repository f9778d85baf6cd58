from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse

from endoloop.core.accounts.access import Admin, SignedIn, require_role
from endoloop.core.accounts.recording import recorded
from endoloop.core.kinds import kind_of
from endoloop.core.projects.access import VisibleProject
from endoloop.core.videos import files, listing, local_files, service, uploads
from endoloop.core.videos.access import ListedVideo
from endoloop.core.videos.listing import AskedVideos
from endoloop.core.videos.schemas import (
    ChangedVideo,
    FootageOutline,
    FrameTimes,
    NewVideo,
    SplitMove,
    Video,
    VideoChanges,
    VideoCounts,
    VideoSearch,
)
from endoloop.kit.errors import NotFoundError
from endoloop.kit.paging import Paged
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.storage.responses import stored_response
from endoloop.kit.web import Db, Position, only_reads, takes_long
from endoloop.media.ingest import PLAYABLE, STILLS, THUMBNAILS
from endoloop.media.sources.joining import Part

router = APIRouter(tags=["videos"])


def _caching(video: ListedVideo, mask: Position | None = None) -> dict[str, str]:
    """The browser may keep what it preloads, but only for one session and under one mask."""
    if mask != video.mask_revision:
        return {"Cache-Control": "no-store"}
    return {"Cache-Control": "private, max-age=3600", "Vary": "Cookie"}


Caching = Annotated[dict[str, str], Depends(_caching)]


class JpegResponse(Response):
    media_type = "image/jpeg"


@router.get("/projects/{project_id}/videos", dependencies=[recorded("view_videos")])
def list_videos(
    project: VisibleProject, asked: AskedVideos, page: Paged, user: SignedIn, db: Db
) -> list[Video]:
    return [
        service.describe(video, to_admin=user.role == "admin")
        for video in page.rows(db, listing.select_videos(project, asked))
    ]


@router.post("/projects/{project_id}/video-search", dependencies=[recorded("view_videos")])
@only_reads
def search_videos(
    project: VisibleProject, query: VideoSearch, page: Paged, user: SignedIn, db: Db
) -> list[Video]:
    """Nothing changes: the body keeps patient codes out of URLs."""
    return [
        service.describe(video, to_admin=user.role == "admin")
        for video in page.rows(db, listing.search(project, query, user))
    ]


@router.get("/projects/{project_id}/video-counts")
def count_videos(project: VisibleProject, db: Db) -> VideoCounts:
    return listing.count_videos(db, project)


@router.post("/projects/{project_id}/videos", status_code=201, dependencies=[recorded("add_video")])
@takes_long
def add_video(
    project: VisibleProject, new_video: NewVideo, user: SignedIn, response: Response, db: Db
) -> Video:
    """Add one video, from videos or zips of frames sent to `/api/v1/uploads` with tus.

    A repeat is answered with the earlier video, and the status 200.
    """
    require_role(user, kind_of(project).adder)
    if new_video.split:
        require_role(user, "admin")
    new_video.key = new_video.key or new_video.upload_ids[0]
    db.lock(project)
    if service.added_with(db, project, new_video.key):
        response.status_code, sent = 200, []
    else:
        sent = [uploads.finished_upload(db.storage, user, each) for each in new_video.upload_ids]
    parts = [Part(path, name or new_video.name or "The file") for path, name in sent]
    video = service.add_video(db, project, new_video, parts, by=user)
    uploads.forget_uploads(db.storage, user, new_video.upload_ids)
    return service.describe(video, to_admin=user.role == "admin")


@router.post("/projects/{project_id}/footage-lookup", dependencies=[recorded("view_videos")])
@only_reads
def look_up_footage(
    project: VisibleProject, footage: FootageOutline, user: SignedIn, db: Db
) -> Video | None:
    """The video that it was added as, if any. Refused if other footage has its name."""
    require_role(user, kind_of(project).adder)
    video = local_files.find_added(db, project, footage)
    return service.describe(video, to_admin=user.role == "admin") if video else None


@router.get("/videos/{video_id}", dependencies=[recorded("view_details")])
def get_video(video: ListedVideo, user: SignedIn) -> Video:
    return service.describe(video, to_admin=user.role == "admin")


@router.patch("/videos/{video_id}", dependencies=[recorded("change_video")])
def change_video(
    video: ListedVideo, changes: VideoChanges, seen: SeenRevision, _admin: Admin, db: Db
) -> ChangedVideo:
    moves = service.change_video(db, video, changes, seen)
    return ChangedVideo(**dict(service.describe(video, to_admin=True)), moves=moves)


@router.post("/videos/{video_id}/moves", dependencies=[recorded("view_details")])
@only_reads
def preview_moves(
    video: ListedVideo, changes: VideoChanges, _admin: Admin, db: Db
) -> list[SplitMove]:
    """What these changes would move. Nothing changes: the body keeps patient codes out of URLs."""
    return service.find_moves(db, video, changes)


@router.post("/videos/{video_id}/retry", dependencies=[recorded("retry_video")])
def retry_video(video: ListedVideo, _admin: Admin, db: Db) -> Video:
    """Repeat the step that failed or was cancelled. A duplicate or a damaged video is kept."""
    service.retry(db, video)
    return service.describe(video, to_admin=True)


@router.get("/videos/{video_id}/frame-times", dependencies=[recorded("view_footage")])
def get_frame_times(video: ListedVideo, db: Db) -> FrameTimes:
    index = files.frame_index(db.storage, video)
    return FrameTimes.of(video, times_s=index.times_s.tolist(), samples=index.samples.tolist())


@router.get(
    "/videos/{video_id}/playable.mp4",
    response_class=FileResponse,
    dependencies=[recorded("view_footage")],
)
def get_playable_copy(
    video: ListedVideo, caching: Caching, user: SignedIn, request: Request, db: Db
) -> Response:
    """Of an operation. A capsule study has none: each of its frames is a still."""
    if not kind_of(video.project).is_played:
        raise NotFoundError(f"“{video.name}” is a capsule study, which is shown as stills.")
    return stored_response(request, db.storage, files.pictures_key(video, PLAYABLE, user), caching)


@router.get(
    "/videos/{video_id}/stills/{sample}",
    response_class=JpegResponse,
    dependencies=[recorded("view_footage")],
)
def get_still(
    video: ListedVideo, sample: Position, caching: Caching, user: SignedIn, db: Db
) -> JpegResponse:
    """The picture that the model saw. In a capsule study, every frame is a sample."""
    return JpegResponse(_picture(db, video, STILLS, sample, user), headers=caching)


@router.get(
    "/videos/{video_id}/thumbnails/{sample}",
    response_class=JpegResponse,
    dependencies=[recorded("view_thumbnails")],
)
def get_thumbnail(
    video: ListedVideo, sample: Position, caching: Caching, user: SignedIn, db: Db
) -> JpegResponse:
    return JpegResponse(_picture(db, video, THUMBNAILS, sample, user), headers=caching)


def _picture(db: Db, video: ListedVideo, pack_name: str, sample: int, user: SignedIn) -> bytes:
    with files.open_pack(db.storage, video, pack_name, user) as pack:
        if sample >= len(pack):
            raise NotFoundError(f"“{video.name}” has only {len(pack)} samples.")
        return pack[sample]
