"""Rows that the stored release's data folder has no example of."""

import sqlite3
import tarfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from endoloop.kit import keys
from endoloop.kit.db import Installation
from endoloop.kit.migrate import migrating, upgrade
from endoloop.kit.settings import Settings
from tests.releases.stored_folder import STORED, opened
from tests.support.api import PASSWORD
from tests.support.jobs import run_queued_jobs
from tests.support.servers import BACKENDS, fresh_database

BLANKS = {int: 0, float: 0, bool: False, str: "", datetime: datetime(2025, 1, 1, tzinfo=UTC)}


@pytest.fixture(params=BACKENDS)
def connection(request, tmp_path):
    with fresh_database(request.param) as url:
        installation = Installation(Settings(data_dir=tmp_path, database_url=url))
        with migrating(installation) as connection:
            upgrade(connection, "0002")
            yield connection


@pytest.fixture
def insert(connection):
    tables = sa.MetaData()
    tables.reflect(connection)

    def insert(name, /, **values):
        table = tables.tables[name]
        for column in table.columns:
            if not (column.nullable or column.primary_key):
                is_json = isinstance(column.type, sa.JSON)
                values.setdefault(column.name, [] if is_json else BLANKS[column.type.python_type])
        return connection.execute(table.insert().values(values)).inserted_primary_key[0]

    return insert


def test_phases_keep_their_colours_and_duplicates_their_originals(connection, insert):
    def add_video(name, code, repeats=None, is_duplicate=False):
        failure = repeats and f"{name}.mp4 repeats footage of {repeats}."
        job = insert("jobs", **own, kind="decode", failure=failure)
        details = {"name": name, "patient_code": code, "is_duplicate": is_duplicate}
        return insert("videos", **own, **details, job_id=job)

    own = {"project_id": insert("projects", kind="surgical")}
    last = insert("phases", **own, kind="phase", position=2)
    insert("phases", **own, kind="phase", position=1, merged_into_id=last)
    insert("phases", **own, kind="phase", position=0)
    insert("phases", **own, kind="no_phase", position=1000)

    plain, renamed = add_video("a", "A"), add_video("new", "N")
    renaming = {"action": "change_video", "detail": "name, patient code"}
    insert(
        "audit_entries", **renaming, video_id=renamed, created_at=datetime(2025, 2, 1, tzinfo=UTC)
    )
    add_video("c", "C", "“a” (patient A)", is_duplicate=True)
    add_video("d", "D", "“old” (patient O)", is_duplicate=True)
    add_video("e", "E", "a video that has since been deleted or renamed", is_duplicate=True)
    add_video("kept", "K", "“a” (patient A)")

    upgrade(connection)
    colours = connection.scalars(sa.text("SELECT colour FROM phases ORDER BY id")).all()
    assert colours == [1, None, 0, None]
    held = connection.scalars(sa.text("SELECT held_for FROM videos ORDER BY id")).all()
    assert held == [None, None, *["duplicate"] * 3, None]
    videos = (
        "SELECT original_id, named_failure FROM videos JOIN jobs j ON j.id = job_id ORDER BY j.id"
    )
    assert connection.execute(sa.text(videos)).all()[2:] == [
        (plain, "c.mp4 repeats footage of “a” (patient A)."),
        (renamed, "d.mp4 repeats footage of “new” (patient N)."),
        (None, "e.mp4 repeats footage of a video that has since been deleted or renamed."),
        (None, "kept.mp4 repeats footage of another video."),
    ]
    told = connection.scalars(sa.text("SELECT failure FROM jobs"))
    assert set(told) == {None, "An admin can see why."}


def test_projects_and_models_keep_the_encoders_that_the_installation_had(connection, insert):
    copy = "encoders/0123456789ab/own"
    served = {"encoder": copy, "precision": "auto", "reserve_bytes": 2**33}
    insert("installation", id="a", server_settings=served, auto_precision="bfloat16")
    own = {"project_id": insert("projects", name="a", kind="capsule")}
    insert("projects", name="b", kind="surgical")
    mounted = {"encoder": f"/mnt/data/{copy}", **own}
    insert("models", **own, encoder="resnet18", encoder_version="resnet18-1-int8")
    insert("models", **mounted, encoder_version="own-2-bfloat16")
    for _ in range(2):
        insert("models", **mounted, encoder_version="own-3-bfloat16", tuned_encoder="tuned/3")

    upgrade(connection)
    encoders = sa.Table("encoders", sa.MetaData(), autoload_with=connection)
    rows = connection.execute(encoders.select().order_by("id")).all()
    spec = {"name": copy, "precision": "bfloat16", "pooling": "colours-and-textures"}
    stand_in = {"name": "resnet18", "precision": "float32"}
    assert [(r.spec, r.weights, r.version, r.tuned_from_id, bool(r.chosen_at)) for r in rows] == [
        (spec, copy, "own-2-bfloat16", None, True),
        (spec | stand_in, None, "resnet18-1-int8", None, False),
        (spec, "tuned/3", "own-3-bfloat16", 1, False),
        (spec | {"pooling": "last-layer"}, copy, None, None, True),
    ]
    of_models = connection.scalars(sa.text("SELECT encoder_id FROM models ORDER BY id"))
    assert of_models.all() == [2, 1, 3, 3]
    assert connection.scalar(sa.text("SELECT server_reserve_bytes FROM installation")) == 2**33


def test_the_first_releases_models_read_new_videos_even_one_of_its_int8(
    tmp_path, plain_video, study
):
    with tarfile.open(STORED / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "data/endoloop.db")) as stored, stored:
        stored.execute(
            "UPDATE models SET encoder_version = 'resnet10t-0-int8' "
            "WHERE project_id IN (SELECT id FROM projects WHERE kind = 'surgical')"
        )
    with opened(tmp_path) as (installation, admin):
        admin.post("/session", {"username": "admin", "password": PASSWORD})
        for project in admin.get("/projects"):
            footage = plain_video if project["kind"] == "surgical" else study.path
            video = admin.add_video(project, footage, name="new", allow_duplicate=True)
            run_queued_jobs(installation)
            job = admin.get(f"/videos/{video['id']}")["job"]
            assert job["state"] == "done", job["failure"]
            rounds = admin.get(f"/projects/{project['id']}/rounds")
            [active] = [each["model"] for each in rounds if each["model"]["active"]]
            assert installation.storage.exists(
                keys.features(video["id"], active["encoder_version"])
            )
            if project["kind"] == "surgical":
                assert installation.storage.exists(keys.prediction(video["id"], active["id"]))
            else:
                review = admin.get(f"/studies/{video['id']}/review")
                assert review["model_version"] == active["version"]
