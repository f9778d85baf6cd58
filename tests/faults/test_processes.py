"""Endoloop's own processes are killed, frozen and interrupted."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import psutil
import pytest

from endoloop.core.jobs.leases import MAX_ATTEMPTS
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit import keys
from tests.faults.deployment import embedded_only, frozen, with_servers_only
from tests.faults.trap import Trap
from tests.support.api import wait_for


@pytest.mark.both_databases
def test_jobs_start_again_after_their_workers_are_killed_mid_ingest_and_mid_round(site):
    with site.mid_round() as round_, site.mid_ingest() as ingest:
        victims = [site.command_of(each.pid) for each in (ingest, round_)]
        for victim in victims:
            victim.signal_all(signal.SIGKILL)
        for victim in victims:
            victim.wait_until_gone()
    assert site.scratch_files()
    site.revive()
    for job in (ingest.job, round_.job):
        assert site.ended(job)["state"] == "done"
        assert site.attempts(job) > 1
    assert site.admin.get(f"/videos/{ingest.video['id']}")["frames"] == 240


@with_servers_only
def test_a_worker_that_wakes_after_its_lease_publishes_nothing(site):
    with site.mid_round() as round_, frozen(site.command_of(round_.pid)):
        round_.release()
        by_the_other = site.ended(round_.job)
    assert by_the_other["state"] == "done"
    wait_for(lambda: not psutil.pid_exists(round_.pid))
    assert site.ended(round_.job) == by_the_other


@with_servers_only
def test_a_worker_frozen_while_it_publishes_loses_its_locks_and_its_job(site):
    with site.mid_round() as round_, site.installation.transaction() as db:
        db.lock(db.get_one(ProjectRow, site.project["id"]))
        round_.release()
        wait_for(lambda: site.count_waiting_for("projects"))  # By now it has locked its job.
        with frozen(site.command_of(round_.pid)):
            db.commit()
            by_the_other = site.ended(round_.job)
    assert by_the_other["state"] == "done"
    wait_for(lambda: not psutil.pid_exists(round_.pid))
    assert site.ended(round_.job) == by_the_other


def test_a_job_that_always_crashes_is_given_up_and_its_worker_goes_on(site):
    with site.features_trap() as trap:
        job = site.start_round()["job"]
        for _ in range(MAX_ATTEMPTS):
            os.kill(trap.catch(), signal.SIGKILL)  # As the kernel does when memory runs out.
        assert site.ended(job)["failure"] == (
            "Gave up after 3 attempts: its process ended with status -9, perhaps out of memory."
        )
    site.add_video(site.inbox)
    assert site.admin.processed_videos(site.inbox)[-1]["state"] == "ready"


@pytest.mark.both_databases
def test_answers_sent_again_after_the_api_is_killed_are_stored_once(site):
    saved = site.prepare_answer(uuid4())
    receipt = saved().json()  # The page may never have got this.
    cut_off = site.prepare_answer(uuid4())

    # The model's guess is looked up after the answer is written, and before it is committed.
    (model,) = site.sql("SELECT id FROM models ORDER BY activated_at DESC LIMIT 1")
    guesses = site.storage.path(keys.prediction(site.pool["id"], model.id))
    with ThreadPoolExecutor() as page, Trap(guesses) as trap:
        sending = page.submit(cut_off)
        os.kill(trap.catch(), signal.SIGKILL)
        with pytest.raises(httpx.TransportError):
            sending.result()
    site.commands["api"].wait_until_gone()  # Its workers too, though only it was killed.

    site.revive()
    assert saved().json() == receipt
    assert cut_off().status_code == 201


@embedded_only
def test_ctrl_c_mid_job_leaves_no_process_and_the_jobs_wait_for_the_next_start(site):
    serve = site.commands["api"]
    with site.mid_round() as round_, site.mid_ingest() as ingest:
        family = psutil.Process(serve.process.pid).children(recursive=True)
        assert {ingest.pid, round_.pid} < {each.pid for each in family} <= serve.living_pids()
        serve.signal_all(signal.SIGINT)
        serve.wait_until_gone()
    assert serve.process.returncode == 0
    assert not re.search(r'Traceback|"level": "(error|critical)"', serve.log.read_text())
    assert len(site.sql("SELECT id FROM jobs WHERE state = 'queued'")) == 2
    assert not site.scratch_files()

    site.revive()
    assert [site.ended(each.job)["state"] for each in (ingest, round_)] == ["done", "done"]
