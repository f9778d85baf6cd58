from datetime import timedelta

import pytest
import sqlalchemy as sa

from endoloop.core.exchange import jobs
from endoloop.core.jobs import leases
from endoloop.core.jobs.held import HeldJob
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit.db import now
from endoloop.kit.errors import DatabaseUnavailableError
from tests.support.copies import copy_videos

LABELS = ("a.csv", "video,start_s,end_s,phase\nvideo,0,30,Preparation\n")
OTHER_CHOICES = "This import is being applied with other choices."


@pytest.fixture
def draft(admin, surgical, add_ready):
    add_ready(surgical)
    return admin.draft_import(surgical, LABELS)


def test_only_undoing_takes_an_applied_import_back(admin, surgical, draft):
    history = f"/projects/{surgical['id']}/imports"
    applied = admin.post(f"{draft}/application", {})
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 409
    assert admin.refusal("DELETE", f"{draft}/draft")[0] == 409
    assert admin.get(history) == [applied]
    assert len(admin.export_rows(surgical, "csv")) == 1

    admin.delete(draft)
    assert admin.get(history)[0]["undone_at"]


@pytest.mark.parametrize("route", ["/draft", ""])
def test_a_dropped_draft_cannot_be_applied(admin, draft, route):
    admin.delete(draft + route)
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 404


@pytest.mark.both_databases
def test_a_preview_does_not_wait_for_a_writer(admin, installation, surgical, draft):
    with installation.transaction() as db:
        # On SQLite, this takes the lock of the whole database.
        db.lock(db.get(ProjectRow, surgical["id"]))
        [effect] = admin.post(f"{draft}/preview", {})["effects"]
    assert effect["labels"] == 1


@pytest.fixture
def meanwhile(monkeypatch):
    """Makes every import a job. The steps put in the list happen just before it publishes."""
    steps, publishing = [], HeldJob.publishing

    def after_steps(job):
        while steps:
            steps.pop(0)(job)
        return publishing(job)

    monkeypatch.setattr(jobs, "MOST_VIDEOS_AT_ONCE", 0)
    monkeypatch.setattr(HeldJob, "publishing", after_steps)
    return steps


def pending(admin, project):
    return admin.get(f"/projects/{project['id']}/pending-imports")


@pytest.mark.both_databases
def test_a_job_holds_no_lock_and_heeds_what_changes_meanwhile(
    admin, surgeon, surgical, draft, meanwhile
):
    def work(_job):
        [shown] = pending(admin, surgical)
        assert (shown["job"]["stage"], shown["is_undoing"]) == ("Importing labels", False)
        assert admin.refusal("POST", f"{draft}/application", {"fps": 1}) == (409, OTHER_CHOICES)
        admin.import_files(surgical, ("b.csv", LABELS[1].replace("0,30", "30,60")))

    def add_phase(_job):
        admin.post(f"{track}/phases", {"phases": [{"name": "Another"}]})

    lease = f"/projects/{surgical['id']}/lease"
    track = f"/projects/{surgical['id']}/tracks/{surgical['tracks'][0]['id']}"
    meanwhile.append(work)
    assert admin.post(f"{draft}/application", {})["labels"] == 1
    assert surgeon.post(lease)["clips"] == []  # Neither import alone would have finished it.
    assert pending(admin, surgical) == []

    meanwhile.append(add_phase)
    again = admin.import_files(surgical, LABELS)
    admin.delete(draft)
    assert surgeon.post(lease)["clips"] == []
    admin.delete(f"/imports/{again['id']}")
    assert {clip["sample"] < 30 for clip in surgeon.post(lease)["clips"]} == {True}
    filters = {"project_id": surgical["id"], "action": "import_labels"}
    assert len(admin.get("/audit/entries", params=filters)["entries"]) == 3


def test_a_job_that_is_cancelled_or_dropped_changes_nothing(admin, surgical, draft, meanwhile):
    meanwhile.append(lambda job: admin.post(f"/jobs/{job.id}/cancellation"))
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 409
    meanwhile.append(lambda _: admin.delete(f"{draft}/draft"))
    assert admin.refusal("POST", f"{draft}/application", {})[0] == 404
    assert pending(admin, surgical) == admin.get(f"/projects/{surgical['id']}/imports") == []
    assert admin.refusal("GET", f"/projects/{surgical['id']}/export?to=csv")[0] == 409


@pytest.mark.parametrize("by_worker", [True, False])
def test_a_job_whose_server_dies_is_applied_once(
    admin, installation, surgical, draft, meanwhile, run_jobs, by_worker
):
    def die(job):
        with job.writing() as db:
            db.get(JobRow, job.id).lease_ends_at = now() - timedelta(seconds=1)
        raise DatabaseUnavailableError("Gone.")

    meanwhile.append(die)
    assert admin.http.post(f"{draft}/application", json={}).status_code == 503
    [left] = pending(admin, surgical)
    if by_worker:
        with installation.transaction() as db:
            leases.sweep(db)
        run_jobs()
    else:
        admin.post(f"{draft}/application", {})
    assert admin.get(f"/jobs/{left['job']['id']}")["state"] == "done"
    [applied] = admin.get(f"/projects/{surgical['id']}/imports")
    assert applied["author"]["id"] == admin.user["id"]
    assert len(admin.export_rows(surgical, "csv")) == 1


def test_only_admins_read_why_a_job_was_refused(admin, surgeon, surgical, meanwhile):
    draft = admin.draft_import(surgical, ("Jane Doe.csv", LABELS[1]))
    status, reason = admin.refusal("POST", f"{draft}/application", {})
    [failed] = pending(admin, surgical)
    assert (status, failed["job"]["failure"]) == (422, reason)
    assert "Jane Doe" in reason
    assert "Jane" not in surgeon.get(f"/jobs/{failed['job']['id']}")["failure"]


@pytest.mark.both_databases
def test_the_commit_takes_no_more_statements_for_more_videos(
    admin, installation, surgical, add_ready, meanwhile
):
    copy_videos(installation, [add_ready(surgical)["id"]], 7)
    names = [video["name"] for video in admin.get(f"/projects/{surgical['id']}/videos")]
    counted, counts = [], []

    def count(connection, *_):
        if not connection.get_execution_options().get("read_only"):
            counted.append(1)

    sa.event.listen(installation.engine, "before_cursor_execute", count)
    for some in (names[:2], names[2:]):
        rows = "".join(f"{name},0,60,Preparation\n" for name in some)
        draft = admin.draft_import(surgical, ("a.csv", "video,start_s,end_s,phase\n" + rows))
        for method, path, body in (("POST", f"{draft}/application", {}), ("DELETE", draft, None)):
            meanwhile.append(lambda _: counted.clear())
            admin.http.request(method, path, json=body).raise_for_status()
            counts.append(len(counted))
    sa.event.remove(installation.engine, "before_cursor_execute", count)
    assert counts[:2] == counts[2:]
