import pytest

from endoloop.kit.browsers import page_response

OURS, THEIRS = "http://testserver", "http://wiki.testserver"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        pytest.param({}, 201, id="a script"),
        pytest.param({"Origin": OURS}, 201, id="plain HTTP"),
        pytest.param(
            {"Origin": OURS, "Host": "api", "Sec-Fetch-Site": "same-origin"}, 201, id="a TLS proxy"
        ),
        pytest.param(
            {"Origin": OURS, "Host": "api", "Endoloop-Page": "1"}, 201, id="a plain proxy"
        ),
        pytest.param({"Origin": THEIRS, "Sec-Fetch-Site": "same-site"}, 403, id="a subdomain"),
        pytest.param({"Sec-Fetch-Site": "cross-site"}, 403, id="another site"),
        pytest.param({"Origin": THEIRS}, 403, id="a subdomain over plain HTTP"),
        pytest.param({"Origin": f"{OURS}:81"}, 403, id="another port"),
        pytest.param({"Origin": "null"}, 403, id="a sandboxed frame"),
    ],
)
def test_only_the_page_itself_and_scripts_make_changes(rehearsal, headers, status):
    call = rehearsal.call_to("invite_user", by="admin")
    call.options["headers"] = headers
    assert rehearsal.send(call, "admin").status_code == status


def test_no_other_origin_is_granted_the_pages_header(rehearsal):
    asking = {"Origin": THEIRS, "Access-Control-Request-Method": "POST"}
    for path in ("/users", "/uploads"):
        granted = rehearsal.http.options(path, headers=asking).headers
        assert "Access-Control-Allow-Origin" not in granted


@pytest.mark.parametrize("caller", ["admin", "nobody"])
def test_answers_and_refusals_are_not_kept_sniffed_or_framed(rehearsal, caller):
    headers = rehearsal.send(rehearsal.call_to("list_videos", by="admin"), caller).headers
    assert headers["Cache-Control"] == "no-store"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_pictures_may_still_be_kept(rehearsal):
    call = rehearsal.call_to("get_still", by="admin")
    call.options["params"] = {"mask": 0}
    assert rehearsal.send(call, "admin").headers["Cache-Control"] == "private, max-age=3600"


def test_each_page_has_its_own_nonce_for_styles_alone():
    first, second = page_response("ENDOLOOP_NONCE"), page_response("ENDOLOOP_NONCE")
    policy = first.headers["Content-Security-Policy"].split("; ")
    assert first.body != second.body
    assert f"style-src 'self' 'nonce-{first.body.decode()}'" in policy
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)
