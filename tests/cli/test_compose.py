"""docker-compose.yml as Compose reads it, with its commands run as processes. No image is built."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest

from endoloop.kit.settings import Settings
from tests.support.api import PASSWORD, client_of, wait_for
from tests.support.servers import ROOT, Command, free_port

SECRETS = {"POSTGRES_PASSWORD": "pgsecret", "REDIS_PASSWORD": "redissecret"}


def compose_config(**variables):
    program = os.environ.get("ENDOLOOP_TEST_COMPOSE")
    if not program:
        pytest.skip("needs Compose v2: set ENDOLOOP_TEST_COMPOSE to its docker-compose")
    command = [program, "--file", "docker-compose.yml", "--env-file", ".env.example", "config"]
    return subprocess.run(
        [*command, "--format", "json"], cwd=ROOT, env=variables, capture_output=True, text=True
    )


def services_with(**variables):
    return json.loads(compose_config(**SECRETS, **variables).stdout)["services"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    refusal = compose_config(**SECRETS | {secret: ""})
    assert refusal.returncode
    assert secret in refusal.stderr


def test_only_the_api_is_published_on_loopback_and_nothing_runs_as_root():
    assert set(services_with()) == {"postgres", "redis", "migrate", "api", "worker"}
    services = services_with(COMPOSE_PROFILES="gpu")
    published = [(name, port) for name, each in services.items() for port in each.get("ports", [])]
    assert [(name, port["host_ip"]) for name, port in published] == [("api", "127.0.0.1")]
    *_, image_user = re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for name, service in services.items():
        user = service.get("user", image_user if "build" in service else "root")
        assert user not in {"root", "0"}, name
        assert ("healthcheck" in service) == (name != "migrate")
    (gpus,) = services["gpu-worker"]["deploy"]["resources"]["reservations"]["devices"]
    assert gpus["capabilities"] == ["gpu"]


def test_the_server_gets_every_setting():
    passed = services_with()["api"]["environment"]
    assert {name for name in passed if name.startswith("ENDOLOOP_")} == {
        f"ENDOLOOP_{name.upper()}" for name in Settings.model_fields
    }


class Host:
    """Stands in for Docker: its names and ports become loopback's, and its volume a folder."""

    def __init__(self, services, folder):
        self.services, self.folder = services, folder
        self.ports = {port: str(free_port()) for port in ("5432", "6379", "8000")}
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        folders = [Path(sys.executable).parent, *debians, os.environ["PATH"]]
        self.path = os.pathsep.join(map(str, folders))

    def localise(self, text):
        text = re.sub(r"(?<=@)(postgres|redis)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(r"\b(5432|6379|8000)\b", lambda port: self.ports[port[0]], text)
        return str(self.folder / "data") if text == "/data" else text

    def environment(self, name):
        own = {key: self.localise(each) for key, each in self.services[name]["environment"].items()}
        return os.environ | own | {"PATH": self.path, "HF_HUB_OFFLINE": "1"}

    @contextmanager
    def running(self, name, *arguments, **options):
        command = [*map(self.localise, self.services[name]["command"]), *arguments]
        log = self.folder / f"{name}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command, env=self.environment(name), stdout=output, stderr=output, **options
            )
        try:
            yield Command(process, log)
        finally:
            process.terminate()
            process.wait(timeout=60)

    def is_healthy(self, name):
        kind, *command = map(self.localise, self.services[name]["healthcheck"]["test"])
        options = {"shell": kind == "CMD-SHELL", "env": self.environment(name)}
        return subprocess.run(command, capture_output=True, **options).returncode == 0

    @contextmanager
    def running_postgres(self):
        """After what the image's entry point does."""
        variables = self.environment("postgres")
        user, password = variables["POSTGRES_USER"], variables["POSTGRES_PASSWORD"]
        # Not under pytest's folder, which the postgres user cannot enter.
        with tempfile.TemporaryDirectory() as folder:
            options = {"cwd": folder}
            if os.geteuid() == 0:
                shutil.chown(folder, options.setdefault("user", "postgres"))
            Path(folder, "password").write_text(password)
            setup = f"initdb data -N -E UTF8 -A scram-sha-256 -U {user} --pwfile password".split()
            subprocess.run(setup, env=variables, check=True, capture_output=True, **options)
            port = self.ports["5432"]
            place = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", port, "-k", folder]
            with self.running("postgres", *place, **options) as postgres:
                wait_for(lambda: self.is_healthy("postgres"))
                url = f"postgresql://{user}:{password}@127.0.0.1:{port}/postgres"
                with psycopg.connect(url, autocommit=True) as connection:
                    connection.execute(f"CREATE DATABASE {variables['POSTGRES_DB']}")
                yield postgres


def test_its_commands_process_a_video_and_log_no_patient_data(tmp_path, tiny_encoder, plain_video):
    with_gpu = {"COMPOSE_PROFILES": "gpu", "CPU_WORKER_OPTIONS": "--queue media"}
    host = Host(services_with(ENDOLOOP_ENCODER=str(tiny_encoder), **with_gpu), tmp_path)
    assert not any(map(host.is_healthy, ["postgres", "redis", "api"]))
    with ExitStack() as stack:
        stack.enter_context(host.running_postgres())
        stack.enter_context(host.running("redis", "--bind", "127.0.0.1", cwd=tmp_path))
        wait_for(lambda: host.is_healthy("redis"))
        with host.running("migrate") as migrate:
            assert migrate.process.wait() == 0, migrate.log.read_text()
        api = stack.enter_context(host.running("api"))
        url, link = api.wait_for_output(r"(http://\S+)(/welcome/\S+)\n").groups()
        wait_for(lambda: host.is_healthy("api"))
        admin = client_of(url).accept(link, username="admin", name="Dr Mustermann")

        worker = stack.enter_context(host.running("worker"))
        project = admin.new_project("surgical", name="Mustermann's")
        good = shutil.copy(plain_video, tmp_path / "Mustermann-1.mp4")
        bad = tmp_path / "Mustermann-2.mp4"
        bad.write_text("Mustermann")
        video, _ = (admin.add_video(project, path) for path in (good, bad))
        wait_for(lambda: admin.get("/status")["failures"])
        assert not host.is_healthy("gpu-worker")
        stack.enter_context(host.running("gpu-worker"))
        ready, failed = admin.processed_videos(project)
        assert ready["state"] == "ready", ready["job"]["failure"]
        assert "Mustermann" in failed["job"]["failure"]
        assert all(map(host.is_healthy, ["worker", "gpu-worker"]))

        status = admin.get("/status")
        assert [each["queue"] for each in status["workers"]] == ["media", "model"]
        assert admin.http.get(f"/videos/{video['id']}/stills/0").is_success
        assert admin.refusal("GET", "/Mustermann?patient=Mustermann")[0] == 404
        assert admin.refusal("POST", "/session", {"username": "Mustermann", "password": "x"})
        database_url = host.environment("api")["ENDOLOOP_DATABASE_URL"]
        with pytest.raises(psycopg.IntegrityError), psycopg.connect(database_url) as connection:
            connection.execute("UPDATE videos SET name = 'Mustermann'")

        with psycopg.connect(database_url) as connection:
            connection.execute("UPDATE installation SET server_release = '9.0'")
        worker.wait_for_output("Install the same release")

    # The first admin's link is printed for whoever reads the API's output, and is now used up.
    logs = {log.stem: log.read_text().replace(link, "", 1) for log in tmp_path.glob("*.log")}
    secrets = [*SECRETS.values(), *admin.http.cookies.values(), PASSWORD, link.split("/")[-1]]
    for secret in ["mustermann", *secrets]:
        assert secret.lower() not in "".join(logs.values()).lower()
    assert "duplicate key" in logs["postgres"]

    def entries(service, event):
        lines = [json.loads(line) for line in logs[service].splitlines() if line.startswith("{")]
        return [line for line in lines if line["event"] == event]

    requests = {(each["method"], each["route"]): each for each in entries("api", "Request")}
    added = requests["POST", "/projects/{project_id}/videos"]
    assert (added["status"], added["user_id"]) == (201, admin.user["id"])
    assert added["duration_ms"] > 0
    assert not any("stills" in route for _method, route in requests)
    ended = entries("worker", "Job ended") + entries("gpu-worker", "Job ended")
    assert [(each["kind"], each["state"]) for each in ended] == [
        ("decode", "done"),
        ("decode", "failed"),
        ("encode", "done"),
    ]
