import os
import sqlite3
import threading
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from endoloop.core.jobs import broker, leases
from endoloop.kit import db as database
from endoloop.kit.db import Transaction
from endoloop.kit.storage import Storage
from endoloop_worker.runtime.housekeeping import Sweeper, delete_abandoned_scratch, repeat


@pytest.fixture
def state_of_a_running_job(admin, installation, surgical, plain_video):
    job = admin.add_video(surgical, plain_video)["job"]
    with installation.transaction() as db:
        leases.claim(db, job["id"])
    yield lambda: admin.get(f"/jobs/{job['id']}")["state"]
    admin.post(f"/jobs/{job['id']}/cancellation")


@pytest.mark.both_databases
def test_a_worker_whose_clock_is_ahead_takes_nobodys_job(
    installation, state_of_a_running_job, monkeypatch
):
    class Tomorrow(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    with monkeypatch.context() as patch, installation.transaction() as db:
        patch.setattr(database, "datetime", Tomorrow)
        leases.sweep(db)
    # With SQLite there is one machine, and its clock is the database's.
    is_shared = installation.engine.dialect.name == "postgresql"
    assert state_of_a_running_job() == ("running" if is_shared else "queued")


@pytest.mark.both_databases
def test_after_an_outage_workers_get_a_whole_lease_to_renew_theirs(
    installation, state_of_a_running_job, monkeypatch
):
    sweeper, start, states = Sweeper(installation), database.now(), []
    for seconds in (0, 600, 620, 640, 660):
        moment = start + timedelta(seconds=seconds)
        monkeypatch.setattr(Transaction, "clock", lambda _db, moment=moment: moment)
        sweeper.sweep()
        states.append(state_of_a_running_job())
    assert states == [*["running"] * 4, "queued"]


def test_a_chore_that_fails_is_tried_again(caplog):
    tries = iter([0, 1])
    succeeded = threading.Event()

    def chore():
        if 1 / next(tries):
            succeeded.set()
            threading.Event().wait()

    repeat(chore, every_s=0)
    assert succeeded.wait(60)
    assert "Housekeeping failed" in caplog.text


def test_the_embedded_broker_keeps_only_undelivered_messages(tmp_path):
    url = f"sqla+sqlite:///{tmp_path / 'broker.db'}"
    for job_id in (1, 2):
        broker.wake_worker(url, job_id, "media")
    with broker.celery_app(url).connection_for_read() as connection:
        assert connection.default_channel.basic_get("media", no_ack=True)
    broker.tidy(url)
    with closing(sqlite3.connect(tmp_path / "broker.db")) as stored:
        assert stored.execute("SELECT visible FROM kombu_message").fetchall() == [(1,)]


def test_scratch_is_deleted_only_when_nothing_in_it_has_been_written_for_long(tmp_path):
    for name in ("abandoned", "copying", "jobs"):
        (draft := tmp_path / "scratch" / name / "draft").parent.mkdir(parents=True)
        draft.touch()
        os.utime(draft.parent, (0, 0))
        if name != "copying":
            os.utime(draft, (0, 0))
    delete_abandoned_scratch(Storage(tmp_path))
    assert {each.name for each in (tmp_path / "scratch").iterdir()} == {"copying", "jobs"}
