import pytest
from sqlalchemy import select

from endoloop.core.projects.tables import ProjectRow


def test_a_surgical_project_gets_no_phase_and_out_of_body_after_its_own(surgical):
    assert [phase["key"] for phase in surgical["phases"]] == list("1234567no")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"name": "Closing", "key": "A"}, "cannot have the key a"),
        ({"name": "Closing", "key": "z"}, "undo"),
        ({"name": "Closing", "key": "o"}, "Out of body"),
        ({"name": "port-placement", "key": "b"}, "too like"),
    ],
)
def test_phases_that_could_be_confused_are_refused(admin, second, cause):
    phases = [{"name": "Port placement", "key": "a"}, second]
    project = {"name": "Confusing", "kind": "surgical", "phases": phases}
    status, message = admin.refusal("POST", "/projects", project)
    assert status == 422
    assert cause in message


def test_a_renamed_phase_keeps_its_id(admin, surgical):
    path = f"/projects/{surgical['id']}"
    first = surgical["phases"][0]
    admin.put(f"{path}/phases/{first['id']}", {"name": "Zugang ü", "key": "p"})
    assert admin.get(path)["phases"][0] == first | {
        "name": "Zugang ü",
        "key": "p",
        "definition": "",
        "revision": 1,
    }


def test_a_phase_keeps_its_colour_and_a_new_one_takes_a_free_one(admin, surgical):
    path = f"/projects/{surgical['id']}"
    first, second, *_ = surgical["phases"]

    def colours():
        return {phase["key"]: phase["colour"] for phase in admin.get(path)["phases"]}

    before = colours()
    assert list(before.values()) == [*range(7), None, None]
    admin.post(f"{path}/phases", {"name": "Access", "key": "a", "taken_from_ids": []})
    assert colours() == before | {"a": 7}
    admin.post(f"{path}/phases/{second['id']}/merger", {"into_phase_id": first["id"]})
    admin.post(f"{path}/phases", {"name": "Closing", "key": "2", "taken_from_ids": []})
    assert colours() == before | {"a": 7}


def test_a_merged_phase_no_longer_stands_for_the_one_that_absorbed_it(admin, surgical):
    path = f"/projects/{surgical['id']}"
    first, second, third, *_ = (phase["id"] for phase in surgical["phases"])
    merger = f"{path}/phases/{first}/merger"
    for _ in range(2):  # The first reply is lost.
        admin.post(f"{merger}?revision={surgical['phases_revision']}", {"into_phase_id": second})
    merged = admin.get(path)
    refusal = (409, "This phase has been merged into “Calot triangle dissection”.")
    assert admin.refusal("POST", merger, {"into_phase_id": third}) == refusal
    assert admin.refusal("PUT", f"{path}/phases/{first}", {"name": "X", "key": "x"}) == refusal
    assert admin.get(path) == merged


def test_a_removed_member_loses_access(admin, surgeon, surgical):
    path = f"/projects/{surgical['id']}"
    assert surgeon.get(path) == surgical
    admin.patch(path, {"member_ids": []})
    assert surgeon.refusal("GET", path)[0] == 404


@pytest.mark.both_databases
def test_a_reading_transaction_sees_one_moment(admin, surgical, installation):
    name = select(ProjectRow.name).where(ProjectRow.id == surgical["id"])
    with installation.transaction(read_only=True) as db:
        assert db.scalar(name) == surgical["name"]
        admin.patch(f"/projects/{surgical['id']}", {"name": f"{surgical['name']}, renamed"})
        assert db.scalar(name) == surgical["name"]
