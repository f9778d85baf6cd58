"""A model from one installation, on the command line and in another installation."""

import csv
import json
import shutil
import tarfile
from functools import partial
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.models.cleanup import clear_unused
from endoloop.core.training.models.service import active_model
from endoloop.core.videos.tables import VideoRow
from endoloop.demo.footage.study import write_study
from endoloop.formats.cholec80.folders import read_phase_file
from endoloop.kit import keys
from endoloop.surgical.labels import predictions
from tests.cli.test_simulate_phases import COLOURS, FPS, write_operation
from tests.releases.stored_folder import STORED, opened
from tests.support.api import PASSWORD
from tests.support.fixtures import _first_admin, _fresh_app
from tests.support.jobs import run_queued_jobs
from tests.support.tiny_encoder import write_tiny_encoder

NAMES = list(COLOURS)
THEIR_NAMES = ["Stitching", "DISSECTION", "préparation"]
SECONDS = [12, 14, 10]
RUNS = [(0, 12 * FPS, 0), (12 * FPS, 26 * FPS, 1), (26 * FPS, 36 * FPS, 2)]


def site_of(admin, installation):
    return SimpleNamespace(
        admin=admin, installation=installation, run_jobs=partial(run_queued_jobs, installation)
    )


def new_project(site, names, **settings):
    phases = [{"name": name, "key": str(place)} for place, name in enumerate(names)]
    return site.admin.new_project("surgical", phases=phases, **settings)


def add(site, project, path, **details):
    video = site.admin.add_video(project, path, **{"split": "train"} | details)
    site.run_jobs()
    return video


def finish(site, started):
    site.run_jobs()
    finished = site.admin.get(f"/rounds/{started['id']}")
    assert finished["job"]["state"] == "done", finished["job"]["failure"]
    return finished["model"]


def train(site, project):
    return finish(site, site.admin.post(f"/projects/{project['id']}/rounds", {}))


def download(site, model, path):
    site.admin.post(f"/models/{model['id']}/packing")
    site.run_jobs()
    response = site.admin.http.get(f"/models/{model['id']}/bundle")
    assert response.is_success, response.text
    path.write_bytes(response.content)
    return path


def start_import(site, project, bundle, **choices):
    request = {"upload_id": site.admin.upload(bundle), **choices}
    return site.admin.post(f"/projects/{project['id']}/model-imports", request)


def manifest_of(bundle):
    with ZipFile(bundle) as archive:
        return json.loads(archive.read("manifest.json"))


def served_phases(site, video):
    with site.installation.transaction() as db:
        row = db.get_one(VideoRow, video["id"])
        stored = predictions.load(db, row, active_model(db, row.project_id))
        names = [phase.name for phase in row.project.phases]
    tracks = {"online": stored.online, "offline": stored.whole_video}
    return {folder: [names[place] for place in track] for folder, track in tracks.items()}


def served_reading(site, video):
    path = f"/studies/{video['id']}"
    review = site.admin.get(f"{path}/review")
    reading = site.admin.get(f"{path}/readings/{review['reading_id']}")
    scores = [each["score"] for each in reading["segments"] for _ in each["ranked_frames"]]
    return scores, reading["reading_order"], reading["segments"]


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    """Another hospital, whose own encoder is another."""
    folder = tmp_path_factory.mktemp("elsewhere")
    encoder = write_tiny_encoder(folder / "encoder", seed=1)
    with _fresh_app("sqlite", folder / "data", encoder) as app:
        yield site_of(_first_admin(app), app.state.installation)


@pytest.fixture(scope="module")
def here(app, admin):
    return site_of(admin, app.state.installation)


@pytest.fixture(scope="module")
def made(elsewhere, tmp_path_factory):
    """A measured int8 model, and what its own installation said of an unseen operation."""
    folder, project = tmp_path_factory.mktemp("made"), new_project(elsewhere, NAMES)
    int8 = {"name": elsewhere.installation.settings.encoder, "precision": "int8"}
    elsewhere.admin.put(f"/projects/{project['id']}/encoder", int8)
    elsewhere.run_jobs()
    paths = {name: folder / "videos" / f"secret-{name}.mp4" for name in ("train", "validation")}
    for place, (split, path) in enumerate(paths.items()):
        write_operation(folder, path.stem, SECONDS, noise=40 + place)
        video = add(elsewhere, project, path, split=split, patient_code=f"secret-code-{place}")
        elsewhere.admin.import_phases(project, video, RUNS)
    model = train(elsewhere, project)
    assert elsewhere.admin.refusal("GET", f"/models/{model['id']}/bundle")[0] == 409
    write_operation(folder, "unseen", [9, 17, 13], noise=90)
    unseen = folder / "videos" / "unseen.mp4"
    said = served_phases(elsewhere, add(elsewhere, project, unseen))
    bundle = download(elsewhere, model, folder / "model.zip")
    return SimpleNamespace(model=model, bundle=bundle, unseen=unseen, said=said, **paths)


def test_a_bundle_describes_its_model_and_names_nobody(made, elsewhere):
    manifest = manifest_of(made.bundle)
    assert manifest["phases"] == [*NAMES, "No phase", "Out of body"]
    assert (manifest["sample_rate"], manifest["clip_length"]) == (1, 10)
    assert manifest["encoder"]["precision"] == "int8"
    assert "calibration.safetensors" in manifest["files"]
    card = manifest["card"]
    assert (card["videos"], card["examples"], card["validation_videos"]) == (1, 36, 1)
    assert card["figures"]["accuracy"] == made.model["metrics"]["accuracy"]
    with ZipFile(made.bundle) as archive:
        content = b"".join(archive.read(name) for name in archive.namelist())
    for private in ("secret", "Admin", "Project ", "elsewhere"):
        assert private.encode() not in content
    assert elsewhere.admin.post(f"/models/{made.model['id']}/packing") == {"job": None}


def test_predict_gives_the_phases_that_the_service_gave(made, endoloop, tmp_path):
    assert endoloop("predict", made.bundle, made.unseen, "--out", tmp_path, "--json").json
    for folder, phases in made.said.items():
        assert list(read_phase_file(tmp_path / folder / "unseen-phase.txt").phases) == phases


@pytest.mark.both_databases
def test_an_imported_model_works_from_the_first_day(made, here):
    admin, project = here.admin, new_project(here, THEIR_NAMES)
    path, ids = f"/projects/{project['id']}", [phase["id"] for phase in project["phases"]]
    existing = add(here, project, made.unseen, name="existing")
    request = {"upload_id": admin.upload(made.bundle)}
    preview = admin.post(f"{path}/model-imports/preview", request)
    assert [each["phase_id"] for each in preview["matches"]] == [ids[2], ids[1], None, *ids[3:]]
    assert preview["becomes_active"]
    assert "“Closure”" in admin.refusal("POST", f"{path}/model-imports", request)[1]

    request["phases"] = {"Closure": ids[0]}
    started = admin.post(f"{path}/model-imports", request)
    assert admin.post(f"{path}/model-imports", request)["id"] == started["id"]
    model = finish(here, started)
    assert start_import(here, project, made.bundle, phases=request["phases"])["id"] == started["id"]
    assert [each["depth"] for each in admin.get(f"{path}/rounds")] == ["imported"]
    assert (model["active"], model["origin"]) == (True, preview["origin"])
    assert model["encoder_version"] == made.model["encoder_version"]
    assert admin.get("/audit/entries", params={"action": "import_model"})["entries"]

    theirs = dict(zip(NAMES, reversed(THEIR_NAMES), strict=True))
    said = {folder: [theirs.get(each, each) for each in made.said[folder]] for folder in made.said}
    new = add(here, project, made.unseen, name="new")
    assert served_phases(here, existing) == served_phases(here, new) == said
    asked = {clip["video_id"] for clip in admin.get(f"/models/{model['id']}/clips")}
    assert asked == {existing["id"], new["id"]}

    for split in ("train", "validation"):
        video = add(here, project, getattr(made, split), split=split)
        admin.import_phases(project, video, [(start, end, 2 - at) for start, end, at in RUNS])
    own = train(here, project)
    assert own["encoder_version"] != model["encoder_version"]
    assert own["comparison"]["against_version"] == model["version"]
    assert own["comparison"]["before"] == pytest.approx(made.model["metrics"]["accuracy"])

    second = finish(here, start_import(here, project, made.bundle, phases={"Closure": ids[1]}))
    assert not second["active"]
    admin.post(f"/models/{second['id']}/activation")
    here.run_jobs()
    assert "Stitching" not in served_phases(here, new)["offline"]


def test_an_imported_model_outlives_erasure_and_a_restore(made, endoloop, tmp_path, tiny_encoder):
    with _fresh_app("sqlite", tmp_path / "data", tiny_encoder) as app:
        site = site_of(_first_admin(app), app.state.installation)
        project = new_project(site, NAMES)
        erased = add(site, project, made.unseen)
        model = finish(site, start_import(site, project, made.bundle))
        assert site.admin.delete(f"/videos/{erased['id']}")["models"] == []
        assert not site.installation.storage.exists(keys.video(erased["id"]))
    for command, data_dir in {"backup": "data", "restore": "restored"}.items():
        outcome = endoloop(command, tmp_path / "backup", "--data-dir", tmp_path / data_dir)
        assert outcome.status == 0, outcome.stderr
    shutil.rmtree(tmp_path / "data")

    with opened(tmp_path, "restored") as (installation, admin):
        admin.post("/session", {"username": "admin", "password": PASSWORD})
        site = site_of(admin, installation)
        assert served_phases(site, add(site, project, made.unseen)) == made.said
        passed_on = download(site, model, tmp_path / "again.zip")
    assert manifest_of(passed_on) == manifest_of(made.bundle)


def test_a_model_that_does_not_fit_is_refused_with_the_cause(made, here, capsule, tmp_path):
    (truncated := tmp_path / "model.zip").write_bytes(made.bundle.read_bytes()[:-100])
    for project, bundle, cause in [
        (capsule, made.bundle, "it is a surgical model, and this is a capsule project"),
        (
            new_project(here, NAMES, sample_rate=2),
            made.bundle,
            "is 1 a second, and this project's is 2",
        ),
        (
            new_project(here, NAMES, clip_length=4),
            made.bundle,
            "10 samples, and this project's is 4",
        ),
        (new_project(here, NAMES), truncated, "model.zip: the zip is truncated"),
    ]:
        path, request = f"/projects/{project['id']}", {"upload_id": here.admin.upload(bundle)}
        for route in ("model-imports/preview", "model-imports"):
            assert cause in here.admin.refusal("POST", f"{path}/{route}", request)[1]
        assert here.admin.get(f"{path}/rounds") == []


def test_weights_that_belie_their_manifest_never_become_a_model(made, here, endoloop, tmp_path):
    shutil.unpack_archive(made.bundle, folder := tmp_path / "model")
    manifest = manifest_of(made.bundle)
    (folder / "manifest.json").write_text(json.dumps(manifest | {"phases": NAMES}))
    shutil.make_archive(folder, "zip", folder)
    started = start_import(here, new_project(here, NAMES), folder.with_suffix(".zip"))
    here.run_jobs()
    failed = here.admin.get(f"/rounds/{started['id']}")
    assert failed["model"] is None
    assert "5 outputs, and 3 phases" in failed["job"]["failure"]
    storage, project_id = here.installation.storage, failed["project_id"]
    assert storage.exists(left := keys.arriving_bundle(project_id, failed["number"]))
    with here.installation.transaction() as db:
        clear_unused(db, db.get_one(ProjectRow, project_id))
    assert not storage.exists(left)

    as_capsule = {"kind": "capsule", "phases": [], "sample_rate": None, "clip_length": None}
    (folder / "manifest.json").write_text(json.dumps(manifest | as_capsule))
    outcome = endoloop("predict", folder, made.unseen, "--out", tmp_path / "out")
    assert (outcome.status, outcome.stderr.count("\n")) == (1, 1)
    assert "does not run as the capsule model" in outcome.stderr


def test_a_capsule_model_flags_alike_everywhere(
    elsewhere, here, capsule, study, endoloop, tmp_path
):
    project = elsewhere.admin.new_project("capsule")
    lesions = write_study(tmp_path / "held", frames=100, seed=3)
    write_study(tmp_path / "unseen", frames=80, seed=2)
    for name in ("held", "unseen"):
        shutil.make_archive(tmp_path / name, "zip", tmp_path / name)
    add(elsewhere, project, study.path)
    add(elsewhere, project, tmp_path / "held.zip", split="validation")
    findings = [("study", *each) for each in study.lesions] + [("held", *each) for each in lesions]
    elsewhere.admin.import_findings(project, findings)
    model = train(elsewhere, project)
    served = served_reading(elsewhere, add(elsewhere, project, tmp_path / "unseen.zip"))
    bundle = download(elsewhere, model, tmp_path / "model.zip")

    result = endoloop("predict", bundle, tmp_path / "unseen", "--out", tmp_path, "--json").json
    assert result["threshold"] == model["threshold"] is not None
    frames = list(csv.DictReader((tmp_path / "frames.csv").read_text().splitlines()))
    assert [float(row["segment_score"]) for row in frames] == pytest.approx(served[0], abs=1e-6)
    assert sorted(range(80), key=lambda frame: int(frames[frame]["reading_order"])) == served[1]

    existing = add(here, capsule, tmp_path / "unseen.zip")
    imported = finish(here, start_import(here, capsule, bundle))
    assert imported["lesion_types"] == model["lesion_types"] == result["lesion_types"]
    assert served_reading(here, existing) == served


def test_what_the_first_release_trained_runs_as_a_bundle(endoloop, tmp_path):
    with tarfile.open(STORED / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with opened(tmp_path) as (installation, admin):
        admin.post("/session", {"username": "admin", "password": PASSWORD})
        site, kinds = site_of(admin, installation), set()
        for project in admin.get("/projects"):
            models = [each["model"] for each in admin.get(f"/projects/{project['id']}/rounds")]
            (model,) = [each for each in models if each and each["active"]]
            bundle = download(site, model, tmp_path / "model.zip")
            video = admin.get(f"/projects/{project['id']}/videos")[0]
            source = (tmp_path / installation.storage.path(keys.source(video["id"], 0))).resolve()
            out = tmp_path / project["kind"]
            kinds.add(endoloop("predict", bundle, source, "--out", out, "--json").json["kind"])
            if project["kind"] == "surgical":
                for folder, phases in served_phases(site, video).items():
                    assert list(read_phase_file(out / folder / "0-phase.txt").phases) == phases
            else:
                rows = csv.DictReader((out / "frames.csv").read_text().splitlines())
                scores = [float(row["segment_score"]) for row in rows]
                assert scores == pytest.approx(served_reading(site, video)[0], abs=1e-3)
    assert kinds == {"surgical", "capsule"}
