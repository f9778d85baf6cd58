"""Storage on a real S3 server. Two storages with their own folders stand for two machines."""

import os
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from endoloop.admin.backup.files import list_files
from endoloop.admin.backup.moving import move_files
from endoloop.core.jobs import leases
from endoloop.core.videos.uploads import list_uploads
from endoloop.kit import keys
from endoloop.kit.errors import EndoloopError, StorageUnavailableError
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage, open_storage
from endoloop.kit.storage.s3 import Bucket
from endoloop_worker.runtime import execution
from tests.support.buckets import ACCESS_KEY, SECRET_KEY, running_minio
from tests.support.fixtures import _first_admin, _fresh_app
from tests.support.jobs import run_queued_jobs
from tests.support.servers import free_port

pytestmark = pytest.mark.xdist_group("minio")

LARGE = np.random.default_rng(0).bytes(9 * 2**20)


@pytest.fixture(scope="module")
def minio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minio")
    with running_minio(folder) as new_place:
        yield folder / "drive", new_place


@pytest.fixture
def place(minio):
    return minio[1]()


@pytest.fixture
def machine(place, tmp_path):
    def start(name, **settings):
        (tmp_path / name).mkdir(exist_ok=True)
        return open_storage(Settings(data_dir=tmp_path / name, reserve_bytes=0, **place | settings))

    return start


def cached(storage):
    return {copy.key for copy in storage.cache.copies()}


def use(monkeypatch, place):
    for name, value in place.items():
        monkeypatch.setenv(f"ENDOLOOP_{name.upper()}", value)


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_both_kinds_answer_alike(kind, machine, tmp_path):
    storage = machine("a") if kind == "bucket" else Storage(tmp_path)
    for key in ("videos/1/a", "videos/1/b/c", "videos/10/a"):
        storage.write_bytes(key, key.encode())
    assert sorted(storage.keys_in("videos/1")) == ["videos/1/a", "videos/1/b"]
    assert (storage.path("videos/1") / "b/c").read_bytes() == b"videos/1/b/c"
    with storage.open("videos/1/a") as file:
        assert (file.seek(-3, os.SEEK_END), file.read(9), file.read(9)) == (7, b"1/a", b"")
    assert list(storage.walk(lambda key: key == "videos/1")) == ["videos/10/a"]

    storage.delete("videos/1")
    assert (storage.exists("videos/1/a"), storage.size("videos/10/a")) == (False, 11)
    for read in (storage.open, storage.read_bytes, lambda key: storage.path(key).read_bytes()):
        with pytest.raises(FileNotFoundError):
            read("videos/1/a")


def test_a_copy_is_private_never_stale_and_recalled_from_every_machine(machine):
    server, worker, off = map(machine, ["server", "worker", "off"])
    server.write_bytes("kept", b"kept")
    for content in (b"first", b"again"):
        server.write_bytes("videos/1/stills", content)
        for each in (worker, off):
            assert each.path("videos/1/stills").read_bytes() == content
    assert not worker.path("kept").stat().st_mode & 0o077
    worker.tidy_copies()
    assert len(list(worker.cache.copies())) == 2

    player = server.open("videos/1/stills")
    server.delete("videos/1")
    server.recall_copies()
    with pytest.raises(FileNotFoundError):
        player.read(1)
    assert not worker.path("videos/1/stills").exists()
    worker.tidy_copies()
    machine("off").tidy_copies()
    assert (cached(worker), cached(off)) == ({"kept"}, set())


def test_the_cache_keeps_to_its_limit_but_not_at_a_running_jobs_cost(machine):
    storage = machine("worker", storage_cache_bytes=250)
    job = replace(storage, scratch_key=keys.job_scratch(1, 1))
    for name in "abcd":
        storage.write_bytes(name, bytes(100))
    paths = [job.path("a")]
    with job.scratch():
        paths.append(job.path("b"))
    paths += map(storage.path, "cd")
    for used_at, path in enumerate(paths):
        os.utime(path.parent, (used_at, used_at))
    storage.cache.trim()
    assert cached(storage) == {"a", "d"}
    storage.local.delete(job.scratch_key)
    storage.cache.trim(free_bytes=1)
    assert cached(storage) == {"d"}


def test_a_slow_download_larger_than_the_cache_is_made_once(machine, monkeypatch):
    storage, downloads = machine("worker", storage_cache_bytes=10), []
    storage.write_bytes("source", bytes(100))
    add = storage.cache.add

    def add_an_hour_later(copy, finished):
        downloads.append(copy.key)
        assert downloads == ["source"]
        os.utime(finished, (began := time.time() - 3600, began))
        add(copy, finished)

    monkeypatch.setattr(storage.cache, "add", add_an_hour_later)
    assert storage.path("source").read_bytes() == bytes(100)


def test_what_is_sent_ahead_changes_nothing_until_it_is_put(machine, minio, tmp_path):
    storage, draft = machine("worker"), tmp_path / "draft"
    storage.write_bytes("stills", b"masked")
    draft.write_bytes(LARGE)
    with storage.sending_ahead({"stills": draft}):
        assert storage.read_bytes("stills") == b"masked"
    assert storage.read_bytes("stills") == b"masked"
    assert not list(minio[0].glob(".minio.sys/multipart/*/*"))

    with storage.sending_ahead({"stills": draft}):
        draft.write_bytes(b"")  # It has been read already.
        storage.put("stills", draft)
    assert storage.path("stills").read_bytes() == LARGE


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"storage_secret_key": ""}, "also needs ENDOLOOP_STORAGE_SECRET_KEY."),
        ({"storage_secret_key": "another-secret-key"}, "refuses Endoloop"),
        ({"storage_url": "s3://lacking"}, "has no such bucket"),
        ({"storage_url": f"s3://me:{SECRET_KEY}@footage"}, "Should look like s3://"),
        ({"ca_file": __file__}, "holds no PEM certificate"),
    ],
)
def test_a_wrong_setting_is_one_line_without_a_secret(
    endoloop, place, monkeypatch, tmp_path, fault, words
):
    use(monkeypatch, place | fault)
    refusal = endoloop("migrate", "--data-dir", tmp_path)
    assert (refusal.status, refusal.stderr.count("\n")) == (1, 1)
    assert words in refusal.stderr
    assert not any(secret in refusal.stderr for secret in (ACCESS_KEY, "secret-key"))


def test_other_programs_settings_change_nothing(machine, monkeypatch):
    closed = f"http://127.0.0.1:{free_port()}"
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN", "HTTP_PROXY"):
        monkeypatch.setenv(name, closed)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    (storage := machine("a")).write_bytes("file", b"here")
    assert (storage.read_bytes("file"), os.environ["HTTP_PROXY"]) == (b"here", closed)


def test_a_move_goes_on_where_it_stopped_and_never_leaves_a_server_behind(
    endoloop, place, monkeypatch, tmp_path
):
    data = tmp_path / "data"
    server = open_installation(Settings(data_dir=data))
    for key in ("models/1", "videos/1/a", "videos/2/a", "uploads/1/half"):
        server.storage.write_bytes(key, key.encode())
    use(monkeypatch, place)
    assert "`endoloop move-to-bucket`" in endoloop("migrate", "--data-dir", data).stderr

    sent, upload = [], Bucket.upload
    with monkeypatch.context() as patch:
        patch.setattr(
            Bucket,
            "upload",
            lambda self, key, path: upload(self, key, data / "models/1" if "/" in key else path),
        )
        assert "videos/1/a differs" in endoloop("move-to-bucket", "--data-dir", data).stderr
    monkeypatch.setattr(Bucket, "upload", lambda *given: (sent.append(given[1]), upload(*given)))
    assert "Stop the server" in endoloop("move-to-bucket", "--data-dir", data).stderr
    server.storage.delete("videos/1")
    server.storage.write_bytes("videos/3/a", b"late")
    server.use_lock.close()
    assert len(move_files(Settings(data_dir=data), lambda _share: None)) == 3
    assert sent == ["videos/1/a", "videos/2/a", "videos/3/a", keys.INSTALLATION_ID]
    assert endoloop("move-to-bucket", "--data-dir", data, "--json").json["files"] == 3

    moved = open_installation(Settings(data_dir=data)).storage
    contents = {key: moved.read_bytes(key) for key in list_files(moved)}
    assert contents == {"models/1": b"models/1", "videos/2/a": b"videos/2/a", "videos/3/a": b"late"}
    assert ((data / "videos").exists(), (data / "uploads/1/half").exists()) == (False, True)
    with pytest.raises(EndoloopError, match="moved to a bucket"):
        open_installation(Settings(data_dir=data, storage_url=None))
    with pytest.raises(EndoloopError, match="belongs to another database"):
        open_installation(Settings(data_dir=tmp_path / "new"))


def test_a_video_from_its_upload_to_its_erasure(
    endoloop, minio, place, machine, monkeypatch, tmp_path, tiny_encoder, plain_video
):
    use(monkeypatch, place)
    with _fresh_app("sqlite", tmp_path / "server", tiny_encoder) as app:
        installation, admin = app.state.installation, _first_admin(app)
    server, worker = installation.storage, machine("worker")

    def run_jobs():
        with monkeypatch.context() as patch:
            patch.setattr(installation, "storage", worker)
            run_queued_jobs(installation)

    video = admin.add_video(project := admin.new_project("surgical"), plain_video)
    assert not list(list_uploads(server))
    run_jobs()
    path, stills = f"/videos/{video['id']}", keys.media(video["id"], "stills.pack")
    assert admin.get(path)["state"] == "ready"
    whole = worker.read_bytes(keys.media(video["id"], "playable.mp4"))
    play = partial(admin.http.get, f"{path}/playable.mp4")
    for asked, part in {"5-9": whole[5:10], "5-": whole[5:], "-7": whole[-7:]}.items():
        reply = play(headers={"Range": f"bytes={asked}"})
        assert (reply.status_code, reply.content) == (206, part)
    assert play(headers={"Range": f"bytes={len(whole)}-"}).status_code == 416
    assert play(headers={"Range": "bytes=5-9", "If-Range": '"older"'}).content == whole
    still = admin.http.get(f"{path}/stills/3").content
    assert still[:2] == b"\xff\xd8"
    assert still in worker.path(stills).read_bytes()
    assert cached(server) == set()

    blank = {"start_frame": 0, "end_frame": 8}
    admin.put(f"{path}/mask", {"revision": 0, "regions": [], "blanks": [blank]})
    # An outage is no fault of the job's.
    with monkeypatch.context() as patch:
        away = machine("server", storage_endpoint=f"http://127.0.0.1:{free_port()}")
        patch.setattr(installation, "storage", away)
        refusal = admin.http.get(f"{path}/frame-times")
        assert refusal.status_code == 503
        assert refusal.json()["detail"].startswith("The storage server is not answering")
        assert admin.get("/status")["bucket"] == {"url": str(away), "is_reachable": False}
        with installation.transaction() as db:
            lease = leases.claim(db, admin.get(path)["job"]["id"])
        with pytest.raises(StorageUnavailableError):
            execution.perform(installation, lease)
        with installation.transaction() as db:
            leases.give_back(db, leases.hold(db, lease), "an outage")
    run_jobs()
    assert admin.http.get(f"{path}/stills/3").content != still
    worker.tidy_copies()
    copies = [file for file in worker.root.rglob("*") if file.is_file()]
    assert not any(still in file.read_bytes() for file in copies)

    backup = tmp_path / "backup"
    assert endoloop("backup", backup, "--data-dir", server.root, "--json").json["files"] > 4
    use(monkeypatch, elsewhere := minio[1]())
    assert endoloop("restore", backup, "--data-dir", tmp_path / "restored").status == 0
    assert list_files(machine("restored", **elsewhere)) == list_files(server)

    admin.import_phases(project, video, [(0, 60, 0), (60, 120, 3)])
    admin.post(f"/projects/{project['id']}/rounds", {})
    run_jobs()
    assert worker.path(keys.weights(1)).exists()
    admin.upload(plain_video)
    admin.delete(f"{path}?delete_models=true")
    worker.tidy_copies()
    left = {*list_files(server), *cached(worker)}
    assert not any(key.startswith(("videos", "models")) for key in left)
    assert not list(list_uploads(server))
