"""What a notice can be about. A kind of project adds its own topics to those of rounds."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, false, select, true

from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.tables import NoticeRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow


@dataclass(frozen=True)
class Topic:
    """Its sentences go out in mails, so they take a count and nothing else."""

    one: str
    many: str
    path_of_one: str
    """Below the project's page, with the id of the video or round for `{}`."""
    path_of_many: str
    stands: Callable[[ProjectRow, UserRow], ColumnElement[bool]]
    """Which of this person's rows still hold: the work waits, and they may know of it."""


def is_assigned(_project: ProjectRow, user: UserRow) -> ColumnElement[bool]:
    return NoticeRow.video_id.in_(select(VideoRow.id).where(VideoRow.assignee_id == user.id))


def _sees_rounds(_project: ProjectRow, user: UserRow) -> ColumnElement[bool]:
    return true() if user.role in {"admin", "researcher"} else false()


ROUND_TOPICS = {
    f"round_{state}": Topic(
        f"Your round has {verb}",
        f"{{}} of your rounds have {verb}",
        "/rounds/{}",
        "/rounds",
        _sees_rounds,
    )
    for state, verb in [("done", "finished"), ("failed", "failed")]
}
