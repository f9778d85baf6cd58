from datetime import datetime, timedelta

import pytest

REGION = {"left": 0, "top": 0, "right": 0.5, "bottom": 0.5}


@pytest.fixture
def path(surgical):
    return f"/projects/{surgical['id']}/news"


@pytest.fixture
def heard(surgeon, path):
    """What is new since the last call, as a page works it out."""
    last = surgeon.get(path)

    def hear():
        nonlocal last
        known = {event["id"] for event in last["events"]}
        last = surgeon.get(path, params={"since": last["as_of"]})
        events = [event for event in last["events"] if event["id"] not in known]
        return [(each["what"], each["video_id"], each["mask_revision"]) for each in events]

    return hear


def test_a_member_hears_what_becomes_of_a_video(admin, surgical, add_ready, heard):
    video = add_ready(surgical)
    video_id, route = video["id"], f"/videos/{video['id']}"
    assert heard() == [("changed", video_id, 0)]

    admin.edit(surgical, video, [(0, 10, 0)])
    admin.edit(surgical, video, [(10, 20, 1)])
    assert heard() == [("labelled", video_id, 0)]

    admin.edit(surgical, video, [(0, 120, 0)], confirms=True)
    assert heard() == [("confirmed", video_id, 0)]

    admin.put(f"{route}/mask", {"revision": 0, "regions": [REGION], "blanks": []})
    assert heard() == [("masked", video_id, 1)]

    admin.delete(route)
    assert heard() == [("erased", video_id, None)]


def test_views_refusals_and_other_projects_are_no_news(admin, surgical, add_ready, heard):
    video = add_ready(surgical)
    heard()
    admin.get(f"/videos/{video['id']}/timeline")
    admin.refusal("PATCH", f"/videos/{video['id']}", {"name": ""})
    admin.new_project("capsule")
    assert heard() == []


def test_a_job_is_told_until_just_after_its_end(
    admin, surgeon, surgical, plain_video, run_jobs, path
):
    job = admin.add_video(surgical, plain_video)["job"]
    assert surgeon.get(path)["jobs"] == [job]
    run_jobs()
    news = surgeon.get(path)
    assert {each["id"]: each["state"] for each in news["jobs"]}[job["id"]] == "done"

    later = datetime.fromisoformat(news["as_of"]) + timedelta(minutes=1)
    news = surgeon.get(path, params={"since": later.isoformat()})
    assert (news["jobs"], news["events"]) == ([], [])


@pytest.mark.parametrize("since", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"])
def test_any_time_may_be_asked_about(surgeon, path, since):
    events = surgeon.get(path, params={"since": since})["events"]
    assert bool(events) == since.startswith("0001")


def test_a_removed_member_hears_no_more(surgeon, configure, path):
    configure(member_ids=[])
    assert surgeon.refusal("GET", path)[0] == 404
