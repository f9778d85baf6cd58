"""A study as the worklist and the reader show it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from endoloop.capsule.reader import readings, stopping
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import find_review, holder_of, kept_reading, reviewer_of
from endoloop.capsule.reader.schemas import (
    Dismissal,
    Finding,
    Reading,
    Review,
    Segment,
    StudyStatus,
)
from endoloop.capsule.reader.tables import ReadingRow, ReviewRow
from endoloop.core.videos.files import frame_index, pictures_path
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.media.colours import COLOURS
from endoloop.methods.ranges import count_frames
from endoloop.methods.segments import Segmentation


def is_model_hidden(video: VideoRow, review: ReviewRow | None) -> bool:
    """Flags would steer a held-out study's reader, and so flatter the model measured on it."""
    return review.is_blind if review and review.is_signed else video.split != "train"


def study_statuses(db: Transaction, studies: Iterable[StudyLabels]) -> dict[int, StudyStatus]:
    """By video, in order. A study has none until it has been segmented."""
    by_id = {study.video.id: study for study in studies}
    best = readings.best_readings(db, (study.video for study in by_id.values()))
    return {each: _status(study, best[each]) for each, study in by_id.items() if each in best}


def _status(study: StudyLabels, best: ReadingRow) -> StudyStatus:
    video, review = study.video, study.review
    shown, is_signed = kept_reading(review) or best, bool(review and review.is_signed)
    model_hidden = is_model_hidden(video, review)
    model, reviewer = None if model_hidden else shown.model, reviewer_of(video, review)
    return StudyStatus(
        video_id=video.id,
        state="signed" if is_signed else "in_review" if reviewer else "ready",
        reading_id=shown.id,
        newer_reading_id=None if shown is best or is_signed or model_hidden else best.id,
        model_version=model.version if model else None,
        model_hidden=model_hidden,
        calibrated=model is not None and model.threshold is not None,
        by_suspected_blood=shown.by_suspected_blood and not model_hidden,
        frames_read=shown.frames_read,
        segments=shown.segments,
        flagged=shown.flagged if model else 0,
        reviewer=reviewer,
        holder=holder_of(video, review),
        lesions=len(study.lesions),
        frames_seen=count_frames(review.seen) if review else 0,
    )


def _place_in(review: ReviewRow, reading_id: int) -> dict[str, Any] | None:
    """Another reading has another order, and resuming in it would skip its likeliest frames."""
    place = dict(review.place or {})
    return place if place.pop("reading_id", None) == reading_id else None


def describe_review(db: Transaction, video: VideoRow) -> Review:
    labels = StudyLabels(db, video)
    status = study_statuses(db, [labels]).get(video.id)
    if status is None:
        raise ConflictError(f"“{video.name}” has not been processed yet.")
    review = labels.review or ReviewRow(
        seen=[], bookmarks=[], landmarks={}, landmarks_revision=0, seconds=0
    )
    dismissed = defaultdict(list)
    for each in labels.verdicts:
        if each.kind != "finding" and each.source == "reviewed":
            dismissed[each.key, each.kind].append((each.start_frame, each.end_frame))
    return Review.of(
        review,
        **dict(status),
        place=_place_in(review, status.reading_id),
        findings=[Finding.of(finding) for finding in labels.findings],
        dismissals=[
            Dismissal(key=key, kind=kind, frames=frames)
            for (key, kind), frames in dismissed.items()
        ],
    )


def describe_reading(db: Transaction, reading: ReadingRow) -> Reading:
    video, found = reading.video, readings.load(db, reading)
    if is_hidden := is_model_hidden(video, find_review(db, video)):
        found = Segmentation(found.boundaries, found.look_alikes)
    index, flags = frame_index(db.storage, video), found.flags(reading.model)
    ranked = found.ranked_frames().tolist()
    scores = [] if found.scores is None else found.scores[: reading.segments].tolist()
    colours = np.load(pictures_path(db.storage, video, COLOURS))
    return Reading(
        id=reading.id,
        segments=[
            Segment(
                start_frame=start,
                end_frame=end,
                score=scores[place] if place < len(scores) else None,
                flagged=bool(flags[place]),
                ranked_frames=ranked[start:end],
            )
            for place, (start, end) in enumerate(pairwise(found.boundaries.tolist()))
        ],
        reading_order=found.reading_order().tolist(),
        look_alike_starts=found.look_alikes[:-1].tolist(),
        colours=[f"#{colour.tobytes().hex()}" for colour in colours],
        capture_times_s=None if index.capture_times_s is None else index.capture_times_s.tolist(),
        outlook=None if is_hidden else stopping.outlook(db, reading),
    )
