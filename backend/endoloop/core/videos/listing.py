"""Which of a project's videos a request asks for, as conditions for the database."""

from typing import Annotated

from fastapi import Depends, Query
from sqlalchemy import ColumnElement, Select, select, true
from sqlalchemy.orm import joinedload

from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.paging import LONGEST_PAGE
from endoloop.kit.web import Id

Condition = ColumnElement[bool]


def select_videos(project: ProjectRow, *conditions: Condition) -> Select[VideoRow]:
    """In the order in which they were added, with all that describing one needs."""
    videos = select(VideoRow).where(VideoRow.project_id == project.id, *conditions)
    related = map(joinedload, (VideoRow.job, VideoRow.assignee, VideoRow.added_by))
    return videos.options(*related).order_by(VideoRow.id)


async def _asked(
    video_id: Annotated[
        list[Id] | None, Query(max_length=LONGEST_PAGE, description="Only of these videos.")
    ] = None,
) -> Condition:
    return true() if video_id is None else VideoRow.id.in_(video_id)


AskedVideos = Annotated[Condition, Depends(_asked)]
