"""Making the descriptors that a study lacks, from its features. It needs no torch."""

from contextlib import suppress

import numpy as np

from endoloop.capsule.similar import descriptors
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.methods.segments import frames_in
from endoloop_worker.capsule.descriptors import describe_frames
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    catch_up(job, job.subject_id, job.stage("Indexing frames"))
    with job.publishing():
        pass


def catch_up(job: RunningJob, video_id: int, report: Progress = ignore_progress) -> None:
    """Also deletes those whose features have been cleared."""
    with job.reading() as db:
        if (video := db.get(VideoRow, video_id)) is None:
            return
        stored = set(db.storage.keys_in(keys.all_descriptors(video_id)))
        versions = descriptors.encoded_by(db, video)
        due = [version for version in versions if descriptors.is_due(db, video, version)]
    for key in stored - {keys.descriptors(video_id, version) for version in versions}:
        job.storage.delete(key)
    for version in due:
        with suppress(FileNotFoundError):  # A mask or an erasure has taken the features.
            _describe(job, video, version, report)


def _describe(job: RunningJob, video: VideoRow, version: str, report: Progress) -> None:
    features = np.load(job.storage.path(keys.features(video.id, version)), mmap_mode="r")
    described = describe_frames(features, frames_in(video.blanks, len(features)), report)
    with job.storage.scratch() as folder:
        np.save(draft := folder / "descriptors.npy", described)
        with job.storing({(key := keys.descriptors(video.id, version)): draft}) as db:
            today = db.get(VideoRow, video.id, with_for_update=True)
            if today and today.mask_revision == video.mask_revision:
                db.storage.put(key, draft)
