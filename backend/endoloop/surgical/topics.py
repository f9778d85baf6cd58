"""The notices of a surgical project."""

from sqlalchemy import ColumnElement, exists, false, or_, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.notices.tables import NoticeRow
from endoloop.core.notices.topics import Topic, is_assigned
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.surgical.labels.blindness import being_rated_by
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.raters.service import is_adjudicator
from endoloop.surgical.summaries.service import is_current, summary_of
from endoloop.surgical.summaries.tables import DisputeRow


def _is_to_be_settled(project: ProjectRow, user: UserRow) -> ColumnElement[bool]:
    if not is_adjudicator(project, user):
        return false()
    is_sighted = NoticeRow.video_id.not_in(being_rated_by(user.id))
    return is_sighted & NoticeRow.video_id.not_in(LOCKED_VIDEO_IDS)


def _is_disputed(project: ProjectRow, user: UserRow) -> ColumnElement[bool]:
    """Or may be: making summaries is too much work for what every page keeps asking."""
    own = VideoRow.id == NoticeRow.video_id
    is_open = exists().where(DisputeRow.video_id == VideoRow.id, ~DisputeRow.is_settled)
    is_unknown = [
        exists().where(ClipRow.video_id == VideoRow.id, ClipRow.track_id == track.id)
        & ~exists().where(summary_of(track), is_current(track))
        for track in project.tracks
        if track.kind == "exclusive" and not track.retired
    ]
    may_be = select(VideoRow.id).where(own, or_(is_open, *is_unknown)).exists()
    return _is_to_be_settled(project, user) & may_be


TOPICS = {
    "assigned": Topic(
        "An operation has been assigned to you",
        "{} operations have been assigned to you",
        "/label",
        "/label",
        is_assigned,
    ),
    "rating": Topic(
        "An operation waits for your rating",
        "{} operations wait for your rating",
        "/operations/{}",
        "/operations",
        lambda _project, user: NoticeRow.video_id.in_(being_rated_by(user.id)),
    ),
    "dispute": Topic(
        "An operation has a dispute to settle",
        "{} operations have disputes to settle",
        "/agreement/disputes",
        "/agreement/disputes",
        _is_disputed,
    ),
    "rated": Topic(
        "An operation’s ratings are ready to compare",
        "The ratings of {} operations are ready to compare",
        "/operations/{}/raters",
        "/operations",
        _is_to_be_settled,
    ),
}
