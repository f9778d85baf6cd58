"""Encoding in chunks: shared between workers, resumed after a restart, and cleared."""

from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import select

from endoloop.core.jobs import leases, presence
from endoloop.core.jobs.tables import JobRow
from endoloop.core.videos import chunks
from endoloop.kit import keys
from endoloop.media.ingest import STILLS
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills
from endoloop_worker.jobs import encoding
from endoloop_worker.runtime.execution import perform
from endoloop_worker.surgical.encoder import DEFAULT_SPEC

STARTS = [0, 16, 32, 48]


class PowerCut(BaseException):
    pass


@pytest.fixture
def chunks_begun(monkeypatch):
    """The first sample of each chunk begun. `before` maps one to what happens as it begins."""

    class Begun(list):
        def __init__(self):
            self.before = {}

    def encode(encoder, stills, out, report, samples):
        begun.append(samples.start)
        begun.before.pop(samples.start, lambda: None)()
        encode_stills(encoder, stills, out, report, samples)

    begun = Begun()
    monkeypatch.setattr(chunks, "CHUNK_SAMPLES", 16)
    monkeypatch.setattr(presence, "_GONE_AFTER", timedelta(hours=1))  # Ours announce only once.
    monkeypatch.setattr(encoding, "encode_stills", encode)
    return begun


@pytest.fixture
def run_next(installation):
    def run(kind):
        with installation.transaction() as db:
            queued = select(JobRow.id).where(JobRow.state == "queued", JobRow.kind == kind)
            lease = leases.claim(db, db.scalar(queued.order_by(JobRow.id.desc())))
        perform(installation, lease)

    return run


@pytest.fixture
def decoded(admin, surgical, plain_video, run_next):
    video = admin.add_video(surgical, plain_video)
    run_next("decode")
    return video


@pytest.fixture
def expect_features(admin, installation, decoded, tiny_encoder, tmp_path):
    def expect():
        assert admin.get(f"/videos/{decoded['id']}")["state"] == "ready"
        stills = installation.storage.path(keys.media(decoded["id"], STILLS))
        encode_stills(
            Encoder(DEFAULT_SPEC.but(name=str(tiny_encoder))), stills, tmp_path / "whole.npy"
        )
        (stored,) = installation.storage.path(keys.all_features(decoded["id"])).iterdir()
        np.testing.assert_array_equal(np.load(stored), np.load(tmp_path / "whole.npy"))

    return expect


def cut_power():
    raise PowerCut


def test_a_restart_repeats_one_chunk(installation, chunks_begun, run_next, expect_features):
    chunks_begun.before[32] = cut_power
    with pytest.raises(PowerCut):
        run_next("encode")
    with installation.transaction() as db:
        for job in db.scalars(select(JobRow).where(JobRow.state == "running")):
            leases.requeue(db, job)
    run_next("encode")
    assert chunks_begun == [0, 16, 32, 32, 48]
    expect_features()


@pytest.mark.both_databases
def test_an_idle_worker_takes_over_chunks_and_one_that_dies_gives_its_back(
    installation, chunks_begun, run_next, expect_features
):
    def assist_and_die():
        with pytest.raises(PowerCut):
            run_next("assist")
        with installation.transaction() as db:
            assistant = (JobRow.kind == "assist") & (JobRow.state == "running")
            job = db.scalars(select(JobRow).where(assistant)).one()
            job.state = "failed"
            for name in "ab":
                presence.leave(db, name)

    with installation.transaction() as db:
        for name in "ab":
            presence.announce(db, name, "model")
    chunks_begun.before |= {0: assist_and_die, 48: cut_power}
    run_next("encode")
    assert chunks_begun == [*STARTS, 48]
    expect_features()


def test_a_video_deleted_while_a_round_encodes_it_is_left_out(
    admin, surgical, add_ready, chunks_begun, finish_round, installation
):
    kept, gone = add_ready(surgical, "kept"), add_ready(surgical, "gone")
    admin.import_phases(surgical, kept, [(0, 60, 0), (60, 120, 3)])
    installation.storage.delete(keys.all_features(gone["id"]))
    chunks_begun.before[16] = lambda: admin.delete(f"/videos/{gone['id']}")
    assert finish_round(surgical)["model"]["training_video_ids"] == [kept["id"]]
    assert not chunks_begun.before
    assert not installation.storage.path(f"videos/{gone['id']}").exists()


def test_a_worker_started_midway_helps_but_gives_way_to_other_jobs(
    admin, surgical, plain_video, installation, chunks_begun, run_next, expect_features
):
    def start_workers():
        with installation.transaction() as db:
            for name in "ab":
                presence.announce(db, name, "model")

    def assist_while_a_video_waits():
        waiting = admin.add_video(surgical, plain_video, name="waiting")
        run_next("decode")
        run_next("assist")
        assert chunks_begun == STARTS[:3]
        job = admin.get(f"/videos/{waiting['id']}")["job"]
        admin.post(f"/jobs/{job['id']}/cancellation")
        run_next("assist")
        assert chunks_begun == STARTS

    chunks_begun.before |= {0: start_workers, 16: assist_while_a_video_waits}
    run_next("encode")
    assert not chunks_begun.before
    expect_features()


def test_a_model_held_back_meets_the_videos_added_during_its_round_once_activated(
    admin, surgical, add_ready, chunks_begun, finish_round, run_jobs, installation
):
    training, validation = add_ready(surgical, "a"), add_ready(surgical, "b", split="validation")
    for video in (training, validation):
        admin.import_phases(surgical, video, [(0, 60, 0), (60, 120, 3)])
    finish_round(surgical)
    admin.import_phases(surgical, training, [(0, 60, 3), (60, 120, 0)])
    installation.storage.delete(keys.all_features(training["id"]))
    added = []
    chunks_begun.before[16] = lambda: added.append(add_ready(surgical, "late"))
    model = finish_round(surgical)["model"]
    assert not model["active"]

    admin.post(f"/models/{model['id']}/activation")
    states = {
        each["name"]: each["state"] for each in admin.get(f"/projects/{surgical['id']}/videos")
    }
    assert states == {"a": "ready", "b": "ready", "late": "processing"}
    run_jobs()
    predictions = f"videos/{added[0]['id']}/predictions/{model['id']}.npz"
    assert installation.storage.path(predictions).exists()
