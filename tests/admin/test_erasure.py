"""Each test searches the whole data folder, and every table, for what an erased video had."""

import shutil
import subprocess
from pathlib import Path
from uuid import uuid4

import numpy as np
import pytest
from sqlalchemy import select

from endoloop.admin.erasure import routes
from endoloop.admin.erasure.files import finish_erasures
from endoloop.core.jobs import leases
from endoloop.core.jobs.service import enqueue, finish
from endoloop.demo.footage.study import write_study
from endoloop.kit import keys
from endoloop.kit.db import Base
from endoloop_worker.jobs import round as round_task
from endoloop_worker.jobs import surgical as surgical_jobs
from endoloop_worker.runtime.execution import perform
from tests.support.footage import write_video
from tests.support.jobs import save_checkpoint
from tests.support.servers import backends_of


def secret(word):
    return f"{word}{uuid4().hex[:12]}"


@pytest.fixture
def traces(installation):
    """Where any of these texts or bytes are."""

    def find(*secrets):
        needles = [each.encode() if isinstance(each, str) else each for each in secrets]
        root, places = installation.storage.root, set()
        for path in filter(lambda path: path.is_file(), root.rglob("*")):
            # Closing a file drops the locks that SQLite holds on it in this process.
            content = _read_apart(path) if ".db" in path.name else path.read_bytes()
            if any(needle in content or needle in bytes(path) for needle in needles):
                places.add(path.relative_to(root).parts[0])
        with installation.transaction(read_only=True) as db:
            for table in Base.metadata.sorted_tables:
                content = repr(db.execute(select(table)).all()).encode()
                if any(needle in content for needle in needles):
                    places.add(f"table {table.name}")
        return places

    return find


def _read_apart(path):
    return subprocess.run(["cat", path], capture_output=True, check=False).stdout


@pytest.fixture
def tables_with(installation):
    def find(video):
        with installation.transaction(read_only=True) as db:
            return {
                table.name
                for table in Base.metadata.sorted_tables
                if "video_id" in table.c
                if db.execute(select(table).filter_by(video_id=video["id"])).first()
            }

    return find


@pytest.fixture
def samples_of_files(installation):
    """A stretch from the middle of each of its files, if that is varied enough to be theirs."""

    def sample(video):
        own = installation.storage.path(keys.video(video["id"]))
        files = [path for path in own.rglob("*") if path.is_file()]
        middles = {path: path.read_bytes()[path.stat().st_size // 2 :][:256] for path in files}
        return [middle for middle in middles.values() if len(set(middle)) > 64]

    return sample


@pytest.mark.both_databases
def test_nothing_is_left_of_an_operation(
    admin, surgeon, surgical, add_ready, run_jobs, finish_round, installation, traces,
    tables_with, samples_of_files, tmp_path,
):  # fmt: skip
    first_name, name, patient, file_name = map(secret, ("First", "Name", "Patient", "File"))
    path = tmp_path / f"{file_name}.mp4"
    write_video(path, np.random.default_rng(7).integers(0, 256, (24, 64, 64, 3), np.uint8), fps=1)
    video = add_ready(surgical, first_name, path, patient_code=patient)
    surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
    other = add_ready(surgical, "other")

    admin.import_phases(surgical, video, [(0, 10, 0), (10, 20, 1)])
    header = "video,start_s,end_s,phase\n"
    own = (f"{patient}.csv", f"{header}{first_name},0,5,Preparation\n")
    admin.import_files(surgical, own, ("other.csv", f"{header}other,0,5,Preparation\n"))
    admin.draft_import(surgical, own)
    with installation.transaction() as db:
        refused = enqueue(db, "import_labels", surgical["id"], 0)
        finish(refused, "failed", f"{file_name}.csv, line 2: it has no end.")
    finish_round(surgical)

    twin = tmp_path / "twin.mp4"
    shutil.copy(path, twin)
    held = admin.add_video(surgical, twin, allow_duplicate=False)
    run_jobs()
    admin.patch(f"/videos/{video['id']}", {"name": name})
    assert admin.get(f"/videos/{video['id']}/erasure")["related_videos"] == [
        {"id": held["id"], "name": "twin", "project_name": surgical["name"], "same_footage": True}
    ]
    admin.upload(path)
    namesake = tmp_path / "elsewhere" / "twin.mp4"
    namesake.parent.mkdir()
    namesake.write_bytes(path.read_bytes()[::-1])
    kept_upload = admin.upload(namesake)
    with installation.storage.scratch() as folder:
        shutil.copy(path, folder / "0")
        shutil.copytree(folder, folder.with_name("of-a-killed-command"))

    words, content = (first_name, name, patient, file_name), samples_of_files(video)
    assert traces(*words) >= {"table videos", "table jobs", "table imports", "uploads"}
    assert traces(*content) == {"videos", "uploads", "scratch"}
    assert tables_with(video) >= {"labels", "clips", "import_parts"}

    erased = admin.delete(f"/videos/{video['id']}")
    assert [model["version"] for model in erased["models"]] == [1]
    assert traces(*words) == set()
    assert "since been deleted" in admin.get(f"/videos/{held['id']}")["job"]["failure"]
    assert traces(*content) == {"videos"}
    admin.delete(f"/videos/{held['id']}")
    assert traces(*content) == set()
    assert tables_with(video) == {"audit_entries"}

    assert admin.http.head(f"/uploads/{kept_upload}").is_success
    (kept,) = admin.get(f"/projects/{surgical['id']}/imports")
    assert (kept["file_names"], kept["video_names"]) == (["(name erased)", "other.csv"], ["other"])
    assert admin.get(f"/videos/{other['id']}/timeline")
    for sentence in (
        f"Admin added video #{video['id']} (erased).",
        f"Admin erased video #{video['id']}: it was used to train model 1.",
    ):
        found = admin.get("/audit/entries", params={"text": sentence})["entries"]
        assert sentence in [entry["sentence"] for entry in found]


@pytest.mark.both_databases
def test_nothing_is_left_of_a_signed_study_even_after_a_crash(
    admin, physician, capsule, add_ready, installation, traces, tables_with, samples_of_files,
    tmp_path, monkeypatch,
):  # fmt: skip
    words = name, patient, note, conclusion = tuple(map(secret, ("Name", "Id", "Note", "Text")))
    write_study(tmp_path / "frames", frames=30, seed=77)
    archive = Path(shutil.make_archive(tmp_path / name, "zip", tmp_path / "frames"))
    video = add_ready(capsule, name, archive, patient_code=patient)
    path = f"/studies/{video['id']}"
    physician.add_finding(video, 5, note=note)
    assessment = {"indication": "None", "completeness": "complete", "cleanliness": "good"}
    draft = physician.put(f"{path}/assessment", assessment | {"conclusion": conclusion})
    signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
    picture = physician.post(f"{path}/reports", signature)["report"]["findings"][0]["jpeg_base64"]
    everything = (*words, picture[1000:1100], *samples_of_files(video))
    assert tables_with(video) >= {"readings", "reviews", "verdicts", "reports"}

    monkeypatch.setattr(routes, "try_to_finish_erasures", lambda _installation: None)
    assert admin.delete(f"/videos/{video['id']}")["signed_reports"] == 1
    assert "videos" in traces(*everything)
    if installation.engine.dialect.name == "sqlite":
        with installation.transaction(read_only=True) as long_reader:
            long_reader.connection().exec_driver_sql("SELECT count(*) FROM videos")
            finish_erasures(installation)
        assert "pending_erasures" in tables_with(video)
    finish_erasures(installation)
    assert traces(*everything) == set()
    assert tables_with(video) == {"audit_entries"}
    assert not installation.storage.path(keys.video(video["id"])).exists()


@pytest.mark.parametrize("app", backends_of("app")[:1], indirect=True, scope="session")
def test_models_are_named_through_the_encoder_that_they_inherit(
    admin, surgical, add_ready, finish_round, installation, monkeypatch
):
    first, second, third = videos = [add_ready(surgical, name) for name in "abc"]
    for video in videos:
        admin.import_phases(surgical, video, [(0, 20, 0), (20, 40, 3)])
    real = round_task.load_features

    def erase_once_tuned(*arguments):
        monkeypatch.setattr(round_task, "load_features", real)
        assert admin.delete(f"/videos/{third['id']}")["running_round"] == 1
        return real(*arguments)

    monkeypatch.setattr(round_task, "load_features", erase_once_tuned)
    tuned = finish_round(surgical, depth="thorough", epochs=1)["model"]
    assert tuned["encoder_video_ids"] == [first["id"], second["id"]]

    first_import = admin.get(f"/projects/{surgical['id']}/imports")[-1]
    admin.delete(f"/imports/{first_import['id']}")
    heir = finish_round(surgical)["model"]
    assert (heir["training_video_ids"], heir["erased_video_ids"]) == ([second["id"]], [])
    preview = admin.get(f"/videos/{first['id']}/erasure")
    assert preview["models"] == [
        {"id": tuned["id"], "version": 1, "active": False, "through_encoder_only": False},
        {"id": heir["id"], "version": 2, "active": True, "through_encoder_only": True},
    ]
    assert admin.delete(f"/videos/{first['id']}") == preview
    assert admin.get(f"/models/{heir['id']}")["erased_video_ids"] == [first["id"]]
    assert admin.http.get(f"/models/{heir['id']}/encoder/config.json").is_success
    search = {"video_id": first["id"], "action": "erase_video"}
    (entry,) = admin.get("/audit/entries", params=search)["entries"]
    assert entry["sentence"].endswith("to train model 1, model 2 (through its encoder).")


def test_what_a_running_round_writes_afterwards_is_erased_too(
    admin, surgical, add_ready, installation, tables_with, monkeypatch
):
    video = add_ready(surgical)
    admin.import_phases(surgical, video, [(0, 20, 0), (20, 40, 3)])
    own = installation.storage.path(f"projects/{surgical['id']}")
    pretrained = set(own.rglob("*"))

    def files_of_project():
        return [path for path in own.rglob("*") if path.is_file() and path not in pretrained]

    def erase_while_tuning(*_arguments, checkpoints, report, **_options):
        def save():
            save_checkpoint(checkpoints, b"")
            report(0.5)

        save()
        assert len(files_of_project()) == 2
        admin.delete(f"/videos/{video['id']}")
        assert files_of_project() == []
        save()
        installation.storage.path(keys.video(video["id"])).mkdir()
        raise RuntimeError(f"Cannot read {video['id']}")

    monkeypatch.setattr(surgical_jobs, "finetune_on_operations", erase_while_tuning)
    started = admin.post(f"/projects/{surgical['id']}/rounds", {"depth": "thorough"})
    with installation.transaction() as db:
        lease = leases.claim(db, started["job"]["id"])
    perform(installation, lease)
    assert "RuntimeError" in admin.get(f"/jobs/{lease.job_id}")["failure"]
    assert files_of_project() != []

    finish_erasures(installation)
    assert files_of_project() == []
    assert not installation.storage.path(keys.video(video["id"])).exists()
    assert tables_with(video) == {"audit_entries"}
