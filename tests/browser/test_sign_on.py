"""Against a real provider. The server is a thread of the test, whose settings a test can change."""

import socket
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread
from types import SimpleNamespace

import pytest
import uvicorn
from playwright.sync_api import expect
from pydantic import SecretStr

from endoloop.app import create_app
from endoloop.core.accounts.service import invite_first_admin
from endoloop.core.accounts.tables import UserRow
from endoloop.kit.db import now
from endoloop.kit.errors import InputError
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from tests.browser.test_admin import press
from tests.support.api import PASSWORD, client_of
from tests.support.certificates import certificate_for_localhost
from tests.support.hospital import MailServer, Provider
from tests.support.jobs import run_queued_jobs
from tests.support.servers import free_port

BUTTON = "Sign in with your hospital account"


@contextmanager
def serving(installation, listener):
    server = uvicorn.Server(uvicorn.Config(create_app(installation), log_config=None))
    thread = Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def hospital(tmp_path_factory, tiny_encoder):
    folder, listener = tmp_path_factory.mktemp("hospital"), socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    certificate = certificate_for_localhost(folder)
    provider, mail = Provider(folder, certificate, url), MailServer(certificate)
    own = {"data_dir": folder / "data", "database_url": None, "broker_url": None}
    own |= {"encoder": str(tiny_encoder), "reserve_bytes": 0}
    installation = open_installation(Settings(**own | provider.settings | mail.settings))
    with installation.transaction() as db:
        link = invite_first_admin(db)
    with provider.running(), serving(installation, listener):
        admin = client_of(url).accept(link, username="admin", name="Admin")
        yield SimpleNamespace(url=url, provider=provider, installation=installation, admin=admin)


@pytest.fixture
def provider(hospital):
    return hospital.provider


@pytest.fixture
def admin(hospital):
    return hospital.admin


@pytest.fixture
def set_up(hospital, monkeypatch):
    def change(**settings):
        changed = hospital.installation.settings.model_copy(update=settings)
        monkeypatch.setattr(hospital.installation, "settings", changed)

    return change


@pytest.fixture
def come_back(hospital, provider):
    """A new client, and what its page would send on returning from the provider."""

    def visit(subject, **more):
        person = client_of(hospital.url)
        attempt = person.post("/sign-on/attempts", {})
        return person, {
            "secret": attempt["secret"],
            **provider.visit(attempt["url"], subject),
            **more,
        }

    return visit


@pytest.fixture
def sign_on(come_back):
    def finish(subject, **more):
        person, back = come_back(subject, **more)
        person.user = person.post("/sign-on/session", back)
        return person

    return finish


@pytest.fixture
def refusal(come_back):
    def finish(subject, **more):
        person, back = come_back(subject, **more)
        _, detail = person.refusal("POST", "/sign-on/session", back)
        assert "endoloop_session" not in person.http.cookies
        return detail

    return finish


def permit_of(person):
    return person.post("/sign-on/permits", {"password": PASSWORD})


def password_status(person, username):
    credentials = {"username": username, "password": PASSWORD}
    return person.connect().post("/session", json=credentials).status_code


def test_groups_decide_at_every_sign_in(hospital, admin, provider, sign_on, refusal):
    subject = provider.employ(
        "CN=Surgeons,OU=Staff", email="a@hospital.test", only_in_userinfo=True
    )
    person = sign_on(subject)
    script, path = person.with_token(), f"/users/{person.user['id']}"
    assert (person.user["role"], person.user["name"]) == ("surgeon", subject.title())
    assert person.get("/mailbox")["provider_address"] == "a@hospital.test"
    assert "from their groups" in admin.refusal("PATCH", path, {"role": "admin"})[1]

    provider.move(subject, "gastro", preferred_username="renamed")
    again = sign_on(subject).user
    assert (again["id"], again["role"]) == (person.user["id"], "physician")

    provider.move(subject, "canteen")
    assert "in no group" in refusal(subject)
    assert person.refusal("GET", "/session")[0] == script.refusal("GET", "/session")[0] == 401
    provider.move(subject, "gastro")
    sign_on(subject)
    assert script.get("/session")["id"] == person.user["id"]

    with hospital.installation.transaction() as db:
        db.get(UserRow, person.user["id"]).admitted_at = now() - timedelta(days=31)
    assert "suspended" in script.refusal("GET", "/session")[1]
    admin.patch(path, {"active": False})
    assert "deactivated" in refusal(subject)


def test_an_account_is_linked_by_proof_and_never_by_its_name(admin, provider, sign_on, refusal):
    owner = admin.new_user("surgeon")
    username, script = owner.user["username"], owner.with_token()
    subject = provider.employ("surgery", preferred_username=f"{username}@hospital.test")
    assert "is not linked to you" in refusal(subject)
    assert owner.refusal("POST", "/sign-on/permits", {"password": "wrong"})[0] == 403

    permit = permit_of(owner)
    assert sign_on(subject, **permit).user["id"] == script.get("/session")["id"] == owner.user["id"]
    assert password_status(owner, username) == 401
    namesake = provider.employ("surgery", preferred_username=username)
    assert "is not linked to you" in refusal(namesake)
    assert "has been used" in refusal(namesake, **permit)

    token = admin.post(f"/users/{owner.user['id']}/invitations")["path"].rpartition("/")[2]
    assert (
        admin.refusal("POST", f"/invitations/{token}/acceptance", {"password": PASSWORD})[0] == 403
    )
    early = provider.employ("surgery")
    spare = sign_on(early).user
    assert "deactivate that account" in refusal(early, invitation=token)
    admin.patch(f"/users/{spare['id']}", {"active": False})
    assert sign_on(early, invitation=token).user["id"] == owner.user["id"]
    assert script.refusal("GET", "/session")[0] == 401


def test_only_the_tab_that_began_can_finish_and_only_once(provider, come_back, hospital):
    subject = provider.employ("surgery")
    (person, back), (_, others) = come_back(subject), come_back(subject)
    for wrong in ({"state": others["state"]}, {"code": others["code"]}):
        assert "start again" in person.refusal("POST", "/sign-on/session", back | wrong)[1]
    person.post("/sign-on/session", back)
    assert "start again" in person.refusal("POST", "/sign-on/session", back)[1]

    attempt = person.post("/sign-on/attempts", {})
    assert "prompt=login" not in attempt["url"]
    person.delete("/session")
    assert "prompt=login" in person.post("/sign-on/attempts", {})["url"]
    back = provider.visit(attempt["url"].replace("nonce=", "nonce=another"), subject)
    reply = person.http.post("/sign-on/session", json=back | {"secret": attempt["secret"]})
    assert "invalid_claim" in reply.json()["detail"]


def test_a_failing_provider_is_explained_and_one_admin_keeps_a_password(
    hospital, admin, provider, come_back, refusal, set_up
):
    assert "only admin" in refusal(provider.employ("surgery"), **permit_of(admin))
    surgeon, (person, back) = admin.new_user("surgeon"), come_back(provider.employ("surgery"))
    set_up(oidc_client_secret=SecretStr("wrong"), password_only_for="admin")
    assert "invalid_client" in person.http.post("/sign-on/session", json=back).json()["detail"]
    for settings, cause in [
        ({"ca_file": None}, "certificate is not trusted"),
        ({"oidc_issuer": f"http://127.0.0.1:{free_port()}"}, "cannot be reached"),
    ]:
        set_up(**settings)
        reply = person.http.post("/sign-on/attempts", json={})
        assert (reply.status_code, cause in reply.json()["detail"]) == (503, True)

    assert password_status(admin, surgeon.user["username"]) == 401
    assert password_status(admin, "admin") == 201
    set_up(password_only_for=surgeon.user["username"])
    with (
        hospital.installation.transaction() as db,
        pytest.raises(InputError, match="not an active"),
    ):
        invite_first_admin(db)
    set_up(password_only_for="admin")
    other = admin.post("/users", {"username": "second", "name": "Second", "role": "admin"})["user"]
    with hospital.installation.transaction() as db:
        db.get(UserRow, other["id"]).admitted_at = now()
        assert invite_first_admin(db) is None
    set_up(password_only_for="second")  # Like one who has linked, they have no password.
    with hospital.installation.transaction() as db:
        link = invite_first_admin(db)
    admin.accept(link)
    assert password_status(admin, "second") == 201
    set_up(password_only_for="admin")
    demotion = admin.refusal("PATCH", f"/users/{admin.user['id']}", {"role": "surgeon"})
    admin.patch(f"/users/{other['id']}", {"active": False})
    assert "only way in" in demotion[1]


def name_oneself(page, subject):
    page.get_by_label("Staff number").fill(subject)
    page.get_by_label("Staff number").press("Enter")


def test_from_a_refusal_to_the_page_asked_for_and_an_expired_session(
    browser, hospital, admin, provider, sign_on, plain_video
):
    surgeon, subject = admin.new_user("surgeon"), provider.employ("surgery")
    sign_on(subject, **permit_of(surgeon))
    project = admin.new_project("surgical", [surgeon], second_opinion_share=0)
    video = admin.add_video(project, plain_video, split="train")
    run_queued_jobs(hospital.installation)
    admin.patch(f"/videos/{video['id']}", {"assignee_id": surgeon.user["id"]})

    with browser.new_context(base_url=hospital.url, ignore_https_errors=True) as context:
        page, is_expiring = context.new_page(), Event()

        def expire_first(route):
            if is_expiring.is_set():
                context.clear_cookies(name="endoloop_session")
                return route.fulfill(status=401, json={"detail": "Please sign in."})
            return route.continue_()

        page.route("**/answers*", expire_first)
        asked = f"{hospital.url}/projects/{project['id']}/operations?track=1"
        page.goto(asked)
        press(page, BUTTON)
        provider.move(subject, "canteen")
        name_oneself(page, subject)
        expect(page.get_by_role("alert")).to_contain_text("in no group that may use Endoloop")
        provider.move(subject, "surgery")
        press(page, "Sign in again")
        name_oneself(page, subject)
        expect(page).to_have_url(asked)

        press(page, "Notices, 1 unread")
        page.get_by_role("menuitem", name="An operation has been assigned to you").click()
        expect(page.get_by_role("button", name="Notices", exact=True)).to_be_visible()
        expect(page.get_by_alt_text("The frame being asked about")).to_be_visible()

        expect(page.locator("[role=menu]")).to_have_count(0)
        is_expiring.set()
        page.keyboard.press("1")
        expect(page.get_by_role("dialog", name="Your sign-in has expired")).to_be_visible()
        is_expiring.clear()
        with page.expect_response(lambda reply: "/answers" in reply.url and reply.status == 201):
            press(page, BUTTON)
        expect(page.get_by_role("dialog")).to_be_hidden()
