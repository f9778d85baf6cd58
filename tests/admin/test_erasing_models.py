"""An erasure that takes the models with it."""

import shutil
from pathlib import Path

import pytest

from endoloop.admin.erasure import routes
from endoloop.admin.erasure.files import finish_erasures
from endoloop.core.jobs import leases
from endoloop.core.training.encoders import service as encoders
from endoloop.demo.footage.study import write_study
from endoloop.kit import keys
from endoloop_worker.runtime.execution import perform
from tests.support.servers import backends_of
from tests.support.valid_requests import ASSESSMENT


def erase(admin, video):
    return admin.call("DELETE", f"/videos/{video['id']}", params={"delete_models": True})


@pytest.mark.parametrize("app", backends_of("app")[:1], indirect=True, scope="session")
def test_a_surgical_project_goes_back_to_the_model_that_is_left(
    admin, surgeon, surgical, add_ready, run_jobs, finish_round, installation, monkeypatch
):
    def add_labelled(name):
        video = add_ready(surgical, name)
        return video, admin.import_phases(surgical, video, [(0, 20, 0), (20, 40, 3)])

    kept, _ = add_labelled("kept")
    first = finish_round(surgical)["model"]
    video, its_labels = add_labelled("erased")
    tuned = finish_round(surgical, depth="thorough", epochs=1)["model"]
    admin.delete(f"/imports/{its_labels['id']}")
    heir = finish_round(surgical)["model"]
    late = add_ready(surgical, "late")
    admin.post(f"/models/{heir['id']}/packing")
    run_jobs()
    labels = admin.export_rows(surgical, "csv", video_id=kept["id"], include="imported")
    theirs = [
        *(keys.weights(each["id"]) for each in (tuned, heir)),
        *(keys.prediction(kept["id"], each["id"]) for each in (tuned, heir)),
        keys.features(kept["id"], tuned["encoder_version"]),
        keys.packed_spec(surgical["id"], tuned["encoder"]["id"]),
        f"{keys.tuned_encoder(surgical['id'], 2)}/config.json",
    ]
    under_way = admin.post(f"/projects/{surgical['id']}/rounds", {})
    with installation.transaction() as db:
        lease = leases.claim(db, under_way["job"]["id"])

    monkeypatch.setattr(routes, "try_to_finish_erasures", lambda _installation: None)
    erased = erase(admin, video)
    assert ([each["version"] for each in erased["models"]], erased["successors"]) == ([2, 3], [1])
    assert admin.get(f"/models/{first['id']}")["active"]
    assert admin.get(f"/videos/{late['id']}")["state"] == "processing"
    assert admin.refusal("GET", f"/models/{heir['id']}/bundle")[0] == 404
    assert all(map(installation.storage.exists, theirs))
    finish_erasures(installation)
    assert not any(map(installation.storage.exists, theirs))

    perform(installation, lease)
    assert admin.get(f"/jobs/{lease.job_id}")["state"] == "queued"
    run_jobs()
    rounds = admin.get(f"/projects/{surgical['id']}/rounds")
    assert [bool(each["model"]) for each in rounds] == [True, False, False, True]
    assert not rounds[0]["model"]["is_fine_tuned"]
    assert admin.export_rows(surgical, "csv", video_id=kept["id"], include="imported") == labels
    surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
    (entry,) = admin.get(
        "/audit/entries", params={"video_id": video["id"], "action": "erase_video"}
    )["entries"]
    assert entry["sentence"].endswith("model 3 (through its encoder), deleted with it.")


@pytest.mark.both_databases
def test_a_capsule_project_goes_on_with_none(
    admin, physician, capsule, study, add_ready, run_jobs, finish_round, installation, tmp_path
):
    taught = add_ready(capsule, "taught", study.path)
    admin.import_findings(capsule, [("taught", *lesion) for lesion in study.lesions])
    model = finish_round(capsule)["model"]
    write_study(tmp_path / "short", frames=30, seed=2)
    short = Path(shutil.make_archive(tmp_path / "short", "zip", tmp_path / "short"))
    signed, begun, waiting = (add_ready(capsule, name, short) for name in "abc")
    for video in (signed, begun):
        physician.look_at(video, (0, 20))
        physician.add_finding(video, 5)
    path = f"/studies/{signed['id']}"
    draft = physician.put(f"{path}/assessment", ASSESSMENT)
    signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
    physician.post(f"{path}/reports", signature)

    def lasting():
        labels = admin.export_rows(capsule, "findings", video_id=signed["id"])
        return (
            labels,
            physician.get(f"{path}/report"),
            physician.http.get(f"{path}/reports/1.pdf").raise_for_status().content,
        )

    before, shown = lasting(), physician.get(f"/studies/{begun['id']}/review")["reading_id"]
    assert erase(admin, taught)["successors"] == []
    assert lasting() == before
    gone = [keys.weights(model["id"]), keys.reading(begun["id"], shown)]
    assert not any(map(installation.storage.exists, gone))

    events = physician.get(f"/projects/{capsule['id']}/news")["events"]
    assert max(events, key=lambda each: each["id"])["video_id"] == begun["id"]
    # From a page that has not heard of it yet.
    looking = {"seen": [[20, 25]], "place": {"view": "viewer", "frame": 20}, "seconds": 70}
    physician.post(f"/studies/{begun['id']}/looking", looking | {"reading_id": shown})
    review = physician.get(f"/studies/{begun['id']}/review")
    assert (review["frames_seen"], len(review["findings"])) == (25, 1)
    assert physician.get(f"/studies/{begun['id']}/readings/{review['reading_id']}")["segments"]
    run_jobs()
    studies = physician.get(f"/projects/{capsule['id']}/studies")
    assert {each["video_id"]: (each["state"], each["model_version"]) for each in studies} == {
        signed["id"]: ("signed", None),
        begun["id"]: ("in_review", None),
        waiting["id"]: ("ready", None),
    }


@pytest.mark.parametrize("app", backends_of("app")[:1], indirect=True, scope="session")
def test_a_calibration_goes_with_the_video_that_it_was_made_from(
    admin, surgical, add_ready, installation
):
    with installation.transaction() as db:
        encoder = encoders.current(db, surgical["id"])
        encoder.spec = encoder.spec | {"precision": "int8"}
    first, second = (add_ready(surgical, name) for name in "ab")
    calibration = keys.calibration(surgical["id"], encoder.id)
    assert erase(admin, second)["calibrated_encoders"] == []
    assert installation.storage.exists(calibration)
    assert erase(admin, first)["calibrated_encoders"] == [encoder.label]
    assert not installation.storage.exists(calibration)
    add_ready(surgical)
