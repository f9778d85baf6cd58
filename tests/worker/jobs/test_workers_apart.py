"""A worker that is given only two URLs and a folder."""

import os

import psycopg
import pytest
import sqlalchemy as sa

from endoloop.kit.db import Installation
from endoloop.kit.identity import introduce_server, keep_servers_reserve
from endoloop.kit.migrate import open_installation, revision_of
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage
from endoloop_worker.runtime.devices import take_gpu
from tests.support.servers import fresh_database


@pytest.fixture
def server(tmp_path, monkeypatch):
    with fresh_database("postgresql") as url:
        monkeypatch.setenv("ENDOLOOP_DATABASE_URL", url)
        monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(tmp_path / "data"))
        yield open_installation(Settings())


def test_a_folder_and_a_database_that_do_not_belong_together_are_refused(
    server, endoloop, tmp_path, monkeypatch
):
    other = open_installation(Settings(data_dir=tmp_path / "other", database_url=None)).storage.root
    unmounted = tmp_path / "unmounted"
    assert "is not a data folder" in endoloop("worker", "--data-dir", unmounted).stderr
    assert not unmounted.exists()
    for command, folder in [("worker", other), ("migrate", other), ("migrate", unmounted)]:
        refusal = endoloop(command, "--data-dir", folder)
        assert (refusal.status, refusal.stderr.count("\n")) == (1, 1)
        assert f"{folder} is not the data folder of postgresql" in refusal.stderr

    monkeypatch.delenv("ENDOLOOP_DATABASE_URL")
    assert "belongs to another database" in endoloop("migrate").stderr
    assert "holds no installation" in endoloop("worker").stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ENDOLOOP_DATABASE_URL", "mysql://user:secret@127.0.0.1/endoloop"),
        ("ENDOLOOP_DATABASE_URL", "secret"),
        ("ENDOLOOP_BROKER_URL", "redis://:secret/with-a-slash@127.0.0.1:6379/0"),
    ],
)
def test_a_bad_url_is_named_but_not_shown(endoloop, monkeypatch, tmp_path, variable, value):
    monkeypatch.setenv(variable, value)
    refusal = endoloop("migrate", "--data-dir", tmp_path).stderr
    assert refusal.startswith(f"{variable}: Should look like")
    assert "secret" not in refusal


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_spell_every_name_is_refused(
    endoloop, monkeypatch, tmp_path, encoding
):
    options = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
    with fresh_database("postgresql", options) as url:
        monkeypatch.setenv("ENDOLOOP_DATABASE_URL", url)
        refusal = endoloop("migrate", "--data-dir", tmp_path)
    assert (refusal.status, refusal.stderr.count("\n")) == (1, 1)
    assert f"has the encoding {encoding}" in refusal.stderr


def test_a_user_who_may_not_make_tables_is_told_so(endoloop, monkeypatch, tmp_path):
    with fresh_database("postgresql") as url:
        with psycopg.connect(url) as connection:
            connection.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        as_another = sa.make_url(url).update_query_dict({"options": "-c role=pg_monitor"})
        monkeypatch.setenv("ENDOLOOP_DATABASE_URL", as_another.render_as_string(False))
        refusal = endoloop("migrate", "--data-dir", tmp_path)
    assert (refusal.status, refusal.stderr.count("\n")) == (1, 1)
    assert refusal.stderr.endswith("Its user has to own the database.\n")


def test_a_folder_that_cannot_be_made_is_named(endoloop, tmp_path):
    (tmp_path / "file").touch()
    refusal = endoloop("migrate", "--data-dir", tmp_path / "file/data").stderr
    assert refusal == f"Cannot use the data folder {tmp_path}/file/data: Not a directory.\n"


def test_another_release_is_refused(server, endoloop):
    def refusal_after(statement, command="worker"):
        with server.transaction() as db:
            db.execute(sa.text(statement))
        return endoloop(command).stderr

    assert "the server of 9.0" in refusal_after("UPDATE installation SET server_release = '9.0'")
    introduce_server(server)
    later = "UPDATE alembic_version SET version_num = '9999'"
    assert "Install the same release" in refusal_after(later)
    assert "is of a later release" in refusal_after(later, "migrate")


@pytest.fixture(params=["invite", "add", "import", "export"])
def command_beside_the_server(request):
    return {
        "invite": ["invite", "admin"],
        "add": ["add", "Project", __file__],
        "import": ["import", "Project", __file__],
        "export": ["export", "Project", "--to", "csv"],
    }[request.param]


def test_a_command_in_the_wrong_folder_sets_up_nothing(
    endoloop, command_beside_the_server, tmp_path
):
    """Else a backup from the same place would succeed, and be empty."""
    refusal = endoloop(*command_beside_the_server, "--data-dir", tmp_path / "mistyped")
    assert refusal.stderr.startswith(f"{tmp_path}/mistyped is not a data folder")
    assert list(tmp_path.iterdir()) == []


def test_a_command_does_not_migrate_under_an_older_server(
    server, endoloop, command_beside_the_server
):
    with server.transaction() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = '0001'"))
    assert "is of an earlier release (tables 0001)" in endoloop(*command_beside_the_server).stderr
    with server.transaction() as db:
        assert revision_of(db.connection()) == "0001"


def test_a_worker_keeps_the_servers_reserve_unless_it_has_its_own(server):
    def start_worker(**settings):
        keep_servers_reserve(worker := Installation(Settings(**settings)))
        return worker.storage.reserve_bytes

    introduce_server(Installation(Settings(reserve_bytes=2**33)))
    assert (start_worker(), start_worker(reserve_bytes=7)) == (2**33, 7)


def test_workers_spread_over_the_gpus(tmp_path, monkeypatch):
    """With a stand-in for nvidia-smi, which lists two."""
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho GPU-a; echo GPU-b\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def start_worker(visible=None):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible or "")
        if visible is None:
            monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
        take_gpu(Storage(tmp_path))
        return os.environ["CUDA_VISIBLE_DEVICES"]

    assert [start_worker() for _ in range(3)] == ["GPU-a", "GPU-b", "GPU-a"]
    assert [start_worker("2,3") for _ in range(2)] == ["2", "3"]
    assert start_worker("") == ""
