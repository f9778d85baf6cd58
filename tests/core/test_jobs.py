from datetime import timedelta
from multiprocessing.process import BaseProcess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from endoloop.core.jobs import leases, presence
from endoloop.core.jobs.tables import JobRow
from endoloop.kit.db import Base, now
from endoloop_worker.runtime.execution import perform
from endoloop_worker.runtime.supervisor import Supervisor

pytestmark = pytest.mark.both_databases


@pytest.fixture
def video(admin, surgical, plain_video):
    return admin.add_video(surgical, plain_video)


@pytest.fixture
def claim(installation, video):
    def claim_job():
        with installation.transaction() as db:
            return leases.claim(db, video["job"]["id"])

    return claim_job


@pytest.fixture
def lose_worker(installation, edit_rows):
    def lose():
        edit_rows("jobs", lease_ends_at=now() - timedelta(seconds=1))
        with installation.transaction() as db:
            leases.sweep(db)

    return lose


def test_a_repeated_message_starts_nothing(installation, claim):
    lease = claim()
    assert claim() is None
    perform(installation, lease)
    assert claim() is None


def test_only_the_lease_holder_publishes(admin, installation, video, claim, lose_worker):
    frozen = claim()
    lose_worker()
    successor = claim()
    perform(installation, frozen)
    assert admin.get(f"/videos/{video['id']}")["frames"] is None
    perform(installation, successor)
    assert admin.get(f"/videos/{video['id']}")["frames"] == 120


def test_a_waiting_job_is_sent_again_only_if_a_worker_is_idle(
    admin, surgical, plain_video, installation, claim, edit_rows
):
    claim()
    waiting = admin.add_video(surgical, plain_video, name="waiting")["job"]
    edit_rows("jobs", sent_at=now() - timedelta(days=1))
    for worker, is_sent in [("busy", False), ("idle", True)]:
        with installation.transaction() as db:
            presence.announce(db, worker, "media")
            leases.sweep(db)
            assert (
                now() - db.get_one(JobRow, waiting["id"]).sent_at < timedelta(hours=1)
            ) == is_sent


def test_a_job_that_keeps_getting_lost_fails_with_a_reason(admin, video, claim, lose_worker):
    for _ in range(leases.MAX_ATTEMPTS):
        assert claim()
        lose_worker()
    job = admin.get(f"/jobs/{video['job']['id']}")
    assert job["state"] == "failed"
    assert job["failure"] == "Gave up after 3 attempts: its worker stopped answering."


def test_clean_restarts_use_up_no_attempts(admin, installation, video, claim, lose_worker):
    for _ in range(leases.MAX_ATTEMPTS):
        lease = claim()
        with installation.transaction() as db:
            leases.requeue(db, leases.hold(db, lease))
    for _ in range(leases.MAX_ATTEMPTS - 1):
        claim()
        lose_worker()
    perform(installation, claim())
    assert admin.get(f"/jobs/{video['job']['id']}")["state"] == "done"


@pytest.mark.parametrize(("ending", "state"), [(SystemExit, "queued"), (OSError, "failed")])
def test_only_a_stopped_worker_may_cut_a_job_off_any_number_of_times(
    admin, installation, video, monkeypatch, ending, state
):
    def end(_process):
        raise ending

    supervisor = Supervisor(installation, "media")
    monkeypatch.setattr(BaseProcess, "start", end)
    for _ in range(leases.MAX_ATTEMPTS):
        with pytest.raises(ending):
            supervisor.run(video["job"]["id"])
    assert admin.get(f"/jobs/{video['job']['id']}")["state"] == state


def test_the_migrations_build_exactly_the_tables(installation):
    with installation.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
