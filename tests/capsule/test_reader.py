from uuid import uuid4

import pytest

from endoloop.capsule.reader import stopping
from endoloop.capsule.reader.tables import ReadingRow
from endoloop.kit import keys


@pytest.fixture
def video(capsule, add_ready, study):
    return add_ready(capsule, "study", study.path)


def review_of(client, video):
    return client.get(f"/studies/{video['id']}/review")


def reading_of(client, video):
    reading_id = review_of(client, video)["reading_id"]
    return client.get(f"/studies/{video['id']}/readings/{reading_id}")


def segments_of(client, video):
    return reading_of(client, video)["segments"]


def dismiss(client, video, frames, kind="normal"):
    client.put(f"/studies/{video['id']}/dismissals/{uuid4()}", {"kind": kind, "frames": [frames]})


def type_called(project, name):
    return next(each["id"] for each in project["finding_types"] if each["name"] == name)


def test_a_study_is_served_as_stills_alone(physician, video):
    assert physician.http.get(f"/videos/{video['id']}/stills/199").status_code == 200
    status, reason = physician.refusal("GET", f"/videos/{video['id']}/playable.mp4")
    assert (status, reason) == (404, "“study” is a capsule study, which is shown as stills.")


def test_with_no_model_suspected_blood_orders_a_study_and_flags_nothing(
    admin, physician, capsule, video, study
):
    path, review = f"/studies/{video['id']}", review_of(physician, video)
    assert (review["state"], review["model_version"], review["flagged"]) == ("ready", None, 0)
    assert review["by_suspected_blood"]
    order = physician.get(f"{path}/readings/{review['reading_id']}")["reading_order"]
    assert sorted(order) == list(range(200))
    assert any(start <= order[0] < end for start, end in study.lesions)
    facts = {
        each["label"]: each["text"] for each in physician.get(f"{path}/report")["text"]["reading"]
    }
    assert facts["Order"].startswith("By suspected blood")
    assert facts["Model"].startswith("None")

    admin.patch(f"/videos/{video['id']}", {"split": "validation"})
    assert not review_of(physician, video)["by_suspected_blood"]
    assert not physician.get(f"{path}/report")["report"]["by_suspected_blood"]
    blind = segments_of(physician, video)
    assert [frame for each in blind for frame in each["ranked_frames"]] == list(range(200))
    assert {each["score"] for each in blind} == {None}


def test_a_physician_can_add_a_study_but_no_operation(admin, physician, capsule, surgical, study):
    video = physician.add_video(capsule, study.path, recorded_on="2025-01-31", device="Pill")
    assert (video["recorded_on"], video["device"]) == ("2025-01-31", "Pill")
    admin.delete(f"/videos/{video['id']}")
    admin.patch(f"/projects/{surgical['id']}", {"member_ids": [physician.user["id"]]})
    operation = {"name": "x", "patient_code": "x", "upload_ids": [physician.upload(study.path)]}
    assert physician.refusal("POST", f"/projects/{surgical['id']}/videos", operation)[0] == 403


def test_a_physician_takes_free_studies_only(admin, physician, video):
    path, own = f"/studies/{video['id']}/assignment", {"assignee_id": physician.user["id"]}
    physician.put(path, own)
    assert admin.get(f"/videos/{video['id']}")["assignee"]["id"] == physician.user["id"]
    admin.put(path, {"assignee_id": admin.user["id"]})
    assert physician.refusal("PUT", path, own)[0] == 403


def test_what_was_seen_adds_up_and_reading_resumes(physician, video):
    physician.look_at(video, (0, 10), (50, 52))
    physician.look_at(video, (5, 20))
    review = review_of(physician, video)
    assert (review["seen"], review["frames_seen"]) == ([[0, 20], [50, 52]], 22)
    assert (review["state"], review["place"]["frame"]) == ("in_review", 5)


def test_unseen_is_not_normal_and_only_lesions_are_abnormal(admin, physician, capsule, video):
    glimpsed, seen, murky, lesion, landmark = (
        (each["start_frame"], each["end_frame"]) for each in segments_of(physician, video)[:5]
    )
    physician.look_at(video, (glimpsed[0], glimpsed[1] - 1), seen, murky, lesion)
    for frames in (glimpsed, seen, lesion):
        dismiss(physician, video, frames)
    dismiss(physician, video, murky, "not_assessable")
    physician.add_finding(video, lesion[0], type_id=type_called(capsule, "Ulcer"))
    physician.add_finding(video, landmark[0], type_id=type_called(capsule, "Pylorus"))
    assert (
        "have 1 abnormal and 1 normal"
        in admin.get(f"/projects/{capsule['id']}/round-readiness")["missing"]
    )


def test_a_finding_can_be_changed_and_removed_but_no_import_hides_it(
    admin, physician, capsule, video
):
    key = physician.add_finding(video, 70)
    physician.add_finding(video, 71, key, grade="P2")
    for _again in range(2):
        admin.import_findings(capsule, [("study", 0, 2)])
    findings = review_of(physician, video)["findings"]
    assert [(each["frame"], each["grade"]) for each in findings] == [(0, None), (71, "P2")]
    physician.delete(f"/studies/{video['id']}/verdicts/{key}")
    assert review_of(physician, video)["lesions"] == 1


def test_landmarks_follow_the_gut(physician, video):
    landmarks = {"gastric": {"frame": 50}, "caecal": {"frame": 20}}
    assert (
        "in that order"
        in physician.refusal("PUT", f"/studies/{video['id']}/landmarks", landmarks)[1]
    )


def test_rounds_calibrate_on_validation_and_leave_reviews_where_they_are(
    admin, physician, capsule, video, study, add_ready, finish_round, installation
):
    reviewed = add_ready(capsule, "reviewed", study.path)
    physician.add_finding(reviewed, study.lesions[0][0])
    before = review_of(physician, reviewed)
    admin.import_findings(capsule, [("study", *lesion) for lesion in study.lesions])
    assert finish_round(capsule)["model"]["threshold"] is None

    flagged = review_of(physician, video)
    assert flagged["flagged"]
    assert not flagged["calibrated"]
    assert reading_of(physician, video)["outlook"] is None
    best = max(segments_of(physician, video), key=lambda segment: segment["score"])
    assert any(
        best["start_frame"] < end and start < best["end_frame"] for start, end in study.lesions
    )

    kept = review_of(physician, reviewed)
    assert kept["reading_id"] == before["reading_id"]
    physician.put(f"/studies/{reviewed['id']}/review", {"reading_id": kept["newer_reading_id"]})
    moved = review_of(physician, reviewed)
    assert (moved["model_version"], moved["findings"]) == (1, before["findings"])

    validation = add_ready(capsule, "validation", study.path, split="validation")
    assert {segment["score"] for segment in segments_of(physician, validation)} == {None}
    admin.import_findings(capsule, [("validation", *lesion) for lesion in study.lesions])
    model = finish_round(capsule, sensitivity=1, architecture={"aggregation": "mean"})["model"]
    (bleeding,) = model["metrics"]["by_finding"]
    assert (bleeding["type_name"], bleeding["total"]) == ("bleeding", len(study.lesions))
    assert model["metrics"]["cross_fitted_by"] == "lesion"
    assert model["settings"]["architecture"]["aggregation"] == "mean"
    assert model["active"] == (model["metrics"]["auc"] >= model["comparison"]["before"])
    admin.post(f"/models/{model['id']}/activation")
    assert review_of(physician, video)["calibrated"]
    draft = physician.get(f"/studies/{video['id']}/report")
    assert draft["report"]["model"]["sensitivity"] == [bleeding]
    assert "All from one patient" in draft["text"]["reading"][-1]["text"]

    reading = reading_of(physician, video)  # Of the validation study's footage.
    order, outlook = reading["reading_order"], reading["outlook"]
    turns = {1 + min(map(order.index, range(*lesion))) for lesion in study.lesions}
    assert (outlook["lesions"], outlook["patients"]) == (len(study.lesions), 1)
    assert [each["after_frames"] for each in outlook["remaining"]] == [0, *sorted(turns)]
    assert reading_of(physician, validation)["outlook"] is None
    assert reading_of(physician, reviewed)["outlook"] is None, "It is still the first model's."
    with installation.transaction() as db:
        row = db.get_one(ReadingRow, reading["id"])
        row.frames_read = 1
        assert stopping.outlook(db, row) is None, "First flags."
        row.frames_read = None
        db.storage.delete(keys.lesion_places(model["id"]))
    assert reading_of(physician, video)["outlook"] is None, "An earlier release's model."
