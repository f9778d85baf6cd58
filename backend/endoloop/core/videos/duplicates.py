"""Footage that a project has twice is labelled twice, and may be trained on and validated with."""

import json
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Text, cast, or_, select

from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction


def claim_footage(
    db: Transaction, video: VideoRow, fingerprints: Sequence[str | None]
) -> str | None:
    """Record the fingerprint of each of its files. For a duplicate, say what it repeats."""
    db.lock(video.project)
    video.fingerprints = [each for each in fingerprints if each]
    if video.allow_duplicate or not (repetition := _find_repetition(db, video, fingerprints)):
        return None
    video.repeated_source, video.original_id, original = repetition
    return _explain(video, original)


def allow(video: VideoRow) -> None:
    """Its failed job stays behind, where no erasure would look for the original's name."""
    _explain(video, "another video")
    video.allow_duplicate = True
    video.original_id = video.repeated_source = None


def restate_reasons(db: Transaction, original: VideoRow, *, is_erased: bool = False) -> None:
    """Of the videos held back for it, once its name or patient code no longer holds."""
    described = "a video that has since been deleted" if is_erased else _describe(original)
    for video in db.scalars(select(VideoRow).filter_by(original_id=original.id)):
        _explain(video, described)


def shares_footage_with(video: VideoRow) -> ColumnElement[bool]:
    fingerprints = cast(VideoRow.fingerprints, Text)
    return or_(
        VideoRow.id == video.original_id,
        VideoRow.original_id == video.id,
        *(fingerprints.contains(json.dumps(x), autoescape=True) for x in video.fingerprints),
    )


def _explain(video: VideoRow, original: str) -> str:
    video.job.named_failure = f"{video.repeated_source} repeats footage of {original}."
    video.job.failure = reason = f"It repeats footage of {original}."
    return reason


def _describe(video: VideoRow) -> str:
    return f"“{video.name}” (patient {video.patient_code})"


def _find_repetition(
    db: Transaction, video: VideoRow, fingerprints: Sequence[str | None]
) -> tuple[str, int | None, str] | None:
    """The file that repeats something, the other video that it repeats, and that in words."""
    others = select(VideoRow).filter_by(project_id=video.project_id).order_by(VideoRow.id.desc())
    known: dict[str, tuple[int | None, str]] = {
        fingerprint: (other.id, _describe(other))
        for other in db.scalars(others)
        if other is not video
        if other.frames is not None or other.state == "processing" or other.held_for == "damage"
        for fingerprint in other.fingerprints
    }
    parts = zip(video.source_names, fingerprints, strict=True)
    for place, (name, fingerprint) in enumerate(parts, 1):
        if fingerprint in known:
            return name, *known[fingerprint]
        if fingerprint:
            known[fingerprint] = None, f"part {place}, an earlier part of this video"
    return None
