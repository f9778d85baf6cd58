"""Route parameters that load only a capsule project, or one of its videos."""

from typing import Annotated

from fastapi import Depends

from endoloop.core.projects.access import VisibleProject
from endoloop.core.projects.service import require_kind
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.access import ListedVideo, VisibleVideo
from endoloop.core.videos.tables import VideoRow


async def _project(project: VisibleProject) -> ProjectRow:
    return require_kind(project, "capsule")


def _listed_study(video: ListedVideo) -> VideoRow:
    require_kind(video.project, "capsule")
    return video


def _study(video: VisibleVideo) -> VideoRow:
    return _listed_study(video)


CapsuleProject = Annotated[ProjectRow, Depends(_project)]
ListedStudy = Annotated[VideoRow, Depends(_listed_study)]
VisibleStudy = Annotated[VideoRow, Depends(_study)]
