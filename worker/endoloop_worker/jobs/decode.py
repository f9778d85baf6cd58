"""Making a video's index, stills and playable copy: when it is new, and after each new mask."""

import numpy as np

from endoloop.core.jobs import service as jobs
from endoloop.core.kinds import kind_of
from endoloop.core.masking.service import delete_derived_files
from endoloop.core.videos import holds
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.progress import part_of
from endoloop.media.colours import COLOURS, mean_colours
from endoloop.media.fingerprints import fingerprint
from endoloop.media.ingest import THUMBNAILS, ingest
from endoloop.media.sources.joining import Part
from endoloop.media.sources.opening import left_out_of
from endoloop_worker.runtime.job import RunningJob

# The stills and the playable copy each take up to about as much as their source.
_SPACE_PER_SOURCE_BYTE = 2
_FINGERPRINT_SHARE = 0.02


def run(job: RunningJob) -> None:
    with job.reading() as db:
        video = db.get_one(VideoRow, job.subject_id)
        sample_rate, kind = video.project.sample_rate, kind_of(video.project)
    parts = [
        Part(job.storage.path(keys.source(video.id, place)), name)
        for place, name in enumerate(video.source_names)
    ]
    if video.frames is None and _is_held_as_duplicate(job, parts):
        return
    source_bytes = sum(part.path.stat().st_size for part in parts)
    job.storage.require_space(_SPACE_PER_SOURCE_BYTE * source_bytes)

    with job.storage.scratch() as folder:
        index = ingest(
            parts,
            folder,
            sample_rate=sample_rate,
            playable=kind.is_played,
            mask=video.mask,
            earlier=frame_index(job.storage, video) if video.is_being_masked else None,
            report=job.stage("Masking" if video.mask else "Decoding", _FINGERPRINT_SHARE),
        )
        if video.is_being_masked:
            with job.writing():  # Again, in case the server stopped just as the mask was saved.
                delete_derived_files(job.storage, video.id)
        if not kind.is_played:
            np.save(folder / COLOURS, mean_colours(folder / THUMBNAILS))
        left_out = (
            [] if video.is_being_masked else [x for part in parts for x in left_out_of(*part)]
        )
        made = {keys.media(video.id, path.name): path for path in folder.iterdir()}
        with job.storing(made) as db:
            for key, path in made.items():
                db.storage.put(key, path)
            video = db.get_one(VideoRow, job.subject_id)
            if video.is_being_masked:
                jobs.finish(video.job, "done")
                video.is_being_masked = False
                holds.encode(db, video)
            else:
                video.left_out = left_out
                holds.admit_unless_held(db, video, index)


def _is_held_as_duplicate(job: RunningJob, parts: list[Part]) -> bool:
    report = job.stage("Looking for duplicates", 0, _FINGERPRINT_SHARE)
    fingerprints = [
        fingerprint(*part, part_of(report, place / len(parts), (place + 1) / len(parts)))
        for place, part in enumerate(parts)
    ]
    with job.writing() as db:
        return holds.hold_if_duplicate(db, db.get_one(VideoRow, job.subject_id), fingerprints)
