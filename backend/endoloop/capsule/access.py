"""Route parameters that load only a capsule project, or one of its videos."""

from typing import Annotated

from fastapi import Depends

from endoloop.core.projects.access import VisibleProject
from endoloop.core.projects.service import require_kind
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.access import VisibleVideo
from endoloop.core.videos.tables import VideoRow


async def _project(project: VisibleProject) -> ProjectRow:
    return require_kind(project, "capsule")


def _study(video: VisibleVideo) -> VideoRow:
    require_kind(video.project, "capsule")
    return video


CapsuleProject = Annotated[ProjectRow, Depends(_project)]
VisibleStudy = Annotated[VideoRow, Depends(_study)]
