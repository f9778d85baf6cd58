"""The status and the metrics."""

from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from endoloop.admin.monitoring.service import describe_broker
from endoloop.core.jobs import leases, presence
from endoloop.kit.db import now
from tests.support.servers import free_port, fresh_broker


@pytest.fixture
def media_worker(installation, run_jobs):
    run_jobs()
    name = presence.own_name("media")
    with installation.transaction() as db:
        presence.announce(db, name, "media")
    yield name
    with installation.transaction() as db:
        presence.leave(db, name)


def named(name, entries):
    (entry,) = [each for each in entries if each["name"] == name]
    return entry


def scrape(client):
    families = text_string_to_metric_families(client.http.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return {(each.name, *sorted(each.labels.values())): each.value for each in samples}


@pytest.mark.both_databases
def test_the_status_follows_jobs_and_workers(
    admin, surgical, plain_video, installation, media_worker, edit_rows
):
    def queue():
        return named("media", admin.get("/status")["queues"])

    def worker():
        return named(media_worker, admin.get("/status")["workers"])

    before = queue()
    assert (before["waiting"], before["oldest_wait_s"], worker()["job"]) == (0, None, None)
    jobs = [admin.add_video(surgical, plain_video, name=name)["job"] for name in "abc"]
    edit_rows("jobs", created_at=now() - timedelta(hours=1))
    with installation.transaction() as db:
        lease = leases.claim(db, jobs[0]["id"])
    assert (queue()["waiting"], queue()["running"]) == (2, 1)
    assert 3600 <= queue()["oldest_wait_s"] < 7200
    held = worker()["job"]
    assert (held["id"], held["project_name"]) == (jobs[0]["id"], surgical["name"])

    with installation.transaction() as db:
        leases.finish(leases.hold(db, lease), "failed", "It broke.")
    assert queue()["recent_failures"] == before["recent_failures"] + 1
    assert admin.get("/status")["failures"][0]["failure"] == "It broke."
    assert (worker()["is_online"], worker()["job"]) == (True, None)

    edit_rows("workers", seen_at=now() - timedelta(minutes=1))
    assert (worker()["is_online"], queue()["workers"]) == (False, 0)
    for job in jobs[1:]:
        admin.post(f"/jobs/{job['id']}/cancellation")


def test_prometheus_scrapes_with_an_admins_token(admin, surgeon, surgical, plain_video):
    prometheus = admin.with_token()
    before = scrape(prometheus)
    video = admin.add_video(surgical, plain_video)
    for path in (f"/jobs/{video['job']['id']}", "/jobs/2000000000", "/no/such/route"):
        admin.http.get(path)
    after = scrape(prometheus)
    admin.post(f"/jobs/{video['job']['id']}/cancellation")

    for series in [
        ("endoloop_requests_total", "/jobs/{job_id}", "200", "GET"),
        ("endoloop_requests_total", "/jobs/{job_id}", "404", "GET"),
        ("endoloop_requests_total", "404", "GET", "other"),
        ("endoloop_request_duration_seconds_count", "/projects/{project_id}/videos", "POST"),
        ("endoloop_jobs", "decode", "queued"),
        ("endoloop_queue_waiting_jobs", "media"),
    ]:
        assert after[series] == before.get(series, 0) + 1, series
    assert 0 < after["endoloop_disk_free_bytes",] <= after["endoloop_disk_total_bytes",]
    assert surgeon.with_token().refusal("GET", "/metrics")[0] == 403


def test_a_broker_that_is_down_is_told_from_one_that_is_up(installation):
    def is_reachable(url):
        settings = installation.settings.model_copy(update={"broker_url": url})
        return describe_broker(settings).is_reachable

    with fresh_broker("postgresql") as url:
        assert is_reachable(url)
    assert not is_reachable(f"redis://127.0.0.1:{free_port()}/0")
