from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AwareDatetime

from endoloop.core.news import service
from endoloop.core.news.schemas import News
from endoloop.core.projects.access import VisibleProject
from endoloop.kit.paging import LONGEST_PAGE
from endoloop.kit.web import Db

router = APIRouter(tags=["news"])

_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC) for year in (2000, 3000))


@router.get("/projects/{project_id}/news")
def get_news(
    project: VisibleProject,
    db: Db,
    since: Annotated[AwareDatetime | None, Query()] = None,
    limit: Annotated[
        int | None,
        Query(ge=1, le=LONGEST_PAGE, description="Of queued jobs, and of ended ones: the latest."),
    ] = None,
) -> News:
    """What has happened since an earlier reply, and how the project's jobs stand."""
    return service.gather(db, project, since and min(max(since, _EARLIEST), _LATEST), limit)
