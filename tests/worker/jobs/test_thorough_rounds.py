import pytest

from endoloop.core.jobs import leases
from endoloop.kit import keys
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.jobs import capsule as capsule_loop
from endoloop_worker.jobs import finetuning
from endoloop_worker.runtime.execution import perform
from endoloop_worker.surgical.encoder import DEFAULT_SPEC
from tests.support.jobs import save_checkpoint


def stored_versions(installation, video):
    return {
        path.stem for path in installation.storage.path(keys.all_features(video["id"])).iterdir()
    }


def test_a_thorough_round_makes_the_encoder_that_later_work_uses(
    admin, surgical, add_ready, finish_round, installation, tmp_path
):
    estimate = f"/projects/{surgical['id']}/round-estimate"
    assert admin.get(estimate) == {"quick_s": None, "thorough_s": None, "unencoded_videos": 0}
    video = add_ready(surgical)
    admin.import_phases(surgical, video, [(0, 20, 0), (20, 40, 3)])
    pretrained = finish_round(surgical)["model"]
    short, long = (admin.get(estimate, params={"epochs": each}) for each in (1, 100))
    assert 0 < short["quick_s"] < short["thorough_s"] < long["thorough_s"]
    assert admin.refusal("GET", f"/models/{pretrained['id']}/encoder/config.json")[0] == 404

    installation.storage.write_bytes(keys.features(video["id"], "used-by-no-model"), b"")
    tuned = finish_round(surgical, depth="thorough", epochs=1)["model"]
    versions = {pretrained["encoder_version"], tuned["encoder_version"]}
    assert (tuned["active"], tuned["is_fine_tuned"], len(versions)) == (True, True, 2)
    assert stored_versions(installation, video) == versions
    assert not installation.storage.path(f"projects/{surgical['id']}/checkpoints").exists()

    later = add_ready(surgical, "later")
    assert stored_versions(installation, later) == {tuned["encoder_version"]}
    for name in ("config.json", "model.safetensors"):
        downloaded = admin.http.get(f"/models/{tuned['id']}/encoder/{name}")
        (tmp_path / name).write_bytes(downloaded.content)
    assert Encoder(DEFAULT_SPEC.but(name=str(tmp_path))).version == tuned["encoder_version"]

    admin.import_phases(surgical, later, [(0, 20, 0), (20, 40, 3)])
    admin.patch(f"/videos/{video['id']}", {"split": "validation"})
    heir = finish_round(surgical)["model"]
    assert heir["encoder_version"] == tuned["encoder_version"]
    assert (heir["metrics"], heir["unmeasured_video_ids"]) == (None, [video["id"]])
    admin.post(f"/models/{pretrained['id']}/activation")
    assert finish_round(surgical)["model"]["encoder_version"] == pretrained["encoder_version"]


def test_a_restarted_round_keeps_its_labels_and_the_old_model_serves_meanwhile(
    admin, capsule, add_ready, study, finish_round, run_jobs, installation, monkeypatch
):
    video = add_ready(capsule, "study", study.path)
    admin.import_findings(capsule, [("study", *lesion) for lesion in study.lesions])
    finish_round(capsule)
    real, given = capsule_loop.finetune_on_studies, []

    def cut_off_once(encoder, studies, *arguments, **options):
        given.append([each.labels.tolist() for each in studies])
        if len(given) == 1:
            save_checkpoint(options["checkpoints"], b"half way")
            options["report"](0.5)
            raise KeyboardInterrupt
        checkpoint = options["checkpoints"] / "checkpoint.pt"
        assert checkpoint.read_bytes() == b"half way"
        checkpoint.unlink()
        real(encoder, studies, *arguments, **options)

    monkeypatch.setattr(capsule_loop, "finetune_on_studies", cut_off_once)
    started = admin.post(f"/projects/{capsule['id']}/rounds", {"depth": "thorough", "epochs": 1})
    with installation.transaction() as db:
        lease = leases.claim(db, started["job"]["id"])
    with pytest.raises(KeyboardInterrupt):
        perform(installation, lease)
    assert admin.get(f"/studies/{video['id']}/review")["model_version"] == 1

    with installation.transaction() as db:
        leases.requeue(db, leases.hold(db, lease))
    admin.import_findings(capsule, [("study", 0, 100)])
    run_jobs()
    assert admin.get(f"/rounds/{started['id']}")["model"]["is_fine_tuned"]
    assert given[0] == given[1]
    assert admin.get(f"/studies/{video['id']}/review")["model_version"] == 2


def test_phases_merged_before_a_restart_do_not_stop_the_round(
    admin, surgical, add_ready, finish_round, monkeypatch
):
    phases = surgical["phases"]
    admin.import_phases(surgical, add_ready(surgical), [(0, 20, 0), (20, 40, len(phases) - 1)])
    real = finetuning._train

    def merge_then_train(*arguments):
        merger = f"/projects/{surgical['id']}/phases/{phases[1]['id']}/merger"
        admin.post(merger, {"into_phase_id": phases[2]["id"]})
        real(*arguments)

    monkeypatch.setattr(finetuning, "_train", merge_then_train)
    assert finish_round(surgical, depth="thorough", epochs=1)["model"]["is_fine_tuned"]
