"""Sharing another job's encoding, on a worker that had nothing else to do."""

from sqlalchemy import select

from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.tables import JobRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.videos import chunks
from endoloop.core.videos.tables import ChunkRow
from endoloop.kit.db import Transaction
from endoloop_worker.jobs.encoding import Encoding, encode_chunk
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    wanted = select(EncoderRow).join(ChunkRow).where(chunks.wanted_by(job.subject_id))
    with job.reading() as db:
        encoder = db.scalar(wanted.limit(1))
    gave_way = encoder is not None and _share(job, Encoding(job, encoder))
    with job.publishing() as db:  # Each chunk was stored as it was finished.
        if gave_way:
            jobs.enqueue(db, "assist", db.get_one(JobRow, job.id).project_id, job.subject_id)


def _share(job: RunningJob, encoding: Encoding) -> bool:
    """True if it stopped early for a waiting job: a round's encoding can last hours."""
    while True:
        alike = chunks.wanted_by(job.subject_id) & (ChunkRow.version == encoding.version)
        with job.writing() as db:
            chunk = chunks.take(db, alike, job.id)
        if chunk is None:
            return False
        encode_chunk(job, encoding, chunk, job.stage("Encoding"))
        with job.reading() as db:
            if _is_other_work_waiting(db):
                return True


def _is_other_work_waiting(db: Transaction) -> bool:
    waiting = db.scalars(select(JobRow).where(JobRow.state == "queued", JobRow.kind != "assist"))
    return "model" in [each.queue for each in waiting]
