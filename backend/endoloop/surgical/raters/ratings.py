"""A rating's life: given, handed in, and perhaps reopened or taken back."""

from collections.abc import Iterator, Sequence
from typing import Literal
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import contains_eager, joinedload

from endoloop.core.accounts.service import get_user
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.notices.service import notify
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.files import require_decoded, require_released
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, InputError, NotFoundError
from endoloop.kit.paging import Page
from endoloop.surgical.labels.tables import RatingRow, ReferenceLockRow
from endoloop.surgical.labels.tiers import LOCKED_VIDEO_IDS, Tier, is_locked, require_open
from endoloop.surgical.raters import timelines
from endoloop.surgical.raters.agreement import RATINGS
from endoloop.surgical.raters.notices import notify_if_rated
from endoloop.surgical.raters.schemas import NewRatings, RatedTrack, Ratings, Submission
from endoloop.surgical.raters.service import is_adjudicator
from endoloop.surgical.raters.timelines import Piece, Said

Only = Literal["mine_open", "locked"] | None


def list_ratings(
    db: Transaction, project: ProjectRow, user: UserRow, asked: Condition, page: Page, only: Only
) -> Ratings:
    """A page is of operations, each with all its ratings that are asked for, and its lock."""
    shown: list[Condition] = []
    if only == "mine_open" or not is_adjudicator(project, user):
        shown.append(RatingRow.rater_id == user.id)
    if only == "mine_open":
        shown.append(RatingRow.submitted_at.is_(None))
    is_rated = VideoRow.id.in_(select(RatingRow.video_id).where(*shown).correlate(None))
    has_lock = VideoRow.id.in_(LOCKED_VIDEO_IDS)
    is_listed = {"mine_open": is_rated, "locked": has_lock, None: is_rated | has_lock}[only]
    listed = select(VideoRow.id).where(VideoRow.project_id == project.id, asked, is_listed)
    on_page = among(VideoRow.id, page.rows(db, listed.order_by(VideoRow.id)))
    locks = select(ReferenceLockRow).join(VideoRow).where(on_page).order_by(VideoRow.id)
    related = joinedload(ReferenceLockRow.locked_by), contains_eager(ReferenceLockRow.video)
    return Ratings(
        ratings=db.scalars(RATINGS.where(on_page, *shown)).all(),
        locks=db.scalars(locks.options(*related)).all(),
    )


def assign(db: Transaction, project: ProjectRow, new: NewRatings) -> None:
    raters = [_rater(db, project, user_id) for user_id in dict.fromkeys(new.rater_ids)]
    for video_id in sorted(set(new.video_ids)):
        video = db.get(VideoRow, video_id)
        if video is None or video.project_id != project.id:
            raise NotFoundError("This project has no such operation.")
        db.lock(video)
        require_decoded(video)
        require_released(video)
        if new.is_qualification and not is_locked(db, video):
            raise ConflictError(f"“{video.name}” has no locked reference to qualify against.")
        had = {each.rater_id: each for each in db.scalars(RATINGS.where(VideoRow.id == video_id))}
        for rater in raters:
            if rater.id not in had:
                db.add(RatingRow(video=video, rater=rater, is_qualification=new.is_qualification))
                notify(db, "rating", [rater], video)
            elif had[rater.id].is_qualification != new.is_qualification:
                purpose = "to rate" if new.is_qualification else "as a qualification"
                raise ConflictError(f"{rater.name} has been given “{video.name}” {purpose}.")
    names = ", ".join(rater.name for rater in raters)
    audit.note(db, video_ids=new.video_ids, detail=names + ", to qualify" * new.is_qualification)


def _rater(db: Transaction, project: ProjectRow, user_id: int) -> UserRow:
    user = get_user(db, user_id)
    may_label = user.role == "admin" or (user.role == "surgeon" and user in project.members)
    if not (user.active and may_label):
        raise InputError(f"{user.name} is not one of this project's surgeons.")
    return user


def list_tracks(db: Transaction, rating: RatingRow) -> list[RatedTrack]:
    rated = []
    for tier in _tiers(rating):
        lanes = timelines.load_tier(db, tier)
        labelled = sum(end - start for lane in lanes for start, end, _ in lane)
        share = labelled / max((rating.video.frames or 0) * len(lanes), 1)
        rated.append(RatedTrack(track_id=tier.track.id, labelled_share=share))
    return rated


def hand_in(db: Transaction, rating: RatingRow, submission: Submission) -> None:
    _lock(db, rating)
    if rating.submitted_at:
        return
    complete = [get_track(rating.video.project, each) for each in submission.complete_track_ids]
    is_empty = True
    for tier in _tiers(rating):
        lanes, vouched = timelines.load_tier(db, tier), []
        if tier.track.kind == "exclusive":
            vouched = lanes[0]
        elif tier.track.kind == "overlapping" and tier.track in complete:
            vouched = list(_absences(lanes, rating.video.frames or 0))
        timelines.store(db, tier, vouched, "confirmed", author_id=rating.rater_id, batch=uuid4())
        is_empty &= not (vouched or any(lanes))
    if is_empty:
        raise ConflictError("You have not labelled anything in this operation yet.")
    rating.submitted_at = now()
    notify_if_rated(db, rating.video)


def _absences(lanes: Sequence[Sequence[Piece]], frames: int) -> Iterator[Piece]:
    for place, lane in enumerate(lanes):
        ends, starts = [0, *(each.end for each in lane)], [*(each.start for each in lane), frames]
        for start, end in zip(ends, starts, strict=True):
            if start < end:
                yield Piece(start, end, Said(place, is_present=False))


def reopen(db: Transaction, rating: RatingRow) -> None:
    _lock(db, rating)
    if rating.rater is None:
        raise ConflictError("This timeline was imported. Undo its import to remove it.")
    if rating.submitted_at and not rating.is_qualification:
        require_open(db, Tier(rating.video, get_track(rating.video.project)))
    if rating.submitted_at:
        notify(db, "rating", [rating.rater], rating.video)
    rating.submitted_at = None
    audit.note(db, detail=rating.rater_name)


def take_back(db: Transaction, rating: RatingRow) -> None:
    _lock(db, rating)
    if rating.submitted_at:
        raise ConflictError(f"{rating.rater_name} has handed this timeline in, so it stays.")
    audit.note(db, detail=rating.rater_name)
    db.delete(rating)


def _lock(db: Transaction, rating: RatingRow) -> None:
    db.lock(rating.video)
    db.lock(rating)


def _tiers(rating: RatingRow) -> list[Tier]:
    tracks = rating.video.project.tracks
    return [Tier(rating.video, track, rating) for track in tracks if not track.retired]
