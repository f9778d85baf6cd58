"""A dispute is about one frame. Nothing but an adjudication settles it, while that holds."""

from typing import Literal
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from endoloop.core.accounts.service import people_by_id
from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.paging import Page
from endoloop.kit.revisions import Seen
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS, require_open, tier_of
from endoloop.surgical.queue import follow_ups, questions
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.raters.cases import Case, case_of
from endoloop.surgical.raters.schemas import Adjudication, Decision, Dispute, Opinion
from endoloop.surgical.summaries import service as summaries
from endoloop.surgical.summaries.tables import DisputeRow

State = Literal["open", "settled", "all"]


def list_disputes(
    db: Transaction,
    track: TrackRow,
    videos: Condition,
    state: State,
    page: Page,
    *,
    last_decided_first: bool,
) -> list[Dispute]:
    """Oldest first, less those that cannot be shown or changed."""
    summaries.refresh(db, track, videos)
    listed = (
        select(DisputeRow)
        .join(VideoRow)
        .where(DisputeRow.track_id == track.id, summaries.decoded(track, videos))
        .where(~VideoRow.is_being_masked, VideoRow.id.not_in(LOCKED_VIDEO_IDS))
        .options(joinedload(DisputeRow.clip).joinedload(ClipRow.video))
    )
    if state != "all":
        listed = listed.where(DisputeRow.is_settled == (state == "settled"))
    if last_decided_first:
        listed = listed.order_by(DisputeRow.decided_at.desc().nulls_last())
    people, disputes = people_by_id(db), []
    for row in page.rows(db, listed.order_by(DisputeRow.since, DisputeRow.video_id)):
        decision = None
        if row.decision and row.decided_at:
            by, phase_id = row.decision
            decision = Decision(author=people[by], phase_id=phase_id, created_at=row.decided_at)
        disputes.append(
            Dispute(
                clip=questions.describe(db, row.clip, row.timing),
                opinions=[Opinion(author=people[by], phase_id=said) for by, said in row.opinions],
                decision=decision,
                settled=row.is_settled,
                revision=row.revision,
            )
        )
    return disputes


def adjudicate(db: Transaction, clip: ClipRow, new: Adjudication, seen: Seen, by: UserRow) -> None:
    """The decision that already holds is never refused, so that a lost reply does no harm."""
    case = _locked_case(db, clip)
    phase_id, earlier = case.phase_id(new), case.decision
    if (
        earlier
        and case.phase_id(earlier) == phase_id
        and case.holds(earlier, OperationLabels(db, tier_of(clip)))
    ):
        return
    require_open(db, tier_of(clip))
    case.retract(seen)
    frame = int(frame_index(db.storage, clip.video).samples[clip.sample])
    db.add(
        LabelRow(
            **tier_of(clip).columns,
            start_frame=frame,
            end_frame=frame + 1,
            phase_id=phase_id,
            source="adjudicated",
            author_id=by.id,
            batch=uuid4(),
            seconds=new.seconds,
            clip_id=clip.id,
        )
    )
    follow_ups.refresh(db, tier_of(clip))


def reopen(db: Transaction, clip: ClipRow, seen: Seen) -> None:
    case = _locked_case(db, clip)
    if case.decision:
        require_open(db, tier_of(clip))
        case.retract(seen)
        follow_ups.refresh(db, tier_of(clip))


def _locked_case(db: Transaction, clip: ClipRow) -> Case:
    db.lock(clip.video)
    return case_of(db, clip)
