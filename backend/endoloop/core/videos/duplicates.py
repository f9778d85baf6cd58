"""Footage that a project has twice is labelled twice, and may be trained on and validated with."""

from collections.abc import Sequence

from sqlalchemy import select

from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos.service import list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import InputError

_REPEATS = " repeats footage of "


def claim_footage(
    db: Transaction, video: VideoRow, fingerprints: Sequence[str | None]
) -> InputError | None:
    """Record the fingerprint of each of its files, or hold the video back and say why."""
    db.lock(video.project)
    repetition = None if video.allow_duplicate else _repetition(db, video, fingerprints)
    video.is_duplicate = repetition is not None
    video.fingerprints = [] if repetition else [each for each in fingerprints if each]
    return InputError(repetition) if repetition else None


def is_held_back_for(video: VideoRow, original: VideoRow) -> bool:
    return (video.job.failure or "").endswith(f"{_REPEATS}{_describe(original)}.")


def forget_original(db: Transaction, erased: VideoRow) -> None:
    """Take it out of the reasons for holding videos back, which may use a former name of it."""
    others = tuple(
        f"{_describe(each)}." for each in list_videos(db, erased.project) if each is not erased
    )
    names_a_video = JobRow.failure.contains(f"{_REPEATS}“")
    for job in db.scalars(
        select(JobRow).filter_by(project_id=erased.project_id).where(names_a_video)
    ):
        name, _, original = (job.failure or "").partition(_REPEATS)
        if original not in others:
            job.failure = f"{name}{_REPEATS}a video that has since been deleted or renamed."


def _describe(video: VideoRow) -> str:
    return f"“{video.name}” (patient {video.patient_code})"


def _repetition(db: Transaction, video: VideoRow, fingerprints: Sequence[str | None]) -> str | None:
    known = {
        fingerprint: _describe(other)
        for other in reversed(list_videos(db, video.project))
        if other is not video and (other.frames is not None or other.state == "processing")
        for fingerprint in other.fingerprints
    }
    for name, fingerprint in zip(video.source_names, fingerprints, strict=True):
        if fingerprint in known:
            return f"{name}{_REPEATS}{known[fingerprint]}."
        if fingerprint:
            known[fingerprint] = f"{name}, an earlier part of this video"
    return None
