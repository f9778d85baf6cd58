from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query
from sqlalchemy import true

from endoloop.core.accounts.access import Admin, SignedIn, Surgeon
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import TrackId, get_visible
from endoloop.core.projects.service import get_track
from endoloop.core.videos.listing import AskedVideos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.errors import ForbiddenError
from endoloop.kit.paging import Page, Paged
from endoloop.kit.revisions import SeenRevision
from endoloop.kit.web import Db, Id
from endoloop.surgical.access import SightedOperation, SurgicalProject, SurgicalTrack
from endoloop.surgical.labels.blindness import being_rated_by, blind_video_ids
from endoloop.surgical.labels.tables import RatingRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.access import VisibleClip
from endoloop.surgical.raters import agreement, disputes, locks, ratings, reference, service
from endoloop.surgical.raters.schemas import (
    Adjudication,
    Agreement,
    Dispute,
    NewRatings,
    NewUnlocking,
    Qualification,
    RatedTrack,
    RatersComparison,
    Ratings,
    Settlement,
    Submission,
)


def _rating(rating_id: Id, user: SignedIn, db: Db) -> RatingRow:
    rating = get_visible(db, RatingRow, rating_id, user)
    audit.note(db, video_ids=[rating.video_id])
    return rating


VisibleRating = Annotated[RatingRow, Depends(_rating)]


def _own_rating(rating: VisibleRating, user: SignedIn) -> RatingRow:
    if rating.rater_id != user.id:
        raise ForbiddenError("Only its rater can do this.")
    return rating


def _adjudicated(operation: SightedOperation, surgeon: Surgeon) -> VideoRow:
    service.require_adjudicator(operation.project, surgeon)
    return operation


OwnRating = Annotated[RatingRow, Depends(_own_rating)]
AdjudicatedOperation = Annotated[VideoRow, Depends(_adjudicated)]


def _reference(operation: AdjudicatedOperation, track_id: TrackId = None) -> Tier:
    return Tier(operation, get_track(operation.project, track_id))


ReferenceTier = Annotated[Tier, Depends(_reference)]

router = APIRouter(tags=["agreement"])


@router.get("/projects/{project_id}/agreement", dependencies=[recorded("view_labels")])
def get_agreement(track: SurgicalTrack, surgeon: Surgeon, db: Db) -> Agreement:
    """For admins and adjudicators."""
    service.require_adjudicator(track.project, surgeon)
    return service.measure(db, track, blind_video_ids(db, surgeon))


@router.get("/projects/{project_id}/disputes", dependencies=[recorded("view_clips")])
def list_disputes(
    track: SurgicalTrack,
    surgeon: Surgeon,
    asked: AskedVideos,
    page: Paged,
    db: Db,
    state: disputes.State = "open",
    last_decided_first: bool = False,
) -> list[Dispute]:
    """Disagreements and "unsure" answers, oldest first. Only an adjudication settles one."""
    service.require_adjudicator(track.project, surgeon)
    videos = asked & VideoRow.id.not_in(being_rated_by(surgeon.id))
    return disputes.list_disputes(
        db, track, videos, state, page, last_decided_first=last_decided_first
    )


@router.put("/clips/{clip_id}/adjudication", status_code=204, dependencies=[recorded("adjudicate")])
def adjudicate(
    clip: VisibleClip, decision: Adjudication, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> None:
    """Settle the phase of the clip's last frame. A later decision replaces an earlier one."""
    service.require_adjudicator(clip.video.project, surgeon)
    disputes.adjudicate(db, clip, decision, seen, by=surgeon)


@router.delete(
    "/clips/{clip_id}/adjudication", status_code=204, dependencies=[recorded("reopen_dispute")]
)
def reopen_dispute(clip: VisibleClip, seen: SeenRevision, surgeon: Surgeon, db: Db) -> None:
    """Take the decision back. The answers that it overruled count again."""
    service.require_adjudicator(clip.video.project, surgeon)
    disputes.reopen(db, clip, seen)


@router.get("/projects/{project_id}/ratings", dependencies=[recorded("view_videos")])
def list_ratings(
    project: SurgicalProject,
    asked: AskedVideos,
    page: Paged,
    user: SignedIn,
    db: Db,
    only: Annotated[
        ratings.Only, Query(description="`mine_open`: the caller's that are not handed in.")
    ] = None,
) -> Ratings:
    """Who rates which operation, and which references are locked. A page counts operations."""
    return ratings.list_ratings(db, project, user, asked, page, only)


@router.post(
    "/projects/{project_id}/ratings", status_code=201, dependencies=[recorded("assign_raters")]
)
def assign_raters(project: SurgicalProject, new: NewRatings, admin: Admin, db: Db) -> Ratings:
    """Give each operation to each rater who does not have it yet."""
    ratings.assign(db, project, new)
    return ratings.list_ratings(db, project, admin, true(), Page(), None)


@router.delete("/ratings/{rating_id}", status_code=204, dependencies=[recorded("take_back_rating")])
def take_back_rating(rating: VisibleRating, _admin: Admin, db: Db) -> None:
    """With whatever its rater has drawn. Refused once it has been handed in."""
    ratings.take_back(db, rating)


@router.get("/ratings/{rating_id}/tracks", dependencies=[recorded("view_labels")])
def list_rated_tracks(rating: OwnRating, db: Db) -> list[RatedTrack]:
    return ratings.list_tracks(db, rating)


@router.put(
    "/ratings/{rating_id}/submission", status_code=204, dependencies=[recorded("hand_in_rating")]
)
def hand_in_rating(rating: OwnRating, submission: Submission, db: Db) -> None:
    """Confirm one's own timelines. They can no longer change, and one is no longer blind."""
    ratings.hand_in(db, rating, submission)


@router.delete(
    "/ratings/{rating_id}/submission", status_code=204, dependencies=[recorded("reopen_rating")]
)
def reopen_rating(rating: VisibleRating, _admin: Admin, db: Db) -> None:
    ratings.reopen(db, rating)


@router.get("/projects/{project_id}/qualifications", dependencies=[recorded("view_labels")])
def list_qualifications(track: SurgicalTrack, admin: Admin, db: Db) -> list[Qualification]:
    return agreement.list_qualifications(db, track, blind_video_ids(db, admin))


@router.get("/videos/{video_id}/comparison", dependencies=[recorded("view_labels")])
def compare_raters(tier: ReferenceTier, db: Db) -> RatersComparison:
    return reference.compare(db, tier)


@router.post(
    "/videos/{video_id}/settlements", status_code=201, dependencies=[recorded("settle_raters")]
)
def settle_raters(
    tier: ReferenceTier, new: Settlement, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> RatersComparison:
    """Decide some frames. With the last disagreement, the whole reference is written.

    Where the editor has been used, it is written only by a further request with no stretches.
    """
    reference.settle(db, tier, new, seen, by=surgeon)
    return reference.compare(db, tier)


@router.delete("/videos/{video_id}/settlements/{key}", dependencies=[recorded("undo_settlement")])
def undo_settlement(
    tier: ReferenceTier, key: UUID, seen: SeenRevision, surgeon: Surgeon, db: Db
) -> RatersComparison:
    reference.undo(db, tier, key, seen, by=surgeon)
    return reference.compare(db, tier)


@router.put("/videos/{video_id}/lock", status_code=204, dependencies=[recorded("lock_reference")])
def lock_reference(operation: AdjudicatedOperation, surgeon: Surgeon, db: Db) -> None:
    """None of the operation's own labels can change, on any track, until it is unlocked."""
    locks.lock(db, operation, by=surgeon)


@router.post(
    "/videos/{video_id}/unlocking", status_code=204, dependencies=[recorded("unlock_reference")]
)
def unlock_reference(
    operation: AdjudicatedOperation, new: NewUnlocking, surgeon: Surgeon, db: Db
) -> None:
    locks.unlock(db, operation, new.reason, by=surgeon)
