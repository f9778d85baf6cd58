import csv
import threading
from datetime import timedelta
from uuid import uuid4

import pytest
import sqlalchemy as sa
from fastapi.routing import iter_route_contexts

from endoloop.admin.audit_search import service as search
from endoloop.core.accounts.recording import Recorder
from endoloop.core.audit import service as audit
from endoloop.core.audit import views
from endoloop.kit.db import now
from tests.support.api import PASSWORD, Api

SHOW_NO_PATIENT = {
    *("get_health", "get_signed_in_user", "get_invitation", "list_users", "list_tokens"),
    *("list_projects", "get_project", "get_cholec80_phases", "list_export_formats", "get_news"),
    *("get_job", "count_workers_online", "get_status", "get_metrics", "list_audit_actions"),
    *("list_rounds", "get_round", "get_round_readiness", "get_round_estimate", "get_model"),
    *("get_encoder", "list_track_presets", "list_measurements"),
    *("list_snapshots", "count_videos"),
    *("list_templates", "get_letterhead"),
    "list_mappings",
    *("get_sign_in_methods", "list_notices", "get_mailbox", "get_mail_status"),
}
STORE_NOTHING_LASTING = {
    "release_clips",
    *("begin_sign_on", "mark_notices_read", "send_test_mail"),
    *("describe_uploads", "begin_upload", "get_upload", "continue_upload", "delete_upload"),
}
RECORD_FOR_THEMSELVES = {"apply_import", "undo_import", "sign_in", "sign_out", "accept_invitation"}
RECORD_FOR_THEMSELVES.add("finish_sign_on")
POST_ONLY_TO_VIEW = {
    "preview_predictions",
    "index_frames",
    *("lease_clips", "record_looking", "preview_import", "preview_moves"),
    *("look_up_names", "look_up_footage", "search_videos", "search_worklist"),
}


@pytest.fixture
def entries(admin, installation):
    def find(**filters):
        views.view_log(installation).flush()
        return admin.get("/audit/entries", params=filters)["entries"][::-1]

    return find


@pytest.fixture
def sentences(entries):
    return lambda **filters: [entry["sentence"] for entry in entries(**filters)]


def test_every_route_declares_its_action_or_is_excused_here(app):
    unrecorded, only_viewing = set(), set()
    for route in iter_route_contexts(app.routes):
        if not (route.path.startswith("/api/") and hasattr(route, "dependant")):
            continue
        calls = [each.call for each in route.dependant.dependencies]
        kinds = {call.kind for call in calls if isinstance(call, Recorder)}
        if not kinds:
            unrecorded.add(route.name)
        elif route.methods == {"GET"}:
            assert kinds <= {"view", "export"}, route.name
        elif kinds == {"view"}:
            only_viewing.add(route.name)
    assert unrecorded == SHOW_NO_PATIENT | STORE_NOTHING_LASTING | RECORD_FOR_THEMSELVES
    assert only_viewing == POST_ONLY_TO_VIEW


def test_a_study_s_entries_tell_its_history(admin, physician, capsule, add_ready, study, sentences):
    video, doctor = add_ready(capsule, "Study Ü", study.path), physician.user["name"]
    path = f"/studies/{video['id']}"
    admin.patch(f"/videos/{video['id']}", {"device": "X", "assignee_id": physician.user["id"]})
    physician.look_at(video, (0, 199))
    physician.add_finding(video, 5, note="A private note")
    assessment = {"completeness": "complete", "cleanliness": "good", "conclusion": "Private"}
    draft = physician.put(f"{path}/assessment", assessment | {"indication": "Private"})
    assert physician.refusal("POST", f"{path}/reports", {})[0] == 422
    assert physician.refusal("POST", f"{path}/amendment")[0] == 409
    signature = {"fingerprint": draft["fingerprint"], "acknowledges_partial_display": True}
    physician.post(f"{path}/reports", signature)
    physician.get(f"{path}/report")
    for _ in range(2):
        physician.http.get(f"{path}/reports/1.pdf")
    admin.export(capsule, "findings", video_id=video["id"])

    def of_kind(kind):
        return sentences(video_id=video["id"], kind=kind)

    assert of_kind("change") == [
        "Admin added “Study Ü”.",
        f"Admin changed the details of “Study Ü”: device, assignee ({doctor} added).",
        f"{doctor} saved a finding in “Study Ü”.",
        f"{doctor} wrote in the report on “Study Ü”.",
    ]
    assert of_kind("signature") == [f"{doctor} signed the report on “Study Ü”: version 1."]
    assert of_kind("export") == [
        *[f"{doctor} downloaded the report on “Study Ü”: version 1 as pdf."] * 2,
        "Admin exported the labels of “Study Ü”: as findings (answered, spread, imported).",
    ]
    assert sentences(user_id=physician.user["id"], text="VIEWED study ü") == [
        f"{doctor} viewed the reading of “Study Ü”.",
        f"{doctor} viewed the report on “Study Ü”.",
    ]


def test_entries_say_which_phases_and_finding_types_changed(admin, surgical, capsule, sentences):
    def details(project, action):
        found = sentences(project_id=project["id"], action=action)
        return [sentence.partition(": ")[2] for sentence in found]

    phases, first = f"/projects/{surgical['id']}/phases", surgical["phases"][0]["id"]
    added = admin.post(phases, {"name": "Access", "key": "a", "taken_from_ids": [first]})
    admin.put(f"{phases}/{added['id']}", {"name": "Ports", "key": "p"})
    admin.post(f"{phases}/{added['id']}/merger", {"into_phase_id": first})
    assert details(surgical, "change_phases") == [
        "added “Access”, labelled so far as “Preparation”.",
        "renamed “Access” to “Ports”, gave “Ports” the key p.",
        "merged “Ports” into “Preparation”.",
    ]

    types = f"/projects/{capsule['id']}/finding-types"
    added = admin.post(types, {"name": "Foam", "kind": "lesion"})
    admin.put(f"{types}/{added['id']}", {"name": "Bubbles", "kind": "normal", "retired": True})
    assert details(capsule, "change_finding_types") == [
        "added “Foam” as lesion.",
        "renamed “Foam” to “Bubbles”, changed “Bubbles” to normal, retired “Bubbles”.",
    ]


@pytest.mark.both_databases
def test_views_are_coalesced_and_wait_for_no_writer(
    surgeon, colleague, surgical, add_ready, entries, installation, monkeypatch
):
    video = add_ready(surgical)
    may_write, real_store = threading.Event(), views.store

    def viewers():
        return [each["actor_id"] for each in entries(video_id=video["id"], action="view_footage")]

    def fail_once(*arguments):
        may_write.wait(60)
        monkeypatch.setattr(views, "store", real_store)
        raise sa.exc.OperationalError("INSERT", None, OSError())

    views.view_log(installation).flush()
    monkeypatch.setattr(views, "store", fail_once)
    for client in (surgeon, colleague, surgeon):
        for file in ("stills/0", "stills/1", "thumbnails/0", "playable.mp4"):
            assert client.http.get(f"/videos/{video['id']}/{file}").is_success
    may_write.set()
    assert viewers() == [surgeon.user["id"], colleague.user["id"]]

    monkeypatch.setattr(audit, "now", lambda: now() + views.ONCE_IN)
    surgeon.http.get(f"/videos/{video['id']}/stills/0")
    assert viewers()[2:] == [surgeon.user["id"]]


def test_nothing_is_changed_or_exported_without_its_entry(
    admin, surgeon, surgical, add_ready, sentences, monkeypatch
):
    video = add_ready(surgical)
    first, second = surgeon.lease(surgical)[:2]
    surgeon.answer(first, surgical["phases"][0])
    _, exported = admin.export(surgical, "csv")

    with monkeypatch.context() as patch:
        nameless = audit.Actor(name=None)
        patch.setattr(audit, "Actor", lambda *_: nameless)
        with pytest.raises(sa.exc.IntegrityError):
            surgeon.answer(second, surgical["phases"][1])
        with pytest.raises(sa.exc.IntegrityError):
            admin.export(surgical, "csv")
    assert admin.export(surgical, "csv")[1] == exported
    assert sentences(video_id=video["id"], action="answer_clip") == [
        f"{surgeon.user['name']} answered a clip of “video”: sample {first['sample']}."
    ]


@pytest.mark.both_databases
def test_the_database_refuses_to_change_an_entry(installation, surgical, entries):
    before = entries(project_id=surgical["id"])
    statements = ["UPDATE audit_entries SET detail = 'x'", "DELETE FROM audit_entries"]
    if installation.engine.dialect.name == "sqlite":
        statements.append("INSERT OR REPLACE INTO audit_entries SELECT * FROM audit_entries")
    else:
        statements.append("TRUNCATE audit_entries")
    for statement in statements:
        refused = pytest.raises(sa.exc.IntegrityError, match="append-only")
        with refused, installation.transaction() as db:
            db.execute(sa.text(statement))
    assert entries(project_id=surgical["id"]) == before != []


@pytest.mark.both_databases
def test_admins_search_page_and_export(admin, surgeon, surgical, entries, monkeypatch):
    path, name = f"/projects/{surgical['id']}", f"=1+1 {uuid4()}"
    for changes in (
        {"name": name},
        {"member_ids": []},
        {"opening_clips": 3},
        {"shows_guess": True},
    ):
        admin.patch(path, changes)
    mine = {"project_id": surgical["id"]}
    everything = entries(**mine)
    assert [each["sentence"].partition(": ")[2] for each in everything] == [
        f"members ({surgeon.user['name']} added).",
        "name.",
        f"members ({surgeon.user['name']} removed).",
        "opening clips.",
        "shows guess.",
    ]

    first = admin.get("/audit/entries", params=mine | {"limit": 3})
    last = admin.get("/audit/entries", params=mine | {"limit": 2, "before": first["next"]})
    assert (first["entries"] + last["entries"], last["next"]) == (everything[::-1], None)

    middle = everything[2]["created_at"]
    assert entries(**mine, since=middle) == everything[2:]
    assert entries(**mine, until=middle) == everything[:2]
    assert entries(since=(now() + timedelta(days=1)).isoformat()) == []
    assert entries(text=f"{name} removed") == everything[2:3]
    assert entries(**mine, text="%") == entries(**mine, user_id=surgeon.user["id"]) == []
    assert admin.refusal("GET", "/audit/entries?since=0001-01-01T00:00:00%2B05:00")[0] == 422

    monkeypatch.setattr(search, "_EXPORTED_AT_ONCE", 2)
    exports = len(entries(action="export_audit"))
    file = admin.http.get("/audit/entries.csv", params=mine).content.decode("utf-8-sig")
    rows = list(csv.DictReader(file.splitlines()))
    assert [row["sentence"] for row in rows] == [each["sentence"] for each in everything[::-1]]
    assert {row["project_name"] for row in rows} == {f"'{name}"}
    assert len(entries(action="export_audit")) == exports + 1


def test_an_account_s_entries_tell_its_history(admin, nobody, surgeon, sentences, entries):
    name, username, user_id = (surgeon.user[field] for field in ("name", "username", "id"))
    stranger, mistyped = Api(nobody.connect), f"hunter{uuid4().hex}"

    def sign_in(client, username, password):
        credentials = {"username": username, "password": password}
        return client.http.post("/session", json=credentials).status_code

    token = surgeon.post("/tokens", {"name": "Script"})
    project = admin.new_project("surgical", [surgeon])
    bearer = {"Authorization": f"Bearer {token['secret']}"}
    stranger.get(f"/projects/{project['id']}/videos", headers=bearer)
    assert sentences(user_id=user_id, kind="view") == [
        f"{name} (API token) listed the videos of the project “{project['name']}”."
    ]
    surgeon.delete(f"/tokens/{token['id']}")
    surgeon.put("/password", {"current_password": PASSWORD, "password": PASSWORD})
    surgeon.delete("/session")
    assert sign_in(surgeon, username, PASSWORD) == 201
    admin.patch(f"/users/{user_id}", {"active": False, "role": "physician"})
    assert sign_in(surgeon, username, PASSWORD) == 409
    assert [sign_in(stranger, username, "wrong") for _ in range(8)] == [401] * 5 + [429] * 3
    assert sentences(user_id=user_id, kind="account") == [
        f"Admin created an account for {name}: {username}, surgeon.",
        f"{name} set their password with a link, and signed in.",
        f"{name} created an API token: “Script”.",
        f"{name} revoked an API token: “Script”.",
        f"{name} changed their password.",
        f"{name} signed out.",
        f"{name} signed in.",
        f"Admin changed the account of {name}: from surgeon to physician, deactivated.",
        f"Someone failed to sign in as {name}: it is deactivated.",
        *[f"Someone failed to sign in as {name}."] * 5,
        f"Someone was made to wait, after too many tries, to sign in as {name}.",
    ]

    assert sign_in(stranger, mistyped, "wrong") == 401
    latest = entries(action="fail_sign_in")[-1]
    assert latest["sentence"] == "Someone failed to sign in as an account that does not exist."
    assert (latest["address"], entries(text=mistyped)) == ("testclient", [])


def test_commands_are_recorded(
    endoloop,
    installation,
    surgeon,
    surgical,
    plain_video,
    run_jobs,
    sentences,
    tmp_path,
    monkeypatch,
):
    monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(installation.settings.data_dir))
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    monkeypatch.setenv("ENDOLOOP_RESERVE_BYTES", "0")
    monkeypatch.setenv("LOGNAME", "root")
    labels = tmp_path / "labels.csv"
    labels.write_text("video,start_s,end_s,phase\nplain,0,10,Preparation\n")
    assert endoloop("add", surgical["name"], plain_video, "--keep-names").status == 0
    run_jobs()
    for arguments in (
        ("import", labels, "--dry-run"),
        ("import", labels),
        ("export", "--to", "csv"),
    ):
        assert endoloop(arguments[0], surgical["name"], *arguments[1:]).status == 0
    assert [each.partition(":")[0] for each in sentences(project_id=surgical["id"])[1:]] == [
        "The command line (root) added “plain”.",
        "The command line (root) imported labels into “plain”",
        "The command line (root) exported the labels of “plain”",
    ]
    assert endoloop("invite", surgeon.user["username"]).status == 0
    assert sentences(user_id=surgeon.user["id"], action="invite") == [
        f"The command line (root) made a one-time link for {surgeon.user['name']}."
    ]
