import csv
import shutil
from functools import partial
from uuid import uuid4

import pytest
from sqlalchemy import delete

from endoloop.capsule.reader.tables import ReadingRow
from endoloop.demo.footage.study import write_study
from endoloop_worker.capsule import training


def reading_of(client, video):
    path = f"/studies/{video['id']}"
    return client.get(f"{path}/readings/{client.get(f'{path}/review')['reading_id']}")


def lesions_of(name, study):
    return [(name, *lesion) for lesion in study.lesions]


def test_simulate_reads_a_study_as_the_service_does(
    admin,
    physician,
    capsule,
    study,
    add_ready,
    finish_round,
    endoloop,
    tiny_encoder,
    tmp_path,
    monkeypatch,
):
    train, test, unseen = tmp_path / "train", tmp_path / "test", tmp_path / "unseen"
    write_study(unseen, frames=80, seed=2)
    for stalled in range(41, 46):
        shutil.copy(unseen / "000040.jpg", unseen / f"{stalled:06d}.jpg")
    shutil.make_archive(test / "unseen", "zip", unseen)
    train.mkdir()
    shutil.copy(study.path, train / "taught.zip")
    rows = [f"taught,{start},{end},Ulcer," for start, end in study.lesions]
    rows += [
        "taught,0,1,Pylorus,",
        "taught,50,80,Not assessable,",
        "taught,120,150,Ulcer,predicted",
    ]
    table = "\n".join(["study,start_frame,end_frame,finding,source", *rows])
    (train / "findings.csv").write_text(table)

    add_ready(capsule, "taught", train / "taught.zip")
    admin.import_files(capsule, ("findings.csv", table), complete=True)
    settings = finish_round(capsule, seed=3)["model"]["settings"]
    served = reading_of(physician, add_ready(capsule, "unseen", test / "unseen.zip"))

    as_brief = partial(training.TrainingSettings, fewest_steps=settings["fewest_steps"])
    monkeypatch.setattr(training, "TrainingSettings", as_brief)
    folders = [f"--{name}={tmp_path / name}" for name in ("train", "test", "out", "cache-dir")]
    outcome = endoloop(
        "simulate", "capsule", *folders, "--encoder", tiny_encoder, "--seed=3", "--json"
    )
    assert outcome.json["lesion_types"] == ["Ulcer"]
    frames = list(csv.DictReader((tmp_path / "out/frames.csv").read_text().splitlines()))
    scores = [each["score"] for each in served["segments"] for _ in each["ranked_frames"]]
    assert [float(row["segment_score"]) for row in frames] == pytest.approx(scores, abs=1e-5)
    order = sorted(range(80), key=lambda frame: int(frames[frame]["reading_order"]))
    assert order == served["reading_order"]
    assert {44, 45} <= set(order[-20:]), "The stall's repeats come last."


def test_no_model_is_compared_on_a_study_that_it_has_learned(
    admin, capsule, study, add_ready, finish_round
):
    _, moved = (add_ready(capsule, name, study.path) for name in ("kept", "moved"))
    admin.import_findings(capsule, lesions_of("kept", study) + lesions_of("moved", study))
    finish_round(capsule)
    admin.patch(f"/videos/{moved['id']}", {"split": "validation"})
    model = finish_round(capsule)["model"]
    assert model["validation_video_ids"] == model["uncompared_video_ids"] == [moved["id"]]
    assert (model["comparison"], model["active"]) == (None, True)
    assert model["metrics"]["abnormal"]


def test_a_worse_model_changes_no_shown_reading_until_it_is_activated(
    admin, physician, capsule, study, add_ready, finish_round, installation
):
    free, held = (add_ready(capsule, name, study.path) for name in ("free", "held"))
    add_ready(capsule, "judge", study.path, split="validation")
    admin.import_findings(capsule, lesions_of("free", study) + lesions_of("judge", study))
    finish_round(capsule)
    physician.look_at(held, (0, 1))

    sound = set(range(200)).difference(
        *(range(start - 20, end + 20) for start, end in study.lesions)
    )
    admin.import_findings(capsule, [("free", frame, frame + 1) for frame in sound])
    worklist = f"/projects/{capsule['id']}/studies"
    before = physician.get(worklist)
    worse = finish_round(capsule)["model"]
    assert worse["comparison"]["after"] < worse["comparison"]["before"]
    assert physician.get(worklist) == before

    # As when the round has read a newly masked study before the active model has.
    with installation.transaction() as db:
        others = ReadingRow.model_id.is_distinct_from(worse["id"])
        db.execute(delete(ReadingRow).where(ReadingRow.video_id == free["id"], others))
    assert free["id"] not in [each["video_id"] for each in physician.get(worklist)]

    admin.post(f"/models/{worse['id']}/activation")
    assert physician.get(f"/studies/{free['id']}/review")["model_version"] == worse["version"]


@pytest.mark.parametrize(("labels", "learns_from_glimpses"), [(None, True), ("segments", False)])
def test_single_frames_reach_both_trainings_except_in_the_weak_setting(
    admin, physician, capsule, study, add_ready, finish_round, labels, learns_from_glimpses
):
    read, glimpsed = (add_ready(capsule, name, study.path) for name in ("read", "glimpsed"))
    admin.import_findings(capsule, lesions_of("read", study))
    physician.look_at(glimpsed, (3, 4))
    dismissal = {"kind": "normal", "frames": [(3, 4)]}
    physician.put(f"/studies/{glimpsed['id']}/dismissals/{uuid4()}", dismissal)
    options = {"depth": "thorough", "epochs": 1, "architecture": {"labels": labels}}
    model = finish_round(capsule, **options)["model"]
    learned = {read["id"], glimpsed["id"]} if learns_from_glimpses else {read["id"]}
    assert set(model["training_video_ids"]) == set(model["encoder_video_ids"]) == learned
    assert model["settings"]["architecture"]["labels"] == (labels or "frames")
