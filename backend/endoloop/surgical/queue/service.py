"""Giving and undoing answers. A surgeon has one answer to a clip: a new one retracts the last."""

from collections.abc import Sequence
from random import Random
from uuid import UUID

from sqlalchemy import bindparam, select, update

from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, InputError, NotFoundError
from endoloop.methods import UNKNOWN
from endoloop.surgical.labels.priors import mark_unfinished
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.labels.tiers import Tier, require_open, tier_of
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue import follow_ups, leases, questions
from endoloop.surgical.queue.schemas import Answer, Gap, NewAnswer
from endoloop.surgical.queue.tables import FOLLOW_UPS, ClipRow
from endoloop.surgical.raters.cases import is_opened_by
from endoloop.surgical.raters.notices import notify_adjudicators

_WITH_KEY = select(LabelRow).where(LabelRow.batch == bindparam("key")).order_by(LabelRow.id)
_REPLACED = select(LabelRow).where(
    LabelRow.clip_id == bindparam("clip"),
    LabelRow.author_id == bindparam("author"),
    LabelRow.source != "adjudicated",
    LabelRow.retracted_at.is_(None),
)
_PREFETCHED = select(ClipRow).where(
    ClipRow.parent_id == bindparam("parent"),
    ClipRow.if_phase_id == bindparam("phase"),
    ClipRow.state == "prefetched",
)


def answer(db: Transaction, clip: ClipRow, new: NewAnswer, by: UserRow) -> Answer:
    """Taken even after the lease has run out or the video was masked: it is a surgeon's work."""
    tier = lock(db, clip)
    sample = clip.sample if new.sample is None else new.sample
    label = db.scalar(_WITH_KEY, {"key": new.key})
    if label is None:
        require_open(db, tier)
        label = _store(db, clip, sample, new, by)
        clip.state = "answered"
        if is_opened_by(db, clip, label):
            notify_adjudicators(db, "dispute", tier.video)
        if not clip.blind:
            _seek_second_opinion(db, clip, label)
            if follow_up := follow_ups.refresh_locked(db, tier, _prefetched_for(db, clip, new)):
                leases.hand_to(db, follow_up, by, first=True)
    elif (label.clip_id, label.author_id, label.phase_id) != (clip.id, by.id, new.phase_id):
        raise ConflictError("This key belongs to a different answer.")
    return Answer.of(label, key=label.batch, guess_phase_id=questions.guess(db, tier, sample))


def undo(db: Transaction, clip: ClipRow, key: UUID, by: UserRow) -> None:
    tier = lock(db, clip)
    labels = db.scalars(
        select(LabelRow).where(LabelRow.clip_id == clip.id, LabelRow.source != "adjudicated")
    ).all()
    own = [label for label in labels if (label.batch, label.author_id) == (key, by.id)]
    if not own:
        raise NotFoundError("You gave no such answer.")
    if own[0].retracted_at:
        return
    require_open(db, tier)
    for label in own:
        label.retracted_at = now()
    if not clip.blind:
        follow_ups.refresh(db, tier)
    if all(label.retracted_at for label in labels):
        _ask_again(db, clip, by)


def lock(db: Transaction, clip: ClipRow) -> Tier:
    video = db.get_one(
        VideoRow, clip.video_id, populate_existing=True, with_for_update={"key_share": True}
    )
    db.lock(clip)
    return Tier(video, clip.track)


def _is_blanked(db: Transaction, clip: ClipRow) -> bool:
    return clip.video.mask.is_blank(frame_index(db.storage, clip.video).samples[clip.sample])


def _store(db: Transaction, clip: ClipRow, sample: int, new: NewAnswer, by: UserRow) -> LabelRow:
    if new.phase_id is not None:
        get_phase(clip.track, new.phase_id)
    statements = _statements(clip, sample, new)
    # Whatever decides a frame withdraws its clip, so the usual answer needs no check.
    if clip.state != "queued" and not clip.blind:
        _require_undecided(db, tier_of(clip), sample, new)
    for replaced in db.scalars(_REPLACED, {"clip": clip.id, "author": by.id}).all():
        replaced.retracted_at = now()
    frames = frame_index(db.storage, clip.video).samples
    labels = [
        LabelRow(
            **tier_of(clip).columns,
            start_frame=int(frames[samples[0]]),
            end_frame=int(frames[samples[-1]]) + 1,
            phase_id=phase_id,
            source="second_opinion" if clip.blind else "answered",
            author_id=by.id,
            batch=new.key,
            clip_id=clip.id,
        )
        for samples, phase_id in statements
    ]
    labels[0].seconds = new.seconds
    db.add_all(labels)
    db.flush()
    return labels[0]


def _statements(
    clip: ClipRow, sample: int, new: NewAnswer
) -> list[tuple[Sequence[int], int | None]]:
    """The samples that an answer speaks of, and their phases."""
    if not new.is_present:
        raise InputError("This clip asks for a phase, not whether one is present.")
    if clip.filmstrip is None:
        if sample != clip.sample or new.is_boundary:
            raise InputError("This clip asks about one frame, not about a boundary.")
        return [([sample], new.phase_id)]
    gap = Gap(**clip.filmstrip)
    if not gap.first_sample + new.is_boundary <= sample <= gap.last_sample:
        raise InputError("That sample is not on this clip's filmstrip.")
    if new.phase_id is None:
        return [(range(gap.first_sample + 1, gap.last_sample), None)]
    before = [([sample - 1], gap.phase_before_id)] if new.is_boundary else []
    return [([sample], new.phase_id), *before]


def _require_undecided(db: Transaction, tier: Tier, sample: int, new: NewAnswer) -> None:
    """An answer that would be ignored is refused, so that its surgeon hears of it."""
    labels = OperationLabels(db, tier)
    said = UNKNOWN if new.phase_id is None else labels.places[new.phase_id]
    if labels.resolved.is_confirmed:
        cause = "This operation has been confirmed"
    elif labels.resolved.is_decided[sample] and labels.resolved.definite[sample] != said:
        cause = "This frame has been labelled otherwise in the editor, by an import or in a dispute"
    else:
        return
    raise ConflictError(f"{cause} since the clip was queued. To change its phase, use the editor.")


def _prefetched_for(db: Transaction, clip: ClipRow, new: NewAnswer) -> ClipRow | None:
    if new.phase_id is None or bool(clip.filmstrip) != new.is_boundary:
        return None
    return db.scalar(_PREFETCHED, {"parent": clip.id, "phase": new.phase_id})


def _seek_second_opinion(db: Transaction, clip: ClipRow, label: LabelRow) -> None:
    """Of a share of the clips, and once for each, however often it is answered."""
    is_drawn = Random(clip.id).random() < clip.video.project.second_opinion_share
    if not is_drawn or label.phase_id is None or clip.filmstrip or _is_blanked(db, clip):
        return
    asked = {"parent_id": clip.id, "reason": "second_opinion"}
    repeats = db.scalars(select(ClipRow).filter_by(**asked)).all()
    if all(each.state == "withdrawn" for each in repeats):
        place = {
            "project_id": clip.project_id,
            "video_id": clip.video_id,
            "track_id": clip.track_id,
            "sample": clip.sample,
        }
        repeat = repeats[0] if repeats else ClipRow(**asked, **place)
        repeat.state, repeat.not_for_id = "queued", label.author_id
        db.add(repeat)


def _ask_again(db: Transaction, clip: ClipRow, surgeon: UserRow) -> None:
    waiting = update(ClipRow).where(
        ClipRow.video_id == clip.video_id,
        ClipRow.track_id == clip.track_id,
        ClipRow.state.in_(["queued", "prefetched"]),
    )
    withdraw = waiting.values(state="withdrawn")
    db.execute(withdraw.where(ClipRow.parent_id == clip.id))
    is_decided = (
        not clip.blind and OperationLabels(db, tier_of(clip)).resolved.is_decided[clip.sample]
    )
    if is_decided or _is_blanked(db, clip):
        clip.state = "withdrawn"
        return
    if not clip.blind:
        db.execute(withdraw.where(ClipRow.reason.in_(FOLLOW_UPS)))
        mark_unfinished(db, tier_of(clip))
    clip.state = "queued"
    leases.hand_to(db, clip, surgeon, first=True)
