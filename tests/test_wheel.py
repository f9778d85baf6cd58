"""The wheel, as an installer builds it from the sources, holds all that both loops need."""

import re
import select
import socket
import subprocess
import sys
import tomllib
from collections import defaultdict

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.api import client_of
from tests.support.servers import ROOT, free_port, running


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def installed(tmp_path, pytestconfig, monkeypatch):
    """Ahead of the checkout on the path. Its dependencies are those of the tests."""
    python("-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=pytestconfig.rootpath)
    (sources,) = tmp_path.glob("*.tar.gz")
    target = tmp_path / "site-packages"
    python("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target, sources)
    monkeypatch.setenv("PYTHONPATH", str(target))
    monkeypatch.chdir(tmp_path)
    found = python("-c", "import endoloop, endoloop_worker as w; print(endoloop, w)")
    assert found.count(str(target)) == 2


def test_each_lower_bound_is_the_oldest_version_that_is_locked():
    locked = defaultdict(list)
    pins = re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE)
    for name, version in pins:
        locked[name].append(Version(version))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        bounds = [Version(each.version) for each in wanted.specifier if each.operator == ">="]
        assert bounds == [min(locked[wanted.name])], wanted.name


@pytest.fixture
def hospital():
    """Settings that name one port for all its servers. Nothing may connect to it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        yield {
            "database_url": f"postgresql://{host}/endoloop",
            "broker_url": f"redis://{host}/0",
            "storage_url": "s3://footage",
            "storage_endpoint": f"http://{host}",
            "storage_access_key": "access",
            "storage_secret_key": "secret",
            "public_url": f"http://{host}",
            "oidc_issuer": f"http://{host}",
            "oidc_client_id": "endoloop",
            "password_only_for": "admin",
            "smtp_url": f"smtp://{host}",
            "mail_from": "endoloop@hospital.example",
        }
        assert select.select([listener], [], [], 0) == ([], [], [])


def test_the_demo_runs_both_loops(installed, hospital, tmp_path, tiny_encoder):
    command = ["demo", "--port", free_port()]
    settings = hospital | {"encoder": tiny_encoder}
    with running(*command, log=tmp_path / "log", as_installed=True, **settings) as demo:
        url, password = demo.wait_for_output(r"ready at (\S+)\n.*password (\w+)\n").groups()
        with httpx.Client(base_url=url, trust_env=False) as site:
            script = re.search(r'src="(/assets/\S+\.js)"', site.get("/").text)[1]
            assert "Endoloop" in site.get(script).text

        surgeon, physician = client_of(url), client_of(url)
        surgeon.post("/session", {"username": "surgeon", "password": password})
        physician.post("/session", {"username": "physician", "password": password})
        (surgical,), (capsule,) = surgeon.get("/projects"), physician.get("/projects")
        answer = surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
        assert answer["guess_phase_id"]
        studies = physician.get(f"/projects/{capsule['id']}/studies")
        flagged = next(study for study in studies if study["flagged"])
        report = physician.http.get(f"/studies/{flagged['video_id']}/report.pdf")
        assert report.content.startswith(b"%PDF")
