"""How far each operation is labelled."""

from sqlalchemy import case, func, select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.kit.paging import Page
from endoloop.surgical.editor.schemas import VideoLabelling
from endoloop.surgical.labels.tables import FinishedOperationRow, RatingRow
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.summaries import service as summaries
from endoloop.surgical.summaries.tables import SummaryRow


def list_labelling(
    db: Transaction,
    track: TrackRow,
    asked: Condition,
    page: Page,
    *,
    to_recheck: bool,
    in_full_by: UserRow | None,
) -> list[VideoLabelling]:
    listed, wanted = select(VideoRow.id), []
    if in_full_by:
        # Its raters label it, and their adjudicator confirms it.
        is_rated = select(1).where(RatingRow.video_id == VideoRow.id).exists()
        asked &= (VideoRow.split != "train") & ~is_rated
        wanted.append(~SummaryRow.is_vouched_for)
        own, anyones = VideoRow.assignee_id == in_full_by.id, VideoRow.assignee_id.is_(None)
        listed = listed.order_by(case((own, 0), (anyones, 1), else_=2))
    if to_recheck:
        wanted.append(SummaryRow.to_recheck > 0)
    if wanted:
        summaries.refresh(db, track, asked)
        listed = listed.join(SummaryRow, summaries.summary_of(track)).where(*wanted)
    ids = page.rows(db, listed.where(summaries.decoded(track, asked)).order_by(VideoRow.id))
    found = _describe(db, track, among(VideoRow.id, ids))
    return [found[each] for each in ids if each in found]


def _describe(db: Transaction, track: TrackRow, videos: Condition) -> dict[int, VideoLabelling]:
    summaries.refresh(db, track, videos, spread=True)
    has_clips = track.kind == "exclusive"
    queued = select(func.count()).where(
        ClipRow.video_id == VideoRow.id,
        ClipRow.track_id == track.id,
        ClipRow.state == "queued",
        ClipRow.reason != "second_opinion",
    )
    finished = select(1).where(
        FinishedOperationRow.video_id == VideoRow.id, FinishedOperationRow.track_id == track.id
    )
    is_trained_on = VideoRow.split == "train"
    rows = summaries.select_summaries(
        track,
        videos,
        SummaryRow.video_id,
        VideoRow.name.label("video_name"),
        case((is_trained_on & has_clips, queued.scalar_subquery()), else_=0).label("queued"),
        SummaryRow.answers,
        SummaryRow.labelled_share,
        (finished.exists() if has_clips else SummaryRow.is_confirmed).label("finished"),
        SummaryRow.is_confirmed.label("confirmed"),
        (~is_trained_on & ~SummaryRow.is_vouched_for).label("awaits_full_labelling"),
        SummaryRow.to_recheck,
    )
    return {row.video_id: VideoLabelling.of(row) for row in db.execute(rows)}
