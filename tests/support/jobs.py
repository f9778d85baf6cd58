from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from sqlalchemy import select

from endoloop.core.jobs import leases
from endoloop.core.jobs.tables import JobRow
from endoloop_worker.capsule.training import TrainingSettings
from endoloop_worker.runtime.execution import perform
from endoloop_worker.surgical.network import NetworkShape
from endoloop_worker.training.checkpoints import CHECKPOINT_FILE


@contextmanager
def small_models():
    """Training would be most of a test's time. The wheel's demo trains in full."""
    narrow = partial(NetworkShape, hidden_width=32)
    brief = partial(TrainingSettings, fewest_steps=20)
    with (
        patch("endoloop_worker.surgical.training.NetworkShape", narrow),
        patch("endoloop_worker.surgical.finetuning.NetworkShape", narrow),
        patch("endoloop_worker.jobs.capsule.TrainingSettings", brief),
    ):
        yield


def save_checkpoint(folder, content):
    """As training does, for a test that stands in for it."""
    (folder / "draft").write_bytes(content)
    (folder / "draft").replace(folder / CHECKPOINT_FILE)


@small_models()
def run_queued_jobs(installation):
    """In this process, oldest first, until none is left."""
    while True:
        with installation.transaction() as db:
            waiting = select(JobRow.id).where(JobRow.state == "queued").order_by(JobRow.id)
            job_id = db.scalar(waiting.limit(1))
            lease = job_id and leases.claim(db, job_id)
        if not lease:
            return
        perform(installation, lease)
