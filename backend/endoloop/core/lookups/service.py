from endoloop.core.exchange.matching import VideoFinder
from endoloop.core.kinds import kind_of
from endoloop.core.lookups.schemas import Ids, Names
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import list_videos
from endoloop.kit.db import Transaction


def look_up(db: Transaction, project: ProjectRow, names: Names, *, for_admin: bool) -> Ids:
    finder = VideoFinder(list_videos(db, project), by_files=for_admin)
    target_called = kind_of(project).imports.target_called
    return Ids(
        videos={name: finder.called(name).id for name in names.videos},
        labels={name: target_called(project, name) for name in names.labels},
    )
