"""A new video is held until someone lets it in: a duplicate or a damaged one until an admin keeps
it, and then any that may show a face or a name until it is released."""

from collections.abc import Sequence

from endoloop.core.jobs import service as jobs
from endoloop.core.kinds import kind_of
from endoloop.core.release.tables import ScreeningRow
from endoloop.core.videos import duplicates
from endoloop.core.videos.tables import HoldReason, VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.media.index import FrameIndex
from endoloop.media.ingest import INDEX


def hold_if_duplicate(db: Transaction, video: VideoRow, fingerprints: Sequence[str | None]) -> bool:
    """In one commit, so that an erasure of the original cannot come before its name is stored."""
    if repetition := duplicates.claim_footage(db, video, fingerprints):
        _hold(video, "duplicate", repetition)
    return bool(repetition)


def admit_unless_held(db: Transaction, video: VideoRow, index: FrameIndex) -> None:
    """Ends the job that has decoded it. Its files stay, so keeping it takes no second decoding."""
    db.lock(video)  # It may be released as anonymous at this moment.
    video.gaps, video.lost_frames = [gap._asdict() for gap in index.gaps], index.lost_frames
    if damage := index.damage:
        _hold(video, "damage", f"{damage[0].upper()}{damage[1:]}.")
    else:
        jobs.finish(video.job, "done")
        _accept_footage(db, video, index)


def keep(db: Transaction, video: VideoRow) -> None:
    """A duplicate or a damaged one. That does not release it."""
    reason, video.held_for = video.held_for, None
    if reason == "duplicate":
        duplicates.allow(video)
        video.job = jobs.enqueue(db, "decode", video.project_id, video.id)
    else:
        _accept_footage(db, video, FrameIndex.load(db.storage.path(keys.media(video.id, INDEX))))


def admit(db: Transaction, video: VideoRow) -> None:
    video.held_for = None
    kind_of(video.project).footage.prepare(db, video)


def encode(db: Transaction, video: VideoRow) -> None:
    """Once it has the pictures that members see."""
    video.job = jobs.enqueue(db, "encode", video.project_id, video.id)


def _hold(video: VideoRow, reason: HoldReason, explanation: str) -> None:
    video.held_for = reason
    jobs.finish(video.job, "failed", explanation)


def _accept_footage(db: Transaction, video: VideoRow, index: FrameIndex) -> None:
    video.frames, video.duration_s = index.frames, index.duration_s
    video.width, video.height = index.width, index.height
    if video.awaits_release:
        video.held_for = "release"
        db.add(ScreeningRow(video_id=video.id))
        video.job = jobs.enqueue(db, "screen", video.project_id, video.id)
    else:
        encode(db, video)
        admit(db, video)
