"""The encoder that a job works with, and one chunk's worth of work."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

import numpy as np
from safetensors.numpy import load_file, save_file

from endoloop.core.jobs.tables import JobRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.videos import chunks
from endoloop.core.videos.tables import ChunkRow, VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.progress import Progress
from endoloop.media.ingest import STILLS
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.calibration import Calibration, calibrate
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills
from endoloop_worker.runtime.job import RunningJob


class Encoding:
    """An encoder's record. Its network is loaded only when something has to be encoded."""

    def __init__(self, job: RunningJob, row: EncoderRow, loaded: Encoder | None = None) -> None:
        assert row.version, "`settle` comes first."
        self.row, self.version, self.project_id = row, row.version, row.project_id
        self.spec = _located(job, row, EncoderSpec(**row.spec))
        self._job, self._encoder = job, loaded

    @property
    def calibration(self) -> Calibration:
        path = self._job.storage.path(keys.calibration(self.project_id, self.row.id))
        return load_file(path) if path.exists() else {}

    @property
    def encoder(self) -> Encoder:
        if self._encoder is None:
            with _naming_it(self._job, self.row):
                self._encoder = Encoder(self.spec, self.calibration)
        # Float32 stands in for an int8 that nothing can make again: that of release 0.1.0, or one
        # whose calibration was erased.
        stands_in = not self.version.endswith(self.spec.precision)
        if self._encoder.version != self.version and not stands_in:
            raise ConflictError(
                f"The weights of {self.row.label} on this worker are not those that made this "
                "project’s features. Put the earlier ones back, or change the encoder in the "
                "project’s Settings and run a round."
            )
        return self._encoder


def settle(
    job: RunningJob, row: EncoderRow, default: EncoderSpec, video_ids: Sequence[int]
) -> Encoding:
    """At its first use, fix what was left open, and calibrate it on the first of the videos.

    Of workers that race, the first to finish decides for all. The calibration holds only the
    ranges of activations, so it stays when that video is masked, as weights do.
    """
    if row.version:
        return Encoding(job, row)
    spec, calibration = asked_spec(job, row, default), {}
    with _naming_it(job, row):
        for video_id in video_ids:
            with job.unless_deleted(video_id):
                calibration = calibrate(spec, job.storage.path(keys.media(video_id, STILLS)))
                break
        else:
            raise ConflictError("The videos to encode have been deleted.")
        encoder = Encoder(spec, calibration)
    with job.writing() as db:
        db.lock(row := db.get_one(EncoderRow, row.id))
        if row.version:
            return Encoding(job, row)
        if not calibration or db.get(VideoRow, video_id) is not None:
            if calibration:
                row.calibrated_on_id = video_id
                with db.storage.writing(keys.calibration(row.project_id, row.id)) as path:
                    save_file(calibration, path)
            row.spec = encoder.spec.model_dump(mode="json") | {"name": row.spec["name"]}
            row.version = encoder.version
            return Encoding(job, row, encoder)
    return settle(job, row, default, [each for each in video_ids if each != video_id])


def asked_spec(job: RunningJob, row: EncoderRow, default: EncoderSpec) -> EncoderSpec:
    """A record that names its pooling is whole. Any other is a change to the kind's default."""
    if "pooling" in row.spec:
        return _located(job, row, EncoderSpec(**row.spec))
    return _located(job, row, default.but(**row.spec))


def try_without_footage(job: RunningJob, row: EncoderRow, default: EncoderSpec) -> None:
    with _naming_it(job, row):
        Encoder(asked_spec(job, row, default).but(precision="float32"))


def encode_chunk(job: RunningJob, encoding: Encoding, chunk: ChunkRow, report: Progress) -> None:
    key, encoder = keys.chunk(chunk.video_id, chunk.version, chunk.number), encoding.encoder
    with job.unless_deleted(chunk.video_id), job.storage.scratch() as folder:
        stills = job.storage.path(keys.media(chunk.video_id, STILLS))
        draft, started = folder / "chunk.npy", monotonic()
        encode_stills(encoder, stills, draft, report, chunks.samples_of(chunk))
        seconds, samples = monotonic() - started, len(np.load(draft, mmap_mode="r"))
        with job.storing({key: draft}) as db:
            if chunks.strike_off(db, chunk):
                db.storage.put(key, draft)
            db.get_one(JobRow, job.id).encoding_s += seconds
            note_speed(db, encoding, samples, seconds)


def note_speed(db: Transaction, encoding: Encoding, samples: int, seconds: float) -> None:
    row = db.get_one(EncoderRow, encoding.row.id)
    db.lock(row)
    row.encoded_samples += samples
    row.encoding_s += seconds


def _located(job: RunningJob, row: EncoderRow, spec: EncoderSpec) -> EncoderSpec:
    return spec.but(name=str(job.storage.path(row.weights))) if row.weights else spec


@contextmanager
def _naming_it(job: RunningJob, row: EncoderRow) -> Iterator[None]:
    """A refusal names the file that the admin gave, and not its copy."""
    try:
        yield
    except InputError as error:
        if not row.weights:
            raise
        copy = str(job.storage.path(row.weights))
        raise InputError(str(error).replace(copy, row.spec["name"])) from error
