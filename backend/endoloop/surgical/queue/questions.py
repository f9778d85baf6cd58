"""Clips as their screens need them."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from sqlalchemy import select
from sqlalchemy.orm import joinedload, undefer

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import TrackRow
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.schemas import RecordingGap
from endoloop.kit.db import Transaction
from endoloop.surgical.labels.blindness import being_rated_by
from endoloop.surgical.labels.predictions import load_for_labellers
from endoloop.surgical.labels.tiers import Tier, tier_of
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.presence import ranges
from endoloop.surgical.queue import follow_ups, leases
from endoloop.surgical.queue.offers import Offers
from endoloop.surgical.queue.schemas import (
    Clip,
    Filmstrip,
    FollowUp,
    Gap,
    Lease,
    Question,
    ScoredClip,
)
from endoloop.surgical.queue.tables import ClipRow


def lease(db: Transaction, track: TrackRow, surgeon: UserRow, *, is_busy: bool) -> Lease:
    hand = leases.fill_hand(db, track, surgeon)
    while ranges.withdraw_from(db, hand):
        hand = leases.fill_hand(db, track, surgeon)
    leads_on = leases.answers_lead_on(track)
    following = _following(db, hand[-1], surgeon, is_busy) if hand and leads_on else {}
    offers = cache(partial(Offers, db))
    return Lease(
        clips=[_question(db, clip, offers) for clip in hand],
        follow_ups=[
            FollowUp(
                after_clip_id=hand[-1].id,
                if_phase_id=phase_id,
                question=_question(db, clip, offers),
            )
            for phase_id, clip in following.items()
        ],
        answers_lead_on=leads_on,
        **leases.count_clips(db, track, surgeon),
    )


def list_picked_by(db: Transaction, model: ModelRow, user: UserRow, limit: int) -> list[ScoredClip]:
    clips = select(ClipRow).where(ClipRow.model_id == model.id).order_by(ClipRow.id).limit(limit)
    clips = clips.where(ClipRow.video_id.not_in(being_rated_by(user.id)))
    clips = clips.options(undefer(ClipRow.dependencies), joinedload(ClipRow.video))
    return [ScoredClip.of(clip, **dict(describe(db, clip))) for clip in db.scalars(clips)]


def describe(db: Transaction, clip: ClipRow, timing: Mapping[str, float] | None = None) -> Clip:
    return Clip.of(
        clip,
        label_id=clip.label_id and get_phase(clip.track, clip.label_id).id,
        video_name=clip.video.name,
        mask_revision=clip.video.mask_revision,
        **(timing or timing_of(db, clip)),
    )


def timing_of(db: Transaction, clip: ClipRow) -> dict[str, float]:
    """The fields of a `Clip` that come from its video's index."""
    index = frame_index(db.storage, clip.video)
    first = clip.first_sample(index)
    return {
        "video_duration_s": index.duration_s,
        "frame": int(index.samples[clip.sample]),
        "first_sample": first,
        "start_s": float(index.times_s[index.samples[first]]),
        "time_s": float(index.times_s[index.samples[clip.sample]]),
    }


def guess(db: Transaction, tier: Tier, sample: int) -> int | None:
    """The id of the phase that the active model sees there."""
    predictions = load_for_labellers(db, tier)
    return tier.track.phases[predictions.whole_video[sample]].id if predictions else None


def _following(
    db: Transaction, clip: ClipRow, surgeon: UserRow, is_busy: bool
) -> dict[int, ClipRow]:
    following = follow_ups.prefetch(db, clip, only_likely=is_busy)
    next_start = leases.reserve_after(db, clip, surgeon) if None in following.values() else None
    return {
        phase_id: asked for phase_id, each in following.items() if (asked := each or next_start)
    }


def _question(db: Transaction, clip: ClipRow, offers_for: Callable[[Tier], Offers]) -> Question:
    # A second opinion owes nothing to what anyone has said, on any track.
    offers = None if clip.blind or clip.label_id else offers_for(tier_of(clip))
    return Question(
        **dict(describe(db, clip)),
        filmstrip=_filmstrip(db, tier_of(clip), Gap(**clip.filmstrip)) if clip.filmstrip else None,
        video_gaps=[*map(RecordingGap.model_validate, clip.video.gaps)],
        blind=clip.blind,
        guess_phase_id=offers.guess_id(clip) if offers else None,
        parent_phase_id=offers.parent_phase_id(clip) if offers else None,
        likely_phase_ids=offers.likely_ids(clip) if offers else [],
    )


def _filmstrip(db: Transaction, tier: Tier, gap: Gap) -> Filmstrip | None:
    """None once a merge has made one phase of its two: the clip then asks about its own frame."""
    before = get_phase(tier.track, gap.phase_before_id)
    after = get_phase(tier.track, gap.phase_after_id)
    if before is after:
        return None
    index = frame_index(db.storage, tier.video)
    return Filmstrip.of(
        gap,
        phase_before_id=before.id,
        phase_after_id=after.id,
        times_s=index.times_s[index.samples[gap.first_sample : gap.last_sample + 1]].tolist(),
    )
