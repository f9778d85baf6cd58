"""A change that names an old revision is refused. A script need not name one."""

import pytest


def assert_guarded(client, method, path, revision, first, second):
    """Two tabs that were both filled at `revision`."""
    saved = client.call(method, f"{path}?revision={revision}", first)
    assert saved["revision"] == revision + 1
    stale = client.http.request(method, f"{path}?revision={revision}", json=second)
    assert (stale.status_code, stale.json()["revision"]) == (409, revision + 1)

    resent = client.call(method, f"{path}?revision={revision}", first)
    assert resent["revision"] == revision + 1
    assert (
        client.call(method, f"{path}?revision={revision + 1}", second)["revision"] == revision + 2
    )
    assert client.call(method, path, first)["revision"] == revision + 3


def test_settings(admin, surgical):
    path = f"/projects/{surgical['id']}"
    assert_guarded(admin, "PATCH", path, 0, {"opening_clips": 3}, {"opening_clips": 4})


def test_members_in_any_order(admin, surgeon, colleague, surgical):
    path, ids = f"/projects/{surgical['id']}", [surgeon.user["id"], colleague.user["id"]]
    for member_ids in (ids, ids[::-1]):
        assert admin.patch(f"{path}?revision=0", {"member_ids": member_ids})["revision"] == 1
    assert_guarded(admin, "PATCH", path, 1, {"member_ids": []}, {"member_ids": ids})


def test_an_account(admin, surgeon):
    path = f"/users/{surgeon.user['id']}"
    assert_guarded(admin, "PATCH", path, 0, {"role": "physician"}, {"role": "surgeon"})


def test_a_phase(admin, surgical):
    path = f"/projects/{surgical['id']}/phases/{surgical['phases'][0]['id']}"
    assert_guarded(admin, "PUT", path, 0, {"name": "A", "key": "a"}, {"name": "A", "key": "b"})


def test_a_finding_type(admin, capsule):
    path = f"/projects/{capsule['id']}/finding-types/{capsule['finding_types'][0]['id']}"
    lesion = {"name": "A", "kind": "lesion"}
    assert_guarded(admin, "PUT", path, 0, lesion, lesion | {"retired": True})


def test_a_videos_details_and_its_mask(admin, surgical, add_ready, run_jobs):
    path = f"/videos/{add_ready(surgical)['id']}"
    clear = {"regions": [], "blanks": []}
    blanked = clear | {"blanks": [{"start_frame": 0, "end_frame": 5}]}
    assert_guarded(admin, "PUT", f"{path}/mask", 0, blanked, clear)
    run_jobs()
    assert_guarded(admin, "PATCH", path, 0, {"device": "X"}, {"device": None})


@pytest.mark.parametrize("change", ["rename", "add", "merge"])
def test_adding_and_merging_need_the_list_of_phases_as_it_is(admin, surgical, change):
    path = f"/projects/{surgical['id']}"
    first, second, third, *_ = (phase["id"] for phase in surgical["phases"])
    new = {"name": "Access", "key": "a", "taken_from_ids": []}
    admin.call(
        *{
            "rename": ("PUT", f"{path}/phases/{first}", {"name": "X", "key": "x"}),
            "add": ("POST", f"{path}/phases", new | {"name": "X", "key": "x"}),
            "merge": ("POST", f"{path}/phases/{first}/merger", {"into_phase_id": second}),
        }[change]
    )
    for route, body in (("phases", new), (f"phases/{third}/merger", {"into_phase_id": second})):
        stale = f"{path}/{route}?revision={surgical['phases_revision']}"
        assert admin.refusal("POST", stale, body)[0] == 409
        admin.post(f"{path}/{route}?revision={admin.get(path)['phases_revision']}", body)
    # The settings' form, and another phase's, are not out of date for that.
    project = admin.get(path)
    assert (project["revision"], project["phases"][-3]["revision"]) == (0, 0)
