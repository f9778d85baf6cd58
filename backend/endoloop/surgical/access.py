"""Route parameters that load only a surgical project, or one of its videos."""

from typing import Annotated

from fastapi import Depends

from endoloop.core.projects.access import VisibleProject
from endoloop.core.projects.service import require_kind
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.access import VisibleVideo
from endoloop.core.videos.tables import VideoRow


async def _project(project: VisibleProject) -> ProjectRow:
    return require_kind(project, "surgical")


def _operation(video: VisibleVideo) -> VideoRow:
    require_kind(video.project, "surgical")
    return video


SurgicalProject = Annotated[ProjectRow, Depends(_project)]
VisibleOperation = Annotated[VideoRow, Depends(_operation)]
