from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from endoloop.media.pictures import decode_picture
from tests.support.footage import number_shown, numbered_pictures, remuxed, write_video


@pytest.fixture
def add(admin, run_jobs):
    def add_and_process(project, *paths, **details):
        video = admin.add_video(project, *paths, allow_duplicate=False, **details)
        run_jobs()
        return admin.get(f"/videos/{video['id']}")

    return add_and_process


@pytest.fixture
def sequel(tmp_path):
    return write_video(tmp_path / "sequel.mkv", numbered_pictures(210, 320, 240)[200:], fps=5)


def test_parts_play_in_the_order_given(admin, surgical, add, plain_video, sequel):
    video = add(surgical, sequel, plain_video)
    assert (video["state"], video["frames"], video["duration_s"]) == ("ready", 130, 62)
    assert video["source_names"] == ["sequel.mkv", "plain.mp4"]
    stills = (admin.http.get(f"/videos/{video['id']}/stills/{each}") for each in (0, 1, 2, 61))
    assert [number_shown(decode_picture(each.content)) for each in stills] == [200, 205, 0, 118]


def test_one_upload_cannot_be_two_parts_and_is_kept(admin, surgical, plain_video):
    path, upload_id = f"/projects/{surgical['id']}/videos", admin.upload(plain_video)
    video = {"name": "twice", "patient_code": "P", "upload_ids": [upload_id] * 2}
    assert admin.refusal("POST", path, video) == (422, "The same file is given twice.")
    admin.delete(f"/videos/{admin.post(path, video | {'upload_ids': [upload_id]})['id']}")


def test_a_duplicate_is_held_back_until_an_admin_keeps_it(
    admin, surgical, add, run_jobs, plain_video, tmp_path
):
    add(surgical, plain_video, name="Case 1", patient_code="P1")
    copy = add(surgical, remuxed(plain_video, tmp_path / "export.mov", sound=True))
    assert (copy["is_duplicate"], copy["frames"]) == (True, None)
    assert copy["job"]["failure"] == "export.mov repeats footage of “Case 1” (patient P1)."

    admin.post(f"/videos/{copy['id']}/retry")
    run_jobs()
    kept = admin.get(f"/videos/{copy['id']}")
    assert (kept["state"], kept["is_duplicate"], kept["frames"]) == ("ready", False, 120)


def test_the_duplicates_of_a_renamed_video_are_found_when_it_is_erased(
    admin, surgical, add, run_jobs, sequel
):
    original, kept, held = (add(surgical, sequel, name=name, patient_code=name) for name in "abc")
    admin.post(f"/videos/{kept['id']}/retry")
    run_jobs()
    admin.patch(f"/videos/{original['id']}", {"name": "Renamed", "patient_code": "P9"})

    def reasons():
        failures = (admin.get(f"/jobs/{each['job']['id']}")["failure"] for each in (kept, held))
        return [each.removeprefix("sequel.mkv repeats footage of ") for each in failures]

    assert reasons() == ["another video.", "“Renamed” (patient P9)."]
    related = admin.delete(f"/videos/{original['id']}")["related_videos"]
    assert [
        (each["name"], each["same_footage"])
        for each in related
        if each["project_name"] == surgical["name"]
    ] == [("b", True), ("c", True)]
    assert reasons() == ["another video.", "a video that has since been deleted."]

    assert admin.post(f"/videos/{held['id']}/retry")["state"] == "processing"
    run_jobs()
    assert admin.get(f"/videos/{held['id']}")["state"] == "ready"


def test_only_footage_that_this_project_has_is_a_duplicate(admin, surgical, add, sequel):
    first = add(surgical, sequel)
    assert add(admin.new_project("surgical"), sequel)["state"] == "ready"
    admin.delete(f"/videos/{first['id']}")
    assert add(surgical, sequel)["state"] == "ready"


def test_a_repeated_part_is_recognised(surgical, add, plain_video, sequel):
    assert "an earlier part" in add(surgical, sequel, sequel, name="twice")["job"]["failure"]
    assert add(surgical, sequel, plain_video, name="whole")["state"] == "ready"
    assert "“whole”" in add(surgical, plain_video)["job"]["failure"]


def test_a_study_that_was_zipped_again_is_recognised(capsule, add, study, tmp_path):
    add(capsule, study.path)
    with ZipFile(again := tmp_path / "again.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("Thumbs.db", "clutter")
        for frame in sorted(study.folder.iterdir(), reverse=True):
            archive.write(frame, f"export/{frame.name}")
    assert add(capsule, again)["is_duplicate"]
