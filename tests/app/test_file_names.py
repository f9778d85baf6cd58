"""The rehearsal's files are called after a patient, whom only admins may come across."""

from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile, is_zipfile

import pytest

from endoloop.formats.writer import FORMATS
from tests.support.rehearsal import PATIENT, REHEARSALS

pytestmark = pytest.mark.parametrize("rehearsal", REHEARSALS[:1], indirect=True)

OTHERS = ("surgeon", "adjudicator", "physician", "researcher")
ABOUT_FAILURES = {"list_videos", "get_video", "get_job", "get_news", "list_studies"}


def holds_name(content):
    if is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive:
            if any(holds_name(archive.read(each)) for each in archive.namelist()):
                return True
    return PATIENT.lower().encode() in content.lower()


def tells(response):
    return holds_name(response.content) or PATIENT in unquote(str(response.headers.raw))


def calls_to(rehearsal, name):
    """Each with who makes it. Of an admin, only what could be a download matters."""
    call = rehearsal.call_to(name, by="physician")
    yield from ((call, who) for who in OTHERS)
    if call.method == "GET":
        yield call, "admin"
    if name in ABOUT_FAILURES:
        for video in (rehearsal.study, *rehearsal.unusable):
            ids = {"project_id": video["project_id"], "video_id": video["id"]}
            call.ids = call.ids | ids | {"job_id": video["job"]["id"]}
            yield from ((call, who) for who in ("physician", "admin"))


def test_no_route_tells_anyone_but_an_admin(rehearsal):
    told = {
        (name, who)
        for name in rehearsal.routes
        for call, who in calls_to(rehearsal, name)
        if tells(rehearsal.send(call, who))
    }
    assert {each for each in told if each[1] != "admin"} == set()
    assert {name for name, _ in told} >= {"list_videos", "get_job", "list_imports"}
    downloads = [name for name, _ in told if name.startswith(("download_", "export_"))]
    assert downloads == []


def test_no_export_has_it_and_the_audit_log_finds_by_it(rehearsal):
    admin = rehearsal.people["admin"]
    for to, each in FORMATS.items():
        project = rehearsal.surgical if each.holds == "phases" else rehearsal.capsule
        response = admin.http.get(f"/projects/{project['id']}/export", params={"to": to})
        assert response.is_success, response.text
        assert not tells(response), to
    assert not tells(admin.http.get("/audit/entries.csv"))
    found = admin.get("/audit/entries", params={"text": PATIENT})["entries"]
    assert rehearsal.study["name"] in {entry["video_name"] for entry in found}


def test_others_are_still_told_what_is_wrong(rehearsal):
    physician, admin = rehearsal.people["physician"], rehearsal.people["admin"]
    paths = [f"/videos/{each['id']}" for each in rehearsal.unusable]
    broken, copy, mixed = (physician.get(path)["job"]["failure"] for path in paths)
    assert broken.startswith("The file is incomplete")
    assert copy.startswith("It repeats footage of “operation”")
    assert mixed.startswith("It holds several series")
    assert all(admin.get(path)["job"]["failure"].startswith(PATIENT) for path in paths)
    study = f"/videos/{rehearsal.study['id']}"
    assert admin.get(study)["left_out"] == [f"{PATIENT}.jpg"]
    assert physician.get(study)["left_out"] == ["An admin can see which."]


def test_only_an_admin_can_try_a_guess(rehearsal):
    path, guess = f"/projects/{rehearsal.capsule['id']}/name-lookup", f"{PATIENT} b"
    found = rehearsal.people["admin"].post(path, {"videos": [guess]})
    assert found["videos"] == {guess: rehearsal.study["id"]}
    assert rehearsal.people["researcher"].refusal("POST", path, {"videos": [guess]})[0] == 404
    search = f"/projects/{rehearsal.capsule['id']}/video-search", {"search": "mustermann b.zip"}
    assert [each["id"] for each in rehearsal.people["admin"].post(*search)] == [
        rehearsal.study["id"]
    ]
    assert rehearsal.people["physician"].post(*search) == []
