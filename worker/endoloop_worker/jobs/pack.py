"""Putting an encoder's weights where the server can stream them into a bundle."""

from endoloop.core.training.bundles.exports import keep_packed, packed_files
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop_worker.bundle import pack_encoder
from endoloop_worker.jobs.encoding import Encoding
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    with job.reading() as db:
        row = db.get_one(EncoderRow, job.subject_id)
    job.stage("Packing the encoder")
    # Loading it shows that this worker's weights are those that the models were trained on.
    encoder = Encoding(job, row).encoder
    with job.storage.scratch() as folder:
        spec = pack_encoder(encoder.spec, folder, source=row.spec["name"])
        files = packed_files(row.project_id, row.id, folder)
        with job.storage.sending_ahead(files), job.publishing() as db:
            keep_packed(db.storage, row, spec, folder)
