from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import select

from endoloop.core.jobs.service import enqueue, finish
from endoloop.core.jobs.tables import JobRow
from endoloop.core.notices.mailer import send_due
from endoloop.core.notices.tables import MailboxRow, NoticeRow
from tests.support.certificates import certificate_for_localhost
from tests.support.copies import copy_videos
from tests.support.hospital import MailServer

SITE = "https://endoloop.hospital.test"


def unread(person):
    return [each["text"] for each in person.get("/notices") if not each["is_read"]]


def give(admin, project, video_ids, *raters):
    given = {"video_ids": video_ids, "rater_ids": [each.user["id"] for each in raters]}
    return admin.post(f"/projects/{project['id']}/ratings", given)["ratings"]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return certificate_for_localhost(tmp_path_factory.mktemp("certificate"))


@pytest.fixture
def set_up(installation, monkeypatch):
    def change(**settings):
        changed = installation.settings.model_copy(update=settings)
        monkeypatch.setattr(installation, "settings", changed)

    return change


@pytest.fixture
def server(certificate, set_up):
    server = MailServer(certificate)
    set_up(public_url=SITE, **server.settings)
    return server


@pytest.fixture
def mails_after(installation, server):
    """A person's new mails, once this much time has passed for them."""

    def wait(person, **time):
        with installation.transaction() as db:
            for table in (NoticeRow, MailboxRow):
                for row in db.scalars(select(table).filter_by(user_id=person.user["id"])):
                    for name in ("created_at", "tried_at", "reminded_at", "held_until"):
                        if moment := getattr(row, name, None):
                            setattr(row, name, moment - timedelta(**time))
        server.mails.clear()
        send_due(installation)
        return server.mails_to(address_of(person))

    return wait


def address_of(person):
    return f"{person.user['username']}@hospital.test"


def subscribe(person, wants_mail=True):
    person.put("/mailbox", {"address": address_of(person), "wants_mail": wants_mail})


@pytest.mark.both_databases
def test_much_work_makes_one_notice_and_one_mail_that_names_nothing(
    installation, admin, surgeon, surgical, add_ready, server, mails_after
):
    video = add_ready(surgical, "Erika Mustermann")
    ids = [video["id"], *copy_videos(installation, [video["id"]], 3)]
    subscribe(surgeon)
    give(admin, surgical, ids[:2], surgeon)
    assert mails_after(surgeon, seconds=1) == []
    give(admin, surgical, ids, surgeon)
    assert unread(surgeon) == ["4 operations wait for your rating"]

    assert mails_after(surgeon, minutes=3) == []
    (failure,) = admin.get("/mail")["failures"]
    assert failure["failure"] == "The mail server did not take it: it cannot be reached."
    admin.delete(f"/videos/{ids[-1]}")
    with server.running():
        assert mails_after(surgeon, seconds=1) == []
        server.while_receiving = lambda: send_due(installation)  # As another process would.
        (mail,) = mails_after(surgeon, minutes=6)
        assert mails_after(surgeon, days=2) == []
    assert mail["Subject"] == "Endoloop: 3 operations wait for your rating"
    assert mail.get_content().splitlines() == [
        "3 operations wait for your rating:",
        f"{SITE}/projects/{surgical['id']}/operations",
        "",
        "To stop these mails:",
        f"{SITE}/account",
    ]
    assert admin.get("/mail")["failures"] == []

    (shown,) = surgeon.get("/notices")
    admin.put("/notices/read", {"ids": [shown["id"]]})
    assert unread(surgeon) == ["3 operations wait for your rating"]
    give(admin, surgical, copy_videos(installation, [add_ready(surgical)["id"]], 1), surgeon)
    surgeon.put("/notices/read", {"ids": [shown["id"]]})
    assert unread(surgeon) == ["An operation waits for your rating"]
    admin.patch(f"/projects/{surgical['id']}", {"member_ids": []})
    assert surgeon.get("/notices") == []


def test_assignments_disputes_and_ratings_reach_only_those_they_wait_for(
    admin, surgeon, colleague, surgical, configure, add_ready, server, mails_after
):
    video = add_ready(surgical, split="train")
    for person in (surgeon, colleague, admin):
        admin.patch(f"/videos/{video['id']}", {"assignee_id": person.user["id"]})
        told = [each for each in person.get("/notices") if each["project_name"] == surgical["name"]]
        assert len(told) == (person is not admin)
    assert unread(surgeon) == unread(colleague) == []

    admin.patch(f"/videos/{video['id']}", {"assignee_id": None})
    configure(adjudicator_ids=[colleague.user["id"]])
    subscribe(colleague)
    clips = []

    def be_unsure():
        clips.append(surgeon.lease(surgical)[0])
        surgeon.answer(clips[-1], None)

    with server.running():
        be_unsure()
        assert len(mails_after(colleague, minutes=3)) == 1
        be_unsure()
        assert unread(colleague) == ["An operation has a dispute to settle"]
        assert mails_after(colleague, hours=23) == []
        assert len(mails_after(colleague, hours=2)) == 1

        subscribe(colleague, wants_mail=False)
        ratings = give(admin, surgical, [video["id"]], surgeon, colleague)
        assert unread(colleague) == ["An operation waits for your rating"]
        assert mails_after(colleague, minutes=3) == []

    for rater in (colleague, surgeon):
        rater.edit(surgical, video, [(0, 120, 0)])
        (own,) = [each for each in ratings if each["rater_id"] == rater.user["id"]]
        rater.put(f"/ratings/{own['id']}/submission", {})
    ready = "An operation’s ratings are ready to compare"
    assert unread(colleague) == [ready, "An operation has a dispute to settle"]
    for clip in clips:
        assert len(unread(colleague)) == 2
        admin.put(f"/clips/{clip['id']}/adjudication", {"phase_id": surgical["phases"][0]["id"]})
        admin.get(f"/projects/{surgical['id']}/disputes")
    assert (unread(colleague), unread(surgeon)) == ([ready], [])


def test_a_second_opinion_is_announced_both_ways(admin, physician, add_ready, study):
    other = admin.new_user("physician")
    project = admin.new_project("capsule", [physician, other])
    path = f"/studies/{add_ready(project, path=study.path)['id']}"
    admin.put(f"{path}/assignment", {"assignee_id": physician.user["id"]})
    question = {"key": str(uuid4()), "frame": 5, "colleague_id": other.user["id"], "question": "?"}
    physician.post(f"{path}/opinions", question)
    assert unread(other) == ["A colleague asks for your second opinion"]
    other.put(f"/opinions/{other.get(f'{path}/opinions')[0]['id']}/answer", {"answer": "Bile"})
    assert unread(other) == []
    assert unread(physician) == [
        "A colleague has given you a second opinion",
        "A study has been assigned to you",
    ]


def test_a_round_s_end_is_told_to_whoever_started_it(installation, admin, add_ready):
    researcher = admin.new_user("researcher")
    project = admin.new_project("surgical", [researcher])
    admin.import_phases(project, add_ready(project, split="train"), [(0, 60, 0), (60, 120, 1)])
    for state in ("cancelled", "failed", "done"):
        started = researcher.post(f"/projects/{project['id']}/rounds", {})
        with installation.transaction() as db:
            finish(db.get(JobRow, started["job"]["id"]), state)
            finish(enqueue(db, "round", project["id"], started["id"]), "failed")  # An activation.
    assert unread(researcher) == ["Your round has finished", "Your round has failed"]
    assert researcher.get("/notices")[0]["path"].endswith(f"/rounds/{started['id']}")


def test_a_test_mail_goes_only_over_trusted_tls(installation, admin, server, set_up):
    tester, url = admin.new_user("admin"), server.settings["smtp_url"]
    assert "no mail address" in tester.refusal("POST", "/mail/tests")[1]
    subscribe(tester)
    secure = url.replace("smtp:", "smtps:")
    for tls, settings, failure in [
        (None, {}, "no STARTTLS"),
        ("tls_context", {"ca_file": None}, "certificate is not trusted"),
        ("tls_context", {"smtp_url": url.replace("localhost", "127.0.0.1")}, "not trusted"),
        ("tls_context", {"smtp_url": url.replace("p%40ss", "wrong")}, "user name or password"),
        ("ssl_context", {"smtp_url": secure, "ca_file": None}, "certificate is not trusted"),
        ("ssl_context", {"smtp_url": secure}, None),
    ]:
        set_up(**server.settings | settings)
        assert tester.post("/mail/tests")["is_testing"]
        with server.running(tls):
            send_due(installation)
        status = tester.get("/mail")
        assert not status["is_testing"]
        assert (
            failure in status["last_own"]["failure"]
            if failure
            else not status["last_own"]["failure"]
        )
    assert len(server.mails_to(address_of(tester))) == 1
    admin.patch(f"/users/{tester.user['id']}", {"active": False})
