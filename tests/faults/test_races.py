"""People get in a round's way."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from endoloop.core.jobs.broker import wake_worker
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit import keys
from endoloop.media.ingest import INDEX
from tests.faults.deployment import with_servers_only
from tests.faults.trap import Trap
from tests.support.api import wait_for


@pytest.mark.both_databases
def test_a_round_that_is_started_twice_and_sent_twice_runs_once(site):
    rounds = f"/projects/{site.project['id']}/rounds"
    with site.features_trap() as trap, ThreadPoolExecutor() as clicks:
        with site.installation.transaction() as db:
            db.lock(db.get_one(ProjectRow, site.project["id"]))
            both = [clicks.submit(site.admin.http.post, rounds, json={}) for _ in range(2)]
            if site.postgres:
                wait_for(lambda: site.count_waiting_for("projects") == 2)
        started, refused = sorted((each.result() for each in both), key=lambda it: it.status_code)
        assert (started.status_code, refused.status_code) == (201, 409)
        job = started.json()["job"]
        wake_worker(site.installation.settings.broker, job["id"], "model")
        trap.catch()
    assert site.ended(job)["state"] == "done"


def test_a_round_leaves_out_a_video_that_is_deleted_just_before_it_is_read(site):
    expect_left_out(site, site.add_labelled_video(), deleted_while_reading=site.labelled)


@with_servers_only
def test_a_round_trains_again_without_a_deleted_video_that_it_has_learned_from(site):
    doomed = site.add_labelled_video()
    expect_left_out(site, doomed, deleted_while_reading=doomed)


def expect_left_out(site, doomed, deleted_while_reading):
    # A round reads its videos' labels in the order of their ids, each with the video's index.
    index = keys.media(deleted_while_reading["id"], INDEX)
    with Trap(site.storage.path(index)) as trap, ThreadPoolExecutor() as admin:
        starting = admin.submit(site.start_round)
        trap.catch(lambda pid: pid != site.commands["api"].process.pid)
        site.admin.delete(f"/videos/{doomed['id']}")
    started = starting.result()

    assert site.ended(started["job"])["failure"] is None
    learned_from = site.admin.get(f"/rounds/{started['id']}")["model"]["training_video_ids"]
    assert site.labelled["id"] in learned_from
    assert doomed["id"] not in learned_from
    assert not site.storage.path(keys.video(doomed["id"])).exists()
