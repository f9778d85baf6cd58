import os
from dataclasses import replace

import pytest

from endoloop.core.videos.uploads import delete_abandoned_uploads
from endoloop.media.pictures import decode_picture
from tests.support.footage import number_shown


def test_a_video_is_decoded_and_its_stills_are_its_samples(admin, surgeon, surgical, add_ready):
    video = add_ready(surgical)
    assert (video["frames"], video["duration_s"]) == (120, 60)
    path = f"/videos/{video['id']}"
    assert surgeon.get(f"{path}/frame-times")["samples"] == list(range(0, 120, 2))
    assert number_shown(decode_picture(surgeon.http.get(f"{path}/stills/59").content)) == 118
    assert surgeon.refusal("GET", f"{path}/stills/60")[0] == 404
    part = surgeon.http.get(f"{path}/playable.mp4", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.content) == (206, b"ftyp")


def test_a_corrupt_video_fails_alone_with_its_cause(
    admin, surgical, plain_video, run_jobs, tmp_path
):
    corrupt = tmp_path / "broken recording.mp4"
    corrupt.write_bytes(plain_video.read_bytes()[:600])
    admin.add_video(surgical, corrupt)
    admin.add_video(surgical, plain_video)
    run_jobs()
    failed, ready = admin.get(f"/projects/{surgical['id']}/videos")
    assert (failed["state"], ready["state"]) == ("failed", "ready")
    assert failed["job"]["failure"].startswith("broken recording.mp4: ")


def test_a_cancelled_video_can_be_tried_again(admin, surgical, plain_video, run_jobs):
    video = admin.add_video(surgical, plain_video)
    admin.post(f"/jobs/{video['job']['id']}/cancellation")
    run_jobs()
    assert admin.get(f"/videos/{video['id']}")["frames"] is None
    admin.post(f"/videos/{video['id']}/retry")
    run_jobs()
    assert admin.get(f"/videos/{video['id']}")["state"] == "ready"


def test_one_patient_in_five_validates_and_a_patient_stays_together(admin, surgical, plain_video):
    codes = ["A", "B", "b", "C", "D", "E", "F", " e "]
    videos = [
        admin.add_video(surgical, plain_video, name=f"v{number}", patient_code=code)
        for number, code in enumerate(codes)
    ]
    assert [video["name"] for video in videos if video["split"] == "validation"] == ["v5", "v7"]
    admin.patch(f"/videos/{videos[1]['id']}", {"split": "validation"})
    admin.patch(f"/videos/{videos[0]['id']}", {"patient_code": "E"})
    videos = admin.get(f"/projects/{surgical['id']}/videos")
    assert [video["name"] for video in videos if video["split"] == "train"] == ["v3", "v4", "v6"]
    for video in videos:
        admin.delete(f"/videos/{video['id']}")


def test_a_change_says_what_else_it_moves(admin, surgical, plain_video):
    first, second, third = (
        admin.add_video(surgical, plain_video, name=name, patient_code=code)["id"]
        for name, code in {"first": "A", "second": "a", "third": "B"}.items()
    )

    def moves_of(video_id, **changes):
        foretold = admin.post(f"/videos/{video_id}/moves", changes)
        assert admin.patch(f"/videos/{video_id}", changes)["moves"] == foretold
        return [(move["video_id"], move["name"], move["split"]) for move in foretold]

    def history(video_id):
        search = {"video_id": video_id, "action": "change_video"}
        entries = admin.get("/audit/entries", params=search)["entries"][::-1]
        return [entry["sentence"].partition(": ")[2] for entry in entries]

    assert moves_of(first, split="validation") == [(second, "second", "validation")]
    assert moves_of(third, patient_code="A") == [(third, "third", "validation")]
    assert moves_of(first, patient_code="C") == []
    fourth = admin.add_video(surgical, plain_video, patient_code="C", split="train")["id"]
    assert history(first) == [
        f"split; this moved video #{second} to validation.",
        "patient code.",
        f"moved to train with video #{fourth}, of the same patient.",
    ]
    assert history(second) == [f"moved to validation with video #{first}, of the same patient."]
    assert history(third) == ["patient code, split; this moved it to validation."]
    assert admin.refusal("PATCH", f"/videos/{second}?revision=0", {"split": "train"})[0] == 409
    for video_id in (first, second, third, fourth):
        admin.delete(f"/videos/{video_id}")


def test_a_taken_name_is_refused_and_the_upload_kept(admin, surgical, plain_video, add_ready):
    add_ready(surgical, "Video01")
    path = f"/projects/{surgical['id']}/videos"
    video = {"name": "video01", "patient_code": "P", "upload_ids": [admin.upload(plain_video)]}
    assert admin.refusal("POST", path, video)[0] == 409
    assert admin.post(path, video | {"name": "video02"})["state"] == "processing"


@pytest.mark.both_databases
def test_a_video_may_change_the_case_of_its_own_name_only(admin, surgical, add_ready):
    first, second = (f"/videos/{add_ready(surgical, name)['id']}" for name in ("one", "two"))
    assert admin.patch(first, {"name": "One"})["name"] == "One"
    assert admin.refusal("PATCH", second, {"name": "ONE"})[0] == 409


def test_deleting_a_video_leaves_no_file(admin, surgeon, surgical, add_ready, installation):
    video = add_ready(surgical)
    surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
    folder = installation.storage.path(f"videos/{video['id']}")
    assert folder.exists()
    admin.delete(f"/videos/{video['id']}")
    assert not folder.exists()
    assert surgeon.lease(surgical) == []


@pytest.mark.usefixtures("capsule")
def test_only_abandoned_uploads_are_deleted(physician, plain_video, installation):
    abandoned, recent = physician.upload(plain_video), physician.upload(plain_video)
    folder = installation.storage.path(f"uploads/{physician.user['id']}")
    os.utime(folder / abandoned, (0, 0))
    delete_abandoned_uploads(installation.storage)
    assert {path.name for path in folder.iterdir() if path.is_file()} == {recent, f"{recent}.info"}


def test_an_upload_that_would_use_the_reserve_is_refused(admin, installation, monkeypatch):
    monkeypatch.setattr(installation, "storage", replace(installation.storage, reserve_bytes=2**60))
    response = admin.http.post("/uploads", headers={"Tus-Resumable": "1.0.0", "Upload-Length": "9"})
    assert response.status_code == 507


def test_the_command_line_adds_a_folder_and_imports_its_findings(
    admin, capsule, study, endoloop, installation, run_jobs, monkeypatch, tmp_path
):
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(installation.settings.data_dir))
    added = endoloop(
        "add", capsule["name"], study.folder, "--patient", "P7", "--date", "2025-03-04"
    )
    assert added.status == 0, added.stderr
    run_jobs()
    (video,) = admin.get(f"/projects/{capsule['id']}/videos")
    assert (video["frames"], video["patient_code"], video["recorded_on"]) == (
        200,
        "P7",
        "2025-03-04",
    )

    findings = tmp_path / "findings.csv"
    findings.write_text("study,start_frame,end_frame,finding\nstudy,3,5,ulcer\n")
    imported = endoloop("import", capsule["name"], findings)
    assert imported.stdout == f"{video['name']}: 1 label on 1.0% of its frames\n"
    assert "no project called “Other”" in endoloop("import", "Other", findings).stderr
