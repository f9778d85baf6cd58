"""The tus protocol, against a real server whose connections and process can be cut."""

import base64
import socket

import numpy as np
import pytest

from endoloop.media.limits import MAX_BYTES
from tests.support.api import client_of, wait_for
from tests.support.servers import free_port, running

DATA = np.random.default_rng(0).bytes(3_000_000)
PIECE = {"Content-Type": "application/offset+octet-stream"}


def begin(client, size):
    created = client.http.post("/uploads", headers={"Upload-Length": str(size)})
    return created.headers["Location"].removeprefix("/api/v1")


def offset_of(client, path):
    return int(client.http.head(path).headers["Upload-Offset"])


def send(client, path, start, end=None):
    headers = PIECE | {"Upload-Offset": str(start)}
    return client.http.patch(path, content=DATA[start:end], headers=headers)


def stalled(client, path, start, end):
    """A connection that has announced all the rest, and sent it as far as `end`."""
    cookie = "; ".join(map("=".join, client.http.cookies.items()))
    headers = PIECE | {"Upload-Offset": start, "Content-Length": len(DATA) - start}
    headers |= {"Host": "localhost", "Cookie": cookie}
    lines = [f"PATCH /api/v1{path} HTTP/1.1", *(f"{key}: {each}" for key, each in headers.items())]
    connection = socket.create_connection(("127.0.0.1", client.http.base_url.port), timeout=30)
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + DATA[start:end])
    wait_for(lambda: offset_of(client, path) == end, patience_s=30)
    return connection


def test_an_upload_outlives_its_connections_and_its_server(tmp_path):
    serve = ["serve", "--no-worker", "--port", free_port()]
    settings = {"data_dir": tmp_path, "database_url": None, "broker_url": None}
    with running(*serve, log=tmp_path / "log", **settings) as server:
        url, link = server.wait_for_output(r"(http://\S+)(/welcome/\S+)\n").groups()
        admin = client_of(url).accept(link, username="admin", name="Admin")
        path = begin(admin, len(DATA))
        stalled(admin, path, 0, 500_001).close()

        with stalled(admin, path, 500_001, 1_000_000) as silent:
            assert send(admin, path, 1_000_000, 1_500_000).status_code == 204
            silent.sendall(DATA[1_000_000:1_000_100])
            assert silent.recv(12) == b"HTTP/1.1 409"

        with stalled(admin, path, 1_500_000, 2_000_003):
            server.process.kill()
            server.process.wait()

    with running(*serve, log=tmp_path / "log", **settings) as server:
        server.wait_for_output("Endoloop is at")
        assert offset_of(admin, path) == 2_000_003
        assert send(admin, path, 2_000_003).headers["Upload-Offset"] == str(len(DATA))
    assert (tmp_path / f"uploads/{admin.user['id']}" / path.rpartition("/")[2]).read_bytes() == DATA


def test_bytes_out_of_place_are_refused_and_change_nothing(admin, surgical):
    path = begin(admin, 100)
    send(admin, path, 0, 40)
    refused = [send(admin, path, *piece).status_code for piece in [(0, 40), (50, 60), (40, 101)]]
    assert (refused, offset_of(admin, path)) == ([409, 409, 422], 40)
    video = {"name": "half", "patient_code": "P", "upload_ids": [path.rpartition("/")[2]]}
    refusal = admin.refusal("POST", f"/projects/{surgical['id']}/videos", video)
    assert refusal == (422, "The upload has not finished.")
    admin.delete(path)
    assert admin.http.head(path).status_code == 404


@pytest.mark.parametrize(
    ("size", "filename", "cause"),
    [
        (MAX_BYTES + 10**9, "Göteborg 7.mp4".encode(), "Göteborg 7.mp4: it has 201.0 GB"),
        (1, b"\xff", "Upload-Metadata: the filename is not UTF-8"),
    ],
)
def test_an_upload_is_refused_before_its_first_byte(admin, size, filename, cause):
    metadata = f"filetype,filename {base64.b64encode(filename).decode()}"
    headers = {"Upload-Length": str(size), "Upload-Metadata": metadata}
    assert admin.refusal("POST", "/uploads", headers=headers)[1].startswith(cause)


def test_the_limit_is_a_setting_that_the_refusal_names(admin, installation, monkeypatch):
    limited = installation.settings.model_copy(update={"max_upload_bytes": 5 * 10**8})
    monkeypatch.setattr(installation, "settings", limited)
    assert admin.http.options("/uploads").headers["Tus-Max-Size"] == "500000000"
    _, cause = admin.refusal("POST", "/uploads", headers={"Upload-Length": "500000001"})
    assert cause.endswith("the limit for an upload is 0.5 GB (ENDOLOOP_MAX_UPLOAD_BYTES).")


def test_only_those_with_a_project_to_add_to_may_upload(admin):
    surgeon, physician, researcher = users = [
        admin.new_user(role) for role in ("surgeon", "physician", "researcher")
    ]

    def statuses():
        announced = {"Upload-Length": "1"}
        return [user.http.post("/uploads", headers=announced).status_code for user in users]

    assert statuses() == [403, 403, 403]
    admin.new_project("surgical", [surgeon, researcher])
    assert statuses() == [403, 403, 201]
    admin.new_project("capsule", [physician])
    assert statuses() == [403, 201, 201]


def test_the_openapi_description_is_enough_to_send_a_file(app):
    paths = app.openapi()["paths"]
    begin, upload = paths["/api/v1/uploads"]["post"], paths["/api/v1/uploads/{upload_id}"]
    assert "upload-length" in {parameter["name"] for parameter in begin["parameters"]}
    assert "Location" in begin["responses"]["201"]["headers"]
    assert "Upload-Offset" in upload["head"]["responses"]["200"]["headers"]
    assert list(upload["patch"]["requestBody"]["content"]) == ["application/offset+octet-stream"]
