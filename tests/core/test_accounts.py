import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import count

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from endoloop.core.accounts import passwords, throttle
from endoloop.core.accounts.service import invite, invite_first_admin
from endoloop.core.accounts.tables import SessionRow, TokenRow, UserRow
from endoloop.kit.db import now
from tests.support.api import PASSWORD, Api

NEW_PASSWORD = "another long password"

_addresses = (f"client-{number}" for number in count())


@pytest.fixture
def stranger(app):
    """Makes a client with no cookies, at an address of its own unless given one."""

    def connect(address=None):
        client = (address or next(_addresses), 1)
        return Api(lambda: TestClient(app, base_url="http://testserver/api/v1", client=client))

    return connect


def sign_in(client, person, password=PASSWORD):
    username = person if isinstance(person, str) else person.user["username"]
    return client.http.post("/session", json={"username": username, "password": password})


def status_of(client):
    return client.http.get("/session").status_code


def change(admin, person, **changes):
    return admin.patch(f"/users/{person.user['id']}", changes)


def new_link(admin, person):
    return admin.post(f"/users/{person.user['id']}/invitations")["path"]


def is_usable(link, nobody):
    return nobody.http.get(f"/invitations/{link.rpartition('/')[2]}").is_success


def test_there_is_no_first_admin_link_once_an_admin_exists(admin, nobody, installation):
    with installation.transaction() as db:
        assert invite_first_admin(db) is None
        unused = invite(db, None)  # As when the first admin comes by single sign-on.
    assert not is_usable(unused, nobody)


def test_a_link_works_once(admin, nobody):
    link = admin.post("/users", {"username": "once", "name": "Once", "role": "surgeon"})["path"]
    assert nobody.accept(link).get("/session")["role"] == "surgeon"
    path = f"/invitations/{link.rpartition('/')[2]}/acceptance"
    assert nobody.refusal("POST", path, {"password": PASSWORD})[0] == 404


def test_the_command_line_lets_a_locked_out_admin_back_in(
    admin, nobody, installation, endoloop, monkeypatch
):
    monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(installation.settings.data_dir))
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    locked_out = admin.new_user("admin").user
    refusal = endoloop("invite", "Ada").stderr
    assert refusal.startswith("There is no account called “Ada”. Admins: “admin”, ")
    assert refusal.endswith(f"“{locked_out['username']}”.\n")
    link = endoloop("invite", locked_out["username"]).stdout.split()[-1]
    assert nobody.accept(link).user == locked_out
    admin.patch(f"/users/{locked_out['id']}", {"active": False})


@pytest.mark.both_databases
def test_usernames_ignore_case_and_spaces_but_passwords_do_not(surgeon, stranger):
    client, username = stranger(), f" {surgeon.user['username'].upper()} "
    assert sign_in(client, username, PASSWORD.upper()).status_code == 401
    assert sign_in(client, username).json() == surgeon.user


def test_an_account_whose_link_is_unused_cannot_sign_in(admin, stranger):
    admin.post("/users", {"username": "unused", "name": "Unused", "role": "admin"})
    assert sign_in(stranger(), "unused", "").status_code == 401


def test_signing_out_ends_the_session_on_the_server(surgeon):
    copy = Api(surgeon.connect)
    copy.http.cookies.update(surgeon.http.cookies)
    assert copy.get("/session") == surgeon.user
    surgeon.delete("/session")
    assert status_of(copy) == 401


def test_sessions_expire(surgeon, installation):
    with installation.transaction() as db:
        own = update(SessionRow).where(SessionRow.user_id == surgeon.user["id"])
        db.execute(own.values(expires_at=now() - timedelta(seconds=1)))
    assert status_of(surgeon) == 401


def test_a_reset_ends_earlier_sessions_and_tokens(admin, surgeon):
    script = surgeon.with_token()
    renewed = admin.accept(new_link(admin, surgeon))
    assert [status_of(client) for client in (surgeon, script, renewed)] == [401, 401, 200]


def test_a_password_change_ends_other_sessions_and_links(admin, surgeon, stranger):
    elsewhere, script, link = stranger(), surgeon.with_token(), new_link(admin, surgeon)
    sign_in(elsewhere, surgeon)
    wrong = {"current_password": "wrong", "password": NEW_PASSWORD}
    assert surgeon.refusal("PUT", "/password", wrong) == (403, "The current password is wrong.")
    assert status_of(elsewhere) == 200

    surgeon.put("/password", wrong | {"current_password": PASSWORD})
    assert [status_of(client) for client in (surgeon, script, elsewhere)] == [200, 200, 401]
    assert not is_usable(link, elsewhere)
    assert sign_in(elsewhere, surgeon).status_code == 401
    assert sign_in(elsewhere, surgeon, NEW_PASSWORD).status_code == 201


def test_a_session_left_open_gives_few_tries_at_the_password(surgeon):
    wrong = {"current_password": "wrong", "password": NEW_PASSWORD}
    assert [surgeon.refusal("PUT", "/password", wrong)[0] for _ in range(6)] == [403] * 5 + [429]


@pytest.mark.parametrize("exists", [True, False])
def test_five_wrong_passwords_mean_a_wait(surgeon, stranger, edit_rows, exists):
    client, username = stranger(), surgeon.user["username"] if exists else "no such person"
    assert [sign_in(client, username, "wrong").status_code for _ in range(5)] == [401] * 5
    edit_rows("password_attempts", expires_at=now() + timedelta(seconds=170))
    for password in ("wrong", PASSWORD):
        refused = sign_in(client, username, password)
        assert refused.status_code == 429
        assert 120 < int(refused.headers["Retry-After"]) <= 170
        assert refused.json() == {"detail": "Too many wrong passwords. Try again in 3 minutes."}
    edit_rows("password_attempts", expires_at=now())
    assert sign_in(client, username).status_code == (201 if exists else 401)


@pytest.mark.both_databases
def test_attempts_sent_at_once_are_all_counted(surgeon, stranger):
    clients = [stranger("one address") for _ in range(9)]
    with ThreadPoolExecutor(len(clients)) as pool:
        statuses = pool.map(lambda client: sign_in(client, surgeon, "wrong").status_code, clients)
    assert sorted(statuses) == [401] * 5 + [429] * 4


def test_right_passwords_use_up_no_limit(surgeon, stranger, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 2)
    assert {sign_in(stranger("a busy ward"), surgeon).status_code for _ in range(7)} == {201}


def test_an_address_has_a_limit_over_all_usernames(stranger, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 2)
    client = stranger()
    assert [sign_in(client, name).status_code for name in "abc"] == [401, 401, 429]


def test_strangers_cannot_lock_a_surgeon_out_of_their_own_browser(surgeon, stranger):
    surgeon.delete("/session")
    # The surgeon's own address, as behind a proxy that names no client.
    neighbour = stranger("testclient")
    statuses = [sign_in(neighbour, surgeon, "wrong").status_code for _ in range(25)]
    assert statuses == [401] * 5 + [429] * 20
    assert sign_in(stranger(), surgeon).status_code == 201

    statuses = [sign_in(stranger(), surgeon, "wrong").status_code for _ in range(16)]
    assert statuses == [401] * 15 + [429]
    assert sign_in(surgeon, surgeon).status_code == 201

    neighbour.http.cookies.set(f"endoloop_known_{surgeon.user['id']}", "made up")
    assert sign_in(neighbour, surgeon).status_code == 429
    assert [sign_in(surgeon, surgeon, "wrong").status_code for _ in range(6)] == [401] * 5 + [429]


@pytest.fixture
def while_hashing(monkeypatch):
    """Has a function called whenever argon2 is about to run."""

    def arrange(action):
        for name in ("hash", "verify"):
            run = getattr(passwords._hasher, name)
            monkeypatch.setattr(
                passwords._hasher, name, lambda *given, run=run: (action(), run(*given))[1]
            )

    return arrange


@pytest.mark.both_databases
def test_no_lock_is_held_while_a_password_is_hashed(admin, stranger, installation, while_hashing):
    writes = []

    def write_without_waiting():
        if installation.engine.dialect.name == "sqlite":
            with closing(sqlite3.connect(installation.engine.url.database, timeout=0)) as other:
                writes.append(other.execute("BEGIN IMMEDIATE"))
        else:
            with installation.transaction() as db:
                writes.append(db.scalars(select(UserRow.id).with_for_update(nowait=True)).all())

    while_hashing(write_without_waiting)
    surgeon = admin.new_user("surgeon")
    sign_in(stranger(), surgeon)
    sign_in(stranger(), "nobody at all")
    surgeon.put("/password", {"current_password": PASSWORD, "password": NEW_PASSWORD})
    assert len(writes) == 5


@pytest.mark.both_databases
def test_a_deactivation_during_the_hashing_wins(admin, surgeon, physician, stranger, while_hashing):
    link = new_link(admin, physician).replace("welcome", "invitations")
    leaving = [physician, surgeon]
    while_hashing(lambda: change(admin, leaving.pop(), active=False))
    assert sign_in(stranger(), surgeon).status_code == 409
    assert stranger().refusal("POST", f"{link}/acceptance", {"password": PASSWORD})[0] == 404


def test_deactivation_ends_every_way_in_for_good(admin, surgeon, stranger, nobody):
    script, link = surgeon.with_token(), new_link(admin, surgeon)
    assert not change(admin, surgeon, active=False)["active"]
    assert "deactivated" in sign_in(stranger(), surgeon).json()["detail"]
    assert sign_in(stranger(), surgeon, "wrong").status_code == 401
    assert admin.refusal("POST", f"/users/{surgeon.user['id']}/invitations")[0] == 409

    change(admin, surgeon, active=True)
    assert (status_of(surgeon), status_of(script), is_usable(link, nobody)) == (401, 401, False)
    assert sign_in(surgeon, surgeon).status_code == 201


@pytest.mark.parametrize("changes", [{"active": False}, {"role": "physician"}, None], ids=str)
def test_a_surgeon_who_leaves_hands_back_work_and_keeps_authorship(
    admin, surgeon, colleague, surgical, configure, add_ready, changes
):
    path = f"/videos/{add_ready(surgical, split='train')['id']}"
    assignment = {"assignee_id": surgeon.user["id"]}
    admin.patch(path, assignment)
    surgeon.answer(surgeon.lease(surgical)[0], surgical["phases"][0])
    held = {clip["id"] for clip in surgeon.lease(surgical)}
    change(admin, surgeon, name="Dr Renamed")
    assert colleague.lease(surgical) == []

    if changes:
        change(admin, surgeon, **changes)
    else:
        configure(adjudicator_ids=[surgeon.user["id"]])
        assert configure(member_ids=[colleague.user["id"]])["adjudicators"] == []
    assert (admin.get(path)["assignee"], admin.get(path)["revision"]) == (None, 2)
    assert held & {clip["id"] for clip in colleague.lease(surgical)}
    assert admin.refusal("PATCH", path, assignment)[0] == 422
    assert "Dr Renamed" in admin.http.get(f"/projects/{surgical['id']}/agreement").text


def test_a_deactivated_physicians_study_is_free_to_take(
    admin, physician, capsule, add_ready, study
):
    video = add_ready(capsule, path=study.path)
    physician.put(f"/studies/{video['id']}/assignment", {"assignee_id": physician.user["id"]})
    change(admin, physician, active=False)
    assert admin.get(f"/videos/{video['id']}")["assignee"] is None


@pytest.mark.both_databases
def test_the_last_admin_stays(admin):
    second = admin.new_user("admin")
    for user in admin.get("/users"):
        if user["role"] == "admin" and user["id"] != admin.user["id"]:
            admin.patch(f"/users/{user['id']}", {"role": "surgeon"})
    assert second.refusal("GET", "/users")[0] == 403
    admin.post("/users", {"username": "invited", "name": "Only invited", "role": "admin"})
    for changes in ({"active": False}, {"role": "surgeon"}):
        assert admin.refusal("PATCH", f"/users/{admin.user['id']}", changes)[0] == 409
    assert change(admin, admin, role="admin") == admin.user


def test_a_token_is_shown_once_and_stored_hashed(surgeon, installation):
    issued = surgeon.post("/tokens", {"name": "Nightly export"})
    secret = issued.pop("secret")
    assert surgeon.get("/tokens") == [issued]
    assert (issued["expires_at"], issued["last_used_at"]) == (None, None)
    with installation.transaction() as db:
        assert secret[-20:] not in str(db.execute(TokenRow.__table__.select()).all())


def test_a_token_works_until_revoked_by_its_owner(admin, surgeon):
    script = surgeon.with_token()
    assert script.get("/session") == surgeon.user
    (token,) = surgeon.get("/tokens")
    assert token["last_used_at"]
    assert admin.refusal("DELETE", f"/tokens/{token['id']}")[0] == 404
    surgeon.delete(f"/tokens/{token['id']}")
    assert status_of(script) == 401


def test_a_token_expires(surgeon, monkeypatch):
    script, today = surgeon.with_token(days=2), now()
    monkeypatch.setattr("endoloop.core.accounts.tables.now", lambda: today + timedelta(days=1))
    assert status_of(script) == 200
    monkeypatch.setattr("endoloop.core.accounts.tables.now", lambda: today + timedelta(days=2))
    assert script.refusal("GET", "/session") == (401, "This API token has expired.")


def test_a_token_uploads_a_video(admin, surgical, plain_video, run_jobs):
    script = admin.with_token()
    video = script.add_video(surgical, plain_video)
    run_jobs()
    assert script.get(f"/videos/{video['id']}")["frames"] == 120


def test_a_proxys_own_bearer_token_is_ignored(surgeon):
    assert surgeon.get("/session", headers={"Authorization": "Bearer sso"}) == surgeon.user
