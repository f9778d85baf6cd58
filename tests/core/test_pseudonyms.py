import logging
import re
import shutil

import pytest

from endoloop.core.videos import pseudonyms
from endoloop_worker.jobs import decode

UNNAMED = {"name": None, "patient_code": None}


@pytest.mark.both_databases
def test_none_is_given_twice_and_a_repeat_adds_nothing(admin, surgical, plain_video, monkeypatch):
    path, body = f"/projects/{surgical['id']}/videos", {"upload_ids": [admin.upload(plain_video)]}
    first = admin.post(path, body)
    assert re.fullmatch(r"V-\d{5} P-\d{5}", f"{first['name']} {first['patient_code']}")
    repeat = admin.http.post(path, json=body)
    assert (repeat.status_code, repeat.json()["id"]) == (200, first["id"])
    admin.delete(f"/videos/{first['id']}")

    # Every draw of five digits now gives the erased video's number.
    monkeypatch.setattr(pseudonyms, "randbelow", lambda _: int(first["name"][2:]) - 10_000)
    typed = {"name": None, "patient_code": "Ours", "key": "once"}
    second, again = (admin.add_video(surgical, plain_video, **typed) for _ in range(2))
    assert (len(second["name"]), second["patient_code"]) == (len("V-123456"), "Ours")
    assert [video["id"] for video in admin.get(path)] == [second["id"]] == [again["id"]]
    admin.delete(f"/videos/{second['id']}")


def test_labels_and_predictions_find_a_video_by_its_file(
    admin, surgical, add_ready, run_jobs, plain_video, tmp_path
):
    video = add_ready(surgical, path=shutil.copy(plain_video, tmp_path / "case_269.mp4"), **UNNAMED)

    def table(name):
        return "a.csv", f"video,start_s,end_s,phase\n{name},0,60,Preparation\n"

    def match(name):
        preview = admin.post(f"{admin.draft_import(surgical, table(name))}/preview", {})
        return preview["videos"][0]["video_id"]

    assert {*map(match, ["CASE_269", "case_269.mp4", "269", video["name"]])} == {video["id"]}
    assert match(video["name"][2:]) is None
    path = f"/projects/{surgical['id']}/prediction-imports/preview"
    assert admin.post(path, files={"files": table("case_269")})["video_ids"] == [video["id"]]

    admin.import_files(surgical, table("case_269"))
    for to in ("csv", "xlsx", "cholec80", "label-studio", "cvat", "elan", "boris"):
        back = admin.import_files(surgical, admin.export(surgical, to), fps="own")
        assert back["video_names"] == [video["name"]], to

    admin.add_video(surgical, plain_video, name="case_269")
    assert match("case_269") is None
    run_jobs()


def test_a_library_error_names_the_file_only_to_admins(
    admin, surgeon, surgical, run_jobs, plain_video, tmp_path, monkeypatch, caplog
):
    def trip(parts, *_arguments, **_options):
        raise KeyError(parts[0].name)

    monkeypatch.setattr(decode, "ingest", trip)
    for package in ("endoloop", "endoloop_worker"):
        caplog.set_level(logging.DEBUG, package)
    video = admin.add_video(surgical, shutil.copy(plain_video, tmp_path / "Doe.mp4"), **UNNAMED)
    run_jobs()
    path = f"/jobs/{video['job']['id']}"
    assert surgeon.get(path)["failure"].startswith("Unexpected KeyError. ")
    assert "Doe.mp4" in admin.get(path)["failure"]
    # What an exception says never reaches the log: see tests/kit/test_logs.py.
    logged = [str(vars(record) | {"exc_info": None, "exc_text": None}) for record in caplog.records]
    assert any("failed unexpectedly" in each for each in logged)
    assert not any("Doe" in each for each in logged)
