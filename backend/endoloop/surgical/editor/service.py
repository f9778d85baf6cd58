"""Edits. Each names the revision that its author saw, so none overwrites another's unseen."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError, InputError, NotFoundError
from endoloop.methods.labels import DEFINITE
from endoloop.surgical.editor.schemas import NewEdit
from endoloop.surgical.editor.timeline import revision
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue import follow_ups
from endoloop.surgical.queue.schemas import Span
from endoloop.surgical.queue.service import MAX_SECONDS_PER_STEP


def edit(db: Transaction, video: VideoRow, new: NewEdit, by: UserRow) -> None:
    db.lock(video)
    stored = _own_edit(db, video, new.key, by)
    # A retry may find its own edit in place, but no other since: its reply would hide that one.
    _require_revision(db, video, new.revision + len(stored))
    if stored:
        return
    _check_spans(new.spans, frame_index(db.storage, video).frames, must_cover=new.confirms)
    labels = [
        LabelRow(
            video_id=video.id,
            start_frame=span.start_frame,
            end_frame=span.end_frame,
            phase_id=get_phase(video.project, span.phase_id).id,
            source="confirmed" if new.confirms else "edited",
            author_id=by.id,
            batch=new.key,
        )
        for span in new.spans
    ]
    labels[0].seconds = min(new.seconds, MAX_SECONDS_PER_STEP)
    db.add_all(labels)
    follow_ups.refresh(db, video)


def undo(db: Transaction, video: VideoRow, key: UUID, seen_revision: int, by: UserRow) -> None:
    db.lock(video)
    labels = _own_edit(db, video, key, by)
    if not labels:
        raise NotFoundError("You made no such edit.")
    is_retry = labels[0].retracted_at is not None
    _require_revision(db, video, seen_revision + is_retry * len(labels))
    for label in labels:
        label.retracted_at = label.retracted_at or now()
    follow_ups.refresh(db, video)


def _own_edit(db: Transaction, video: VideoRow, key: UUID, by: UserRow) -> Sequence[LabelRow]:
    return db.scalars(
        select(LabelRow)
        .where(LabelRow.batch == key, LabelRow.video_id == video.id, LabelRow.author_id == by.id)
        .where(LabelRow.source.in_(["edited", "confirmed"]))
    ).all()


def _require_revision(db: Transaction, video: VideoRow, expected: int) -> None:
    if revision(db, video) != expected:
        definite = select(LabelRow).where(
            LabelRow.video_id == video.id, LabelRow.source.in_(DEFINITE)
        )
        labels = db.scalars(definite)
        last = max(labels, key=lambda label: label.retracted_at or label.created_at, default=None)
        who = last.author.name if last and last.author else "Someone"
        raise ConflictError(f"{who} has changed this timeline since you last saw it.")


def _check_spans(spans: Sequence[Span], frames: int, *, must_cover: bool) -> None:
    covered_until = 0
    for span in sorted(spans, key=lambda span: span.start_frame):
        if not covered_until <= span.start_frame < span.end_frame <= frames:
            raise InputError(
                f"Frames {span.start_frame} to {span.end_frame} overlap another span, "
                f"or are no range of the video's {frames} frames."
            )
        covered_until = span.end_frame
    if must_cover and sum(span.end_frame - span.start_frame for span in spans) < frames:
        raise InputError("Every frame needs a phase before the operation can be confirmed.")
