"""The API on a real database, with jobs run in the test's own process when it asks."""

import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from endoloop.app import create_app
from endoloop.core.accounts import passwords
from endoloop.core.accounts import service as accounts
from endoloop.demo.footage.operation import write_operation
from endoloop.demo.footage.study import write_study
from endoloop.kit.db import Base
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from tests.support.api import Api
from tests.support.jobs import run_queued_jobs
from tests.support.rehearsal import REHEARSALS, Rehearsal, forget_changes
from tests.support.servers import backends_of, fresh_database


@pytest.fixture(scope="session", autouse=True)
def quick_passwords():
    from pwdlib import PasswordHash
    from pwdlib.hashers.argon2 import Argon2Hasher

    with pytest.MonkeyPatch.context() as patch:
        hasher = Argon2Hasher(time_cost=1, memory_cost=64, parallelism=1)
        patch.setattr(passwords, "_hasher", PasswordHash([hasher]))
        yield


@contextmanager
def _fresh_app(backend, data_dir, encoder):
    with fresh_database(backend) as database_url:
        settings = Settings(
            data_dir=data_dir,
            database_url=database_url,
            broker_url=None,
            encoder=str(encoder),
            reserve_bytes=0,
        )
        yield create_app(open_installation(settings))


def _client_of(app):
    return Api(lambda: TestClient(app, base_url="http://testserver/api/v1"))


def _first_admin(app):
    with app.state.installation.transaction() as db:
        link = accounts.invite_first_admin(db)
    return _client_of(app).accept(link, username="admin", name="Admin")


@pytest.fixture(scope="session", params=backends_of("app"))
def app(request, tmp_path_factory, tiny_encoder):
    """Shared, because building it takes a second. Tests keep apart by making their own projects."""
    with _fresh_app(request.param, tmp_path_factory.mktemp("data"), tiny_encoder) as app:
        yield app


@contextmanager
def rehearsing(backend, folder, encoder, plain_video):
    write_study(folder / "study", frames=40, seed=1)
    study = Path(shutil.make_archive(folder / "study", "zip", folder / "study"))
    with _fresh_app(backend, folder / "data", encoder) as app:
        run_jobs = partial(run_queued_jobs, app.state.installation)
        rehearsal = Rehearsal(app, _first_admin(app), run_jobs, plain_video, study)
        forget_changes(app.state.installation)
        with rehearsal.http:
            yield rehearsal


@pytest.fixture(scope="session", params=REHEARSALS)
def rehearsal(request, tmp_path_factory, tiny_encoder, plain_video):
    folder = tmp_path_factory.mktemp("rehearsal")
    with rehearsing(request.param, folder, tiny_encoder, plain_video) as rehearsal:
        yield rehearsal


@pytest.fixture
def installation(app):
    return app.state.installation


@pytest.fixture(scope="session")
def nobody(app):
    return _client_of(app)


@pytest.fixture(scope="session")
def admin(app):
    return _first_admin(app)


@pytest.fixture
def surgeon(admin):
    return admin.new_user("surgeon")


@pytest.fixture
def physician(admin):
    return admin.new_user("physician")


@pytest.fixture
def run_jobs(installation):
    return partial(run_queued_jobs, installation)


@pytest.fixture
def finish_round(admin, run_jobs):
    def finish(project, **settings):
        started = admin.post(f"/projects/{project['id']}/rounds", settings)
        run_jobs()
        finished = admin.get(f"/rounds/{started['id']}")
        assert finished["job"]["state"] == "done", finished["job"]["failure"]
        return finished

    return finish


@pytest.fixture
def edit_rows(installation):
    """Changes a whole table behind the API's back, as the passing of time would."""

    def edit(table, **values):
        with installation.transaction() as db:
            db.execute(Base.metadata.tables[table].update().values(**values))

    return edit


@pytest.fixture(scope="session")
def operation(tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "operation.mp4"
    return SimpleNamespace(path=path, runs=write_operation(path, seconds=60, seed=1))


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage") / "study"
    lesions = write_study(folder, frames=200, seed=1)
    shutil.make_archive(folder, "zip", folder)
    return SimpleNamespace(folder=folder, path=folder.with_suffix(".zip"), lesions=lesions)


@pytest.fixture(scope="session")
def plain_video(tmp_path_factory):
    """120 frames at 2 a second; far quicker to decode than `operation`."""
    from tests.support.footage import numbered_pictures, write_video

    path = tmp_path_factory.mktemp("footage") / "plain.mp4"
    write_video(path, numbered_pictures(120), fps=2)
    return path


@pytest.fixture
def surgical(admin, surgeon):
    return admin.new_project("surgical", [surgeon], second_opinion_share=0)


@pytest.fixture
def colleague(admin, surgeon, surgical):
    other = admin.new_user("surgeon")
    members = {"member_ids": [surgeon.user["id"], other.user["id"]]}
    admin.patch(f"/projects/{surgical['id']}", members)
    return other


@pytest.fixture
def configure(admin, surgical):
    return lambda **settings: admin.patch(f"/projects/{surgical['id']}", settings)


@pytest.fixture
def capsule(admin, physician):
    return admin.new_project("capsule", [physician])


@pytest.fixture
def add_ready(admin, run_jobs, plain_video):
    def add(project, name="video", path=plain_video, **details):
        video = admin.add_video(project, path, **{"name": name, "patient_code": name} | details)
        run_jobs()
        video = admin.get(f"/videos/{video['id']}")
        assert video["state"] == "ready", video["job"]["failure"]
        return video

    return add
