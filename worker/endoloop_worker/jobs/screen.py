"""Proposing what to hide in a video that is held for release."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress

from endoloop.core.kinds import kind_of
from endoloop.core.release.proposals import list_corrections, store_proposal
from endoloop.core.training.encoders import service as encoders
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.errors import EndoloopError
from endoloop.media.ingest import STILLS, THUMBNAILS
from endoloop.media.masking import Mask
from endoloop.methods.screening import Correction
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.jobs.encoding import asked_spec
from endoloop_worker.jobs.kinds import LOOPS
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.screening.corrections import MOST_VIDEOS, Lesson, Record, lesson_from
from endoloop_worker.screening.looks import screening_encoder
from endoloop_worker.screening.proposal import propose

logger = logging.getLogger(__name__)


def run(job: RunningJob) -> None:
    with job.reading() as db:
        video = db.get_one(VideoRow, job.subject_id)
        kind = kind_of(video.project)
        corrections = list_corrections(db, video.project_id, MOST_VIDEOS)
    job.stage("Loading the encoder")
    encoder = _encoder(job, video)
    proposal, record = propose(
        frame_index(job.storage, video),
        job.storage.path(keys.media(video.id, THUMBNAILS)),
        job.storage.path(keys.media(video.id, STILLS)),
        encoder,
        is_swallowed=kind.is_swallowed,
        lessons=list(_lessons(job, corrections)),
        report=job.stage("Looking for what to hide"),
    )
    with job.storage.scratch() as folder:
        key, draft = keys.screening(video.id), folder / "screening.npz"
        record.save(draft)
        with job.storage.sending_ahead({key: draft}), job.publishing() as db:
            store_proposal(db, db.get_one(VideoRow, video.id), proposal)
            db.storage.put(key, draft)


def _encoder(job: RunningJob, video: VideoRow) -> Encoder | None:
    """As it was before any fine-tuning, which forgets rooms and would outdate every lesson."""
    with job.reading() as db:
        row = encoders.current(db, video.project_id)
        while row.tuned_from:
            row = row.tuned_from
    try:
        return screening_encoder(asked_spec(job, row, LOOPS[video.project.kind].ENCODER))
    except EndoloopError:
        logger.warning("Screening by colour alone, as the encoder did not load", exc_info=True)
        return None


def _lessons(job: RunningJob, corrections: Sequence[Correction]) -> Iterator[Lesson]:
    for each in corrections:
        with suppress(FileNotFoundError):  # The video has been deleted meanwhile.
            record = Record.load(job.storage.path(keys.screening(each.video_id)))
            yield lesson_from(record, Mask(each.regions, each.blanks))
