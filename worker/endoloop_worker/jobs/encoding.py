"""The encoder that a job works with, and one chunk's worth of work."""

from dataclasses import dataclass
from time import monotonic

import numpy as np

from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos import chunks
from endoloop.core.videos.tables import ChunkRow
from endoloop.kit import keys
from endoloop.kit.progress import Progress
from endoloop.media.ingest import STILLS
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills
from endoloop_worker.runtime.job import RunningJob


@dataclass(frozen=True)
class Encoding:
    project_id: int
    tuned_encoder: str | None
    """The key of a fine-tuned encoder's folder; None for the pretrained one."""
    encoder: Encoder

    @property
    def version(self) -> str:
        return self.encoder.version


def load_encoding(
    job: RunningJob, default: EncoderSpec, project_id: int, tuned_encoder: str | None
) -> Encoding:
    name = str(job.storage.path(tuned_encoder)) if tuned_encoder else job.settings.encoder
    spec = default.but(name=name, precision=job.settings.precision)
    return Encoding(project_id, tuned_encoder, Encoder(spec))


def encode_chunk(job: RunningJob, encoding: Encoding, chunk: ChunkRow, report: Progress) -> None:
    stills = job.storage.path(keys.media(chunk.video_id, STILLS))
    with job.unless_deleted(chunk.video_id), job.storage.scratch() as folder:
        draft, started = folder / "chunk.npy", monotonic()
        encode_stills(encoding.encoder, stills, draft, report, chunks.samples_of(chunk))
        seconds, samples = monotonic() - started, len(np.load(draft, mmap_mode="r"))
        with job.writing() as db:
            if chunks.strike_off(db, chunk):
                db.storage.put(keys.chunk(chunk.video_id, chunk.version, chunk.number), draft)
            row = db.get_one(JobRow, job.id)
            row.encoded_samples += samples
            row.encoding_s += seconds
