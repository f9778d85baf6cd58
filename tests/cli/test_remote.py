"""Commands with `--url`, against a server on a port of its own."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import httpx
import pytest
import uvicorn
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse

from endoloop.cli.connection import client, uploads
from tests.cli.test_add import phase_file, video
from tests.support.api import wait_for
from tests.support.footage import numbered_pictures, write_frames, write_video
from tests.support.servers import ROOT, free_port


@contextmanager
def serving(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def token_of(user):
    return user.post("/tokens", {"name": "Script"})["secret"]


@pytest.fixture
def url(app, admin, monkeypatch):
    monkeypatch.setenv("ENDOLOOP_TOKEN", token_of(admin))
    with serving(app) as url:
        yield url


@pytest.fixture
def jobs_run_while_waiting(run_jobs, monkeypatch):
    for kind in ("local.Local", "remote.Remote"):
        monkeypatch.setattr(f"endoloop.cli.connection.{kind}.need_worker", lambda *_: run_jobs())
    monkeypatch.setattr("endoloop.cli.connection.waiting._POLL_S", 0)


def write_cholec80(folder, name, frames):
    phase_file(folder / f"{name}-phase.txt", ("Preparation", 12), ("ClippingCutting", frames - 12))
    write_video(folder / f"{name}.mp4", numbered_pictures(frames), fps=1)


@pytest.mark.usefixtures("jobs_run_while_waiting")
def test_commands_say_the_same_here_and_there(
    endoloop, admin, url, installation, tmp_path, monkeypatch
):
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    monkeypatch.setenv("ENDOLOOP_RESERVE_BYTES", "0")
    write_cholec80(tmp_path / "set", "one", 24)
    write_cholec80(tmp_path / "held", "two", 25)
    (tmp_path / "set/broken.mp4").write_text("No video")
    other, table = video(tmp_path / "other/one.mp4", 3), tmp_path / "steps.csv"
    table.write_text("video,start_s,end_s,phase,track,track_kind\nfirst,0,1,Clip,Steps,exclusive\n")
    commands = [
        (1, "round"),
        (1, "add", tmp_path / "set", "--keep-names"),
        (0, "add", tmp_path / "held", "--split", "validation", "--keep-names"),
        (0, "add", tmp_path / "held"),
        (1, "add", other, "--keep-names"),
        (1, "import", table),
        (1, "import", table, "--video", "first=three"),
        (0, "import", table, "--video", "first=ONE", "--dry-run"),
        (0, "import", table, "--video", "first=one", "--track", "Steps=exclusive"),
        (0, "export", "--to", "csv"),
        (0, "export", "--to", "csv", "--video", "one", "--track", "steps"),
        (0, "export", "--to", "cholec80", "--video", "one", "--out", tmp_path / "out"),
        (1, "export", "--to", "csv", "--track", "Events"),
        (1, "round", "--budget", "0"),
        (0, "round"),
    ]
    log = tmp_path / "one.csv"
    log.write_text("Wann,Bis,phase\n00:00:00:00,00:00:02:10,Preparation\n")
    mapped = ["import", log, "--start-column", "Wann", "--end-column", "Bis"]
    commands[-1:-1] = [(1, "import", log), (1, *mapped), (0, *mapped, "--fps", "25", "--dry-run")]

    def transcript(*where):
        name, said = admin.new_project("surgical")["name"], []
        for status, command, *options in commands:
            outcome = endoloop(command, name, *options, *where)
            assert outcome.status == status, (command, options, outcome)
            said.append([text.replace(name, "P") for text in (outcome.stdout, outcome.stderr)])
        return said

    there = transcript("--url", url)
    assert there == transcript("--data-dir", installation.settings.data_dir)
    assert there[3][0] == "two is there already.\ntwo-phase.txt has nothing new.\n"
    assert "Steps" in there[11][1]
    assert "--start-column Wann --end-column Bis" in there[-4][1]
    assert "--fps" in there[-3][1]
    assert "one: 1 label" in there[-2][0]
    assert "  accuracy: " in there[-1][0]


@pytest.mark.usefixtures("jobs_run_while_waiting")
def test_a_round_waits_for_a_new_mask(endoloop, admin, surgical, add_ready, url):
    masked = add_ready(surgical)
    admin.import_phases(surgical, masked, [(0, 60, 0), (60, 120, 1)])
    blank = {"start_frame": 0, "end_frame": 2}
    admin.put(f"/videos/{masked['id']}/mask", {"regions": [], "blanks": [blank]})
    finished = endoloop("round", surgical["name"], "--json", "--url", url).json
    assert finished["model"]["training_video_ids"] == [masked["id"]]


def test_an_upload_outlasts_a_lost_reply_and_a_stopped_command(
    endoloop, admin, capsule, url, run_jobs, tmp_path, monkeypatch
):
    write_frames(tmp_path / "study", numbered_pictures(6))
    offsets, send = [], httpx.HTTPTransport.handle_request

    def send_badly(transport, request):
        reply = send(transport, request)
        if request.method == "PATCH":
            offsets.append(int(request.headers["Upload-Offset"]))
            if len(offsets) in {1, 3, 4}:
                reply.close()
                raise httpx.ReadError("The line is down")
        return reply

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", send_badly)
    monkeypatch.setattr(client, "_RETRY_DELAYS_S", [0])
    monkeypatch.setattr(uploads, "_PIECE_BYTES", 1000)
    stopped = endoloop("add", capsule["name"], tmp_path, "--url", url)
    assert (stopped.status, stopped.stderr) == (1, f"{url} cannot be reached: The line is down.\n")
    assert endoloop("add", capsule["name"], tmp_path, "--url", url).stdout.startswith(
        "Added study, as V-"
    )
    assert len(offsets) > 4
    assert offsets == list(range(0, 1000 * len(offsets), 1000))
    run_jobs()
    assert admin.get(f"/projects/{capsule['id']}/videos")[0]["frames"] == 6
    assert "there already" in endoloop("add", capsule["name"], tmp_path, "--url", url).stdout


def test_an_import_outlasts_a_proxy_that_gives_up(
    endoloop, admin, surgical, add_ready, url, tmp_path, monkeypatch
):
    table, send = tmp_path / "labels.csv", httpx.HTTPTransport.handle_request
    table.write_text(f"video,start_s,end_s,phase\n{add_ready(surgical)['name']},0,9,Preparation\n")

    def send_impatiently(transport, request):
        reply = send(transport, request)
        if request.url.path.endswith("/application") and reply.is_success:
            reply.close()
            return httpx.Response(504)
        return reply

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", send_impatiently)
    outcome = endoloop("import", surgical["name"], table, "--url", url)
    assert (outcome.status, outcome.stderr) == (0, "")
    assert len(admin.get(f"/projects/{surgical['id']}/imports")) == 1


def test_a_wrong_address_token_or_role_is_named(
    endoloop, admin, surgeon, surgical, url, plain_video, monkeypatch
):
    def refusal(address, token, *command):
        monkeypatch.setenv("ENDOLOOP_TOKEN", token)
        outcome = endoloop(*command or ("round", surgical["name"]), "--url", address)
        assert (outcome.status, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
        assert "secret" not in outcome.stderr
        return outcome.stderr

    token = token_of(surgeon)
    for address in ("127.0.0.1", "", url.replace("//", "//me:secret@")):
        assert "should look like" in refusal(address, token)
    assert "cannot be reached" in refusal(f"http://127.0.0.1:{free_port()}", token)
    assert "not the address of an Endoloop server" in refusal(f"{url}/projects/1", token)
    assert "ENDOLOOP_TOKEN is not set" in refusal(url, "")
    assert "is no API token" in refusal(url, "secret")
    assert "ENDOLOOP_TOKEN: This API token is wrong" in refusal(url, "endoloop_secret")
    assert "no project called “Other”" in refusal(f"{url}/api/v1/", token, "round", "Other")
    assert refusal(url, token, "add", surgical["name"], plain_video, plain_video) == (
        f"Only admins can do this. The token belongs to {surgeon.user['name']} (surgeon).\n"
    )


def test_the_token_follows_no_redirect(endoloop, monkeypatch):
    monkeypatch.setenv("ENDOLOOP_TOKEN", "endoloop_a")
    reached = []

    async def elsewhere(scope, receive, send):
        reached.append(scope["path"])
        await HTMLResponse("Hello")(scope, receive, send)

    async def redirecting(scope, receive, send):
        moved = RedirectResponse(target + scope["path"])
        is_health = scope["path"].endswith("/health")
        await (JSONResponse({"status": "ok"}) if is_health else moved)(scope, receive, send)

    with serving(elsewhere) as target, serving(redirecting) as url:
        outcome = endoloop("round", "Project", "--url", url)
    assert f"redirects to {target}, which is not followed" in outcome.stderr
    assert (outcome.status, reached) == (1, [])


def test_the_example_in_the_docs(url, run_jobs, tmp_path):
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/scripts.md").read_text(), re.DOTALL)[1]
    assert script.count("\n") <= 10
    write_cholec80(tmp_path / "train", "video01", 24)
    write_cholec80(tmp_path / "validation", "video02", 25)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"URL": url, "PATH": path, "no_proxy": "127.0.0.1"}
    with subprocess.Popen(["bash", "-c", script], cwd=tmp_path, env=variables) as process:
        wait_for(lambda: run_jobs() or process.poll() is not None)
    assert process.returncode == 0
    model = json.loads((tmp_path / "round.json").read_text())["model"]
    assert model["active"]
    assert model["metrics"]["accuracy"] > 0


@pytest.mark.usefixtures("jobs_run_while_waiting")
def test_a_dataset_is_the_same_here_and_there(
    endoloop, admin, surgical, add_ready, url, installation, tmp_path, monkeypatch
):
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    admin.import_phases(surgical, add_ready(surgical), [(0, 30, 0)])
    command = ["export-dataset", surgical["name"], "--rate", 0.1, "--json", "--out"]
    there = endoloop(*command, tmp_path / "there", "--url", url, "--name", "v1").json
    assert there["splits"]["train"]["pictures"] == 6
    data_dir = installation.settings.data_dir
    assert endoloop(*command, tmp_path / "here", "--data-dir", data_dir, "--snapshot", "v1").json
    first, second = ((tmp_path / each / "SHA256SUMS").read_text() for each in ("here", "there"))
    assert first == second
    assert admin.get(f"/projects/{surgical['id']}/snapshots")[0]["exports"] == []
