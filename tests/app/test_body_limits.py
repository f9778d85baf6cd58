import json

import pytest

from tests.support.api import PASSWORD, awaited

JSON = {"Content-Type": "application/json"}


def post_endlessly(app, caller, path, headers):
    """The status, the message and the bytes that were read. TestClient would read them all."""
    taken, sent = [], []

    async def receive():
        taken.append(2**14)
        return {"type": "http.request", "body": b" " * taken[-1], "more_body": True}

    async def send(message):
        sent.append(message)

    request = caller.http.build_request("POST", path, headers=headers)
    fields = [(name.lower(), value) for name, value in request.headers.raw if value != b"0"]
    scope = {"type": "http", "method": "POST", "path": request.url.path, "headers": fields}
    awaited(app(scope | {"query_string": b""}, receive, send))
    return sent[0]["status"], json.loads(sent[1]["body"])["detail"], sum(taken)


@pytest.mark.parametrize(("declared", "most"), [({"Content-Length": "60000000"}, 0), ({}, 2**15)])
def test_a_stranger_is_refused_before_the_body_is_read(app, nobody, declared, most):
    status, _, taken = post_endlessly(app, nobody, "/projects", JSON | declared)
    assert (status, taken) == (401, most)


def test_a_body_of_unstated_length_is_read_only_up_to_its_routes_limit(app, admin):
    status, detail, taken = post_endlessly(app, admin, "/projects/1/rounds", JSON)
    assert (status, detail) == (413, "This request may send 20 kB at most.")
    assert taken < 40_000


@pytest.mark.parametrize(
    ("path", "media_type", "limit"),
    [
        ("/projects", "application/json", "20 MB"),
        ("/videos/1/threads", "application/json", "200 kB"),
        ("/projects/1/imports", "multipart/form-data; boundary=b", "200 MB"),
    ],
)
def test_each_route_takes_what_it_needs_and_names_its_limit(app, admin, path, media_type, limit):
    headers = {"Content-Type": media_type, "Content-Length": str(10**9)}
    refusal = 413, f"This request may send {limit} at most.", 0
    assert post_endlessly(app, admin, path, headers) == refusal
    assert post_endlessly(app, admin.with_token(), path, headers) == refusal


def test_all_that_a_stranger_may_send_fits_the_smallest_limit(app, nobody):
    operations = [
        (path.removeprefix("/api/v1"), operation)
        for path, methods in app.openapi()["paths"].items()
        for operation in methods.values()
    ]
    open_paths = [path for path, x in operations if "requestBody" in x and "security" not in x]
    assert "/session" in open_paths
    for path in open_paths:
        refusal = post_endlessly(app, nobody, path, JSON)[:2]
        assert refusal == (413, "This request may send 20 kB at most."), path


def test_many_faults_get_a_short_answer(nobody, admin):
    keys = dict.fromkeys(["k" * 5000, *map(str, range(1000))], 0)
    status, detail = nobody.refusal(
        "POST", "/session", {"username": "admin", "password": PASSWORD} | keys
    )
    assert status == 422
    assert detail.endswith("and 991 more")
    assert len(detail) < 1000
    for values in ([0] * 250_002, [[[[]]]] * 90_000):
        too_many = admin.refusal("POST", "/projects", {"member_ids": values})
        assert too_many == (413, "A request may hold 250,000 values at most.")
