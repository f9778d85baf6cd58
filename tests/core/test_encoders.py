"""A project's encoder: tried before it is chosen, compared by a round, and left again."""

import shutil

import numpy as np
import pytest
import timm
import torch
from safetensors.numpy import load_file, save_file

from endoloop.core.training.encoders import service as encoders
from endoloop.kit import keys
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.jobs import encoding
from endoloop_worker.surgical.encoder import DEFAULT_SPEC
from tests.support.tiny_encoder import write_tiny_encoder

HALVES = [(0, 60, 0), (60, 120, 3)]


@pytest.fixture
def path(surgical):
    return f"/projects/{surgical['id']}/encoder"


@pytest.fixture
def other(tmp_path):
    return write_tiny_encoder(tmp_path / "other", seed=1)


@pytest.fixture
def change(admin, path, run_jobs):
    def change(name, **fields):
        admin.put(path, {"name": str(name), **fields})
        run_jobs()
        return admin.get(path)

    return change


@pytest.fixture
def versions_of(installation):
    def versions(video):
        folder = installation.storage.path(keys.all_features(video["id"]))
        return {each.stem for each in folder.glob("*")}

    return versions


@pytest.mark.both_databases
def test_a_worse_encoder_changes_nothing_for_clinicians_and_is_left_in_one_step(
    admin, surgical, path, add_ready, finish_round, change, other, versions_of, installation
):
    training, validation = add_ready(surgical, "a"), add_ready(surgical, "b", split="validation")
    for video in (training, validation):
        admin.import_phases(surgical, video, HALVES)
    first = finish_round(surgical)["model"]

    changed = change(other, size=[48, 32])
    shutil.rmtree(other)  # Workers read the data folder's copy.
    assert (changed["current"]["label"], changed["current"]["size"]) == ("other", [48, 32])
    estimate = admin.get(f"/projects/{surgical['id']}/round-estimate")
    assert (estimate["unencoded_videos"], estimate["quick_s"] > 0) == (2, True)

    admin.import_phases(surgical, training, [(0, 60, 3), (60, 120, 0)])
    second = finish_round(surgical)["model"]
    assert (second["encoder"], second["active"]) == (changed["current"], False)
    assert second["comparison"]["before"] == first["metrics"]["accuracy"]
    assert versions_of(training) == {first["encoder_version"], second["encoder_version"]}

    later = add_ready(surgical, "later")
    assert versions_of(later) == {first["encoder_version"]}
    assert installation.storage.exists(keys.prediction(later["id"], first["id"]))

    admin.post(f"/models/{second['id']}/activation")
    back = admin.post(f"/models/{first['id']}/restoration?revision={changed['revision']}")
    assert back["current"] == first["encoder"]
    assert admin.get(f"/models/{first['id']}")["active"]
    assert finish_round(surgical)["model"]["encoder"] == first["encoder"]


def test_what_no_model_or_project_uses_is_cleared(
    surgical, add_ready, change, other, versions_of, installation
):
    video = add_ready(surgical)
    assert versions_of(video)
    own = keys.encoder_files(surgical["id"], change(other)["current"]["id"])
    assert not versions_of(video)
    assert installation.storage.keys_in(keys.encoders(surgical["id"])) == [own]


def test_an_encoder_that_does_not_work_is_never_chosen(admin, path, change, other, tmp_path):
    before = admin.get(path)["current"]
    weights = load_file(other / "model.safetensors")
    del weights["conv1.0.weight"]
    save_file(weights, other / "model.safetensors")
    for name, cause in [("no-such-network", "timm model"), (other, "conv1.0.weight")]:
        state = change(name)
        assert state["current"] == before
        assert all(part in state["trial"]["job"]["failure"] for part in (str(name), cause))

    (other / "config.json").rename(tmp_path / "notes.txt")
    for name, cause in [(other, "config.json"), (tmp_path / "notes.txt", ".pth")]:
        status, detail = admin.refusal("PUT", path, {"name": str(name)})
        assert (status, cause in detail) == (422, True)


def test_a_file_of_weights_loads_from_its_copy_as_from_where_it_lay(
    surgical, add_ready, change, versions_of, tmp_path
):
    file, fields = tmp_path / "EndoViT.pth", {"architecture": "test_vit", "precision": "float32"}
    torch.save(timm.create_model("test_vit").state_dict(), file)
    assert change(file, **fields)["current"]["label"] == file.name
    version = Encoder(DEFAULT_SPEC.but(name=str(file), **fields)).version
    file.unlink()
    assert versions_of(add_ready(surgical)) == {version}


def test_videos_that_failed_for_want_of_an_encoder_go_on_once_there_is_one(
    admin, surgical, plain_video, installation, run_jobs, change, other
):
    with installation.transaction() as db:
        installation.storage.delete(encoders.current(db, surgical["id"]).weights)
    video = f"/videos/{admin.add_video(surgical, plain_video)['id']}"
    run_jobs()
    assert admin.get(video)["state"] == "failed"
    change(other)
    assert admin.get(video)["state"] == "ready"


def test_a_repeated_request_is_one_and_a_later_one_replaces_it(admin, path, other, run_jobs):
    seen = f"{path}?revision={admin.get(path)['revision']}"
    first = admin.put(seen, {"name": str(other)})
    assert admin.put(seen, {"name": str(other)}) == first
    assert admin.refusal("PUT", seen, {"name": "resnet18"})[0] == 409
    admin.put(f"{path}?revision={first['revision']}", {"name": str(other), "layer": 2})
    run_jobs()
    assert admin.get(f"/jobs/{first['trial']['job']['id']}")["state"] == "cancelled"
    assert (admin.get(path)["current"]["layer"], admin.get(path)["trial"]) == (2, None)


def test_weights_that_have_changed_are_refused(
    admin, surgical, add_ready, plain_video, installation, other, run_jobs
):
    add_ready(surgical)
    with installation.transaction() as db:
        own = installation.storage.path(encoders.current(db, surgical["id"]).weights)
    shutil.copytree(other, own, dirs_exist_ok=True)
    video = admin.add_video(surgical, plain_video, name="later")
    run_jobs()
    assert "are not those that made" in admin.get(f"/videos/{video['id']}")["job"]["failure"]


@pytest.mark.both_databases
def test_of_two_workers_that_calibrate_the_first_to_finish_decides(
    admin, surgical, add_ready, installation, versions_of, monkeypatch
):
    real, videos, used = encoding.Encoder, [], []

    def calibrate(_spec, _stills):
        own = {"peak": np.float32([len(videos)])}
        if not videos:
            videos.append(None)
            videos[0] = add_ready(surgical, "quicker")
        return own

    def load(spec, calibration):
        used.append(calibration["peak"].item())
        return real(spec.but(precision="float32"))

    monkeypatch.setattr(encoding, "calibrate", calibrate)
    monkeypatch.setattr(encoding, "Encoder", load)
    assert versions_of(add_ready(surgical, "slower")) == versions_of(videos[0])
    assert used == [1, 0, 1]

    admin.delete(f"/videos/{videos[0]['id']}")
    add_ready(surgical, "after its video was erased")
    assert used[3:] == [1]
