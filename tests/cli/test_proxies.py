"""The examples in docs/proxies, in front of a real server."""

import os
import ssl

import httpx
import pytest

from tests.support.api import PASSWORD, Api
from tests.support.certificates import certificate_for_localhost
from tests.support.servers import ROOT, free_port, listening, program, running_site


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_site("sqlite", tmp_path_factory.mktemp("proxied"), "--no-worker") as site:
        site.admin.new_project("surgical")
        yield site


def nginx(example, folder):
    example = example.replace("listen ", "listen 127.0.0.1:")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    drafts = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    file = folder / "nginx.conf"
    file.write_text(f"daemon off; pid {folder}/pid; events {{}} http {{ {drafts}\n{example} }}")
    return [program("nginx"), "-e", "stderr", "-c", file]


def caddy(example, folder):
    file, local = folder / "Caddyfile", "admin off\nauto_https off\ndefault_bind 127.0.0.1"
    file.write_text(example.replace("\n{\n", f"\n{{\n{local}\n"))
    return [program("caddy"), "run", "--config", file]


@pytest.mark.parametrize(("name", "command"), [("nginx.conf", nginx), ("Caddyfile", caddy)])
def test_signing_in_and_uploading_work_through_it(server, tmp_path, name, command):
    certificate, port = certificate_for_localhost(tmp_path), free_port()
    example = (ROOT / "docs/proxies" / name).read_text().replace("443", str(port))
    example = example.replace("/etc/ssl/endoloop", str(tmp_path))
    example = example.replace("endoloop.example.org", "localhost")
    example = example.replace("127.0.0.1:8000", server.url.removeprefix("http://"))
    (footage := tmp_path / "large.mp4").write_bytes(bytes(12_000_000))

    url, trusted = f"https://localhost:{port}", ssl.create_default_context(cafile=certificate.path)
    options = {"verify": trusted, "headers": {"Origin": url}, "timeout": 60, "trust_env": False}
    with listening(port, *command(example, tmp_path), env=os.environ | {"HOME": str(tmp_path)}):
        admin = Api(lambda: httpx.Client(base_url=f"{url}/api/v1", **options))
        reply = admin.http.post("/session", json={"username": "admin", "password": PASSWORD})
        assert "Secure" in reply.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in reply.headers
        stored = admin.http.head(
            f"/uploads/{admin.upload(footage)}", headers={"Tus-Resumable": "1.0.0"}
        )
        assert stored.headers["Upload-Offset"] == "12000000"
