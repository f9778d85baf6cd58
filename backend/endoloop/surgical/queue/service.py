"""Giving and undoing answers."""

from collections.abc import Sequence
from random import Random
from uuid import UUID

from sqlalchemy import bindparam, select, update

from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, InputError, NotFoundError
from endoloop.surgical.labels import priors as finished
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue import follow_ups, questions
from endoloop.surgical.queue import leases as queue
from endoloop.surgical.queue.schemas import Answer, Gap, NewAnswer
from endoloop.surgical.queue.tables import FOLLOW_UPS, ClipRow

# A screen left open over lunch should not count as an hour of work.
MAX_SECONDS_PER_STEP = 120

_WITH_KEY = select(LabelRow).where(LabelRow.batch == bindparam("key")).order_by(LabelRow.id)
_PREFETCHED = select(ClipRow).where(
    ClipRow.parent_id == bindparam("parent"),
    ClipRow.if_phase_id == bindparam("phase"),
    ClipRow.state == "prefetched",
)


def answer(db: Transaction, clip: ClipRow, new: NewAnswer, by: UserRow) -> Answer:
    """Taken even after the lease has run out: a late answer is still a surgeon's work."""
    video = _lock(db, clip)
    label = db.scalar(_WITH_KEY, {"key": new.key})
    if label is None:
        label = _store(db, clip, new, by)
        clip.state = "answered"
        if not clip.blind:
            _maybe_seek_second_opinion(db, clip, label)
            if follow_up := follow_ups.refresh_locked(db, video, _prefetched_for(db, clip, new)):
                queue.hand_to(db, follow_up, by, first=True)
    elif (label.clip_id, label.author_id, label.phase_id) != (clip.id, by.id, new.phase_id):
        raise ConflictError("This key belongs to a different answer.")
    sample = clip.sample if new.sample is None else new.sample
    return Answer.of(label, key=label.batch, guess_phase_id=questions.guess(db, video, sample))


def undo(db: Transaction, clip: ClipRow, key: UUID, by: UserRow) -> None:
    _lock(db, clip)
    labels = db.scalars(select(LabelRow).where(LabelRow.clip_id == clip.id)).all()
    own = [label for label in labels if (label.batch, label.author_id) == (key, by.id)]
    if not own:
        raise NotFoundError("You gave no such answer.")
    if own[0].retracted_at:
        return
    for label in own:
        label.retracted_at = now()
    if all(label.retracted_at for label in labels) and not _is_blanked(db, clip):
        _ask_again(db, clip, by)
    else:
        follow_ups.refresh(db, clip.video)


def _lock(db: Transaction, clip: ClipRow) -> VideoRow:
    video = db.get_one(
        VideoRow, clip.video_id, populate_existing=True, with_for_update={"key_share": True}
    )
    db.lock(clip)
    return video


def _is_blanked(db: Transaction, clip: ClipRow) -> bool:
    return clip.video.mask.is_blank(frame_index(db.storage, clip.video).samples[clip.sample])


def _store(db: Transaction, clip: ClipRow, new: NewAnswer, by: UserRow) -> LabelRow:
    if new.phase_id is not None:
        get_phase(clip.video.project, new.phase_id)
    frames = frame_index(db.storage, clip.video).samples
    labels = [
        LabelRow(
            video_id=clip.video_id,
            start_frame=int(frames[samples[0]]),
            end_frame=int(frames[samples[-1]]) + 1,
            phase_id=phase_id,
            source="second_opinion" if clip.blind else "answered",
            author_id=by.id,
            batch=new.key,
            clip_id=clip.id,
        )
        for samples, phase_id in _statements(clip, new)
    ]
    labels[0].seconds = min(new.seconds, MAX_SECONDS_PER_STEP)
    db.add_all(labels)
    db.flush()
    return labels[0]


def _statements(clip: ClipRow, new: NewAnswer) -> list[tuple[Sequence[int], int | None]]:
    """The samples that an answer speaks of, and their phases."""
    sample = clip.sample if new.sample is None else new.sample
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


def _prefetched_for(db: Transaction, clip: ClipRow, new: NewAnswer) -> ClipRow | None:
    if new.phase_id is None or bool(clip.filmstrip) != new.is_boundary:
        return None
    return db.scalar(_PREFETCHED, {"parent": clip.id, "phase": new.phase_id})


def _maybe_seek_second_opinion(db: Transaction, clip: ClipRow, label: LabelRow) -> None:
    # Seeded by the clip, so that undoing and answering again draws the same lot.
    is_drawn = Random(clip.id).random() < clip.video.project.second_opinion_share
    if (
        is_drawn
        and label.phase_id is not None
        and clip.filmstrip is None
        and not _is_blanked(db, clip)
    ):
        db.add(
            ClipRow(
                project_id=clip.project_id,
                video_id=clip.video_id,
                sample=clip.sample,
                reason="second_opinion",
                parent_id=clip.id,
                not_for_id=label.author_id,
            )
        )


def _ask_again(db: Transaction, clip: ClipRow, surgeon: UserRow) -> None:
    if not clip.blind:
        led_to = ClipRow.reason.in_(FOLLOW_UPS) | (ClipRow.parent_id == clip.id)
        waiting = (ClipRow.video_id == clip.video_id) & ClipRow.state.in_(["queued", "prefetched"])
        db.execute(update(ClipRow).where(led_to, waiting).values(state="withdrawn"))
        finished.mark_unfinished(db, clip.video)
    clip.state = "queued"
    queue.hand_to(db, clip, surgeon, first=True)
