"""New footage is nobody else's to see, and nothing's to use, until it is released."""

import io
import re
import shutil
import zipfile
from collections import defaultdict

import pytest

from endoloop.core.release.proposals import list_corrections, store_proposal
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.errors import InputError
from endoloop.media.pictures import decode_picture
from endoloop.methods.screening import Proposal, bridged, enclosed
from tests.support.footage import numbered_pictures, write_frames, write_video
from tests.support.rehearsal import routes_of

PROPOSAL = Proposal(blanks=[(0, 6)], regions=[(0, 0, 0.5, 0.25)], doubtful=[2, 12])
BLANK = {"start_frame": 14, "end_frame": 18}


@pytest.fixture(autouse=True)
def proposals(monkeypatch):
    """What the `screen` job proposes; None makes it fail."""
    given = [PROPOSAL]

    def run(job):
        if given[0] is None:
            raise InputError("No encoder.")
        with job.publishing() as db:
            store_proposal(db, db.get_one(VideoRow, job.subject_id), given[0])

    monkeypatch.setattr("endoloop_worker.jobs.screen.run", run)
    return given


@pytest.fixture(scope="module")
def frames_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage") / "study"
    write_frames(folder, numbered_pictures(20))
    shutil.make_archive(folder, "zip", folder)
    return folder.with_suffix(".zip")


@pytest.fixture
def reader(admin):
    return admin.new_user("physician")


@pytest.fixture
def holding(admin, physician, reader):
    return admin.new_project("capsule", [physician, reader], holds_new_footage=True)


@pytest.fixture
def add_held(physician, holding, frames_zip, run_jobs):
    def add(name="held", **details):
        video = physician.add_video(holding, frames_zip, name=name, **details)
        run_jobs()
        return physician.get(f"/videos/{video['id']}")

    return add


def as_seen(person, video, **more):
    revision = person.get(f"/videos/{video['id']}/contact-sheet")["revision"]
    return {"video_id": video["id"], "revision": revision, **more}


def releases(video):
    return f"/projects/{video['project_id']}/releases"


def still(person, video, sample):
    return person.http.get(f"/videos/{video['id']}/stills/{sample}")


def text_of(response):
    if not response.content.startswith(b"PK"):
        return response.text
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return str([(name, archive.read(name)) for name in archive.namelist()])


@pytest.mark.parametrize("kind", ["surgical", "capsule"])
def test_no_route_shows_or_uses_it(
    app, admin, kind, run_jobs, plain_video, frames_zip, finish_round
):
    team = [admin.new_user(role) for role in ("surgeon", "physician", "researcher")]
    project = admin.new_project(
        kind, team, holds_new_footage=True, adjudicator_ids=[team[0].user["id"]]
    )
    home, footage = f"/projects/{project['id']}", plain_video if kind == "surgical" else frames_zip
    shown, held = (
        admin.add_video(project, footage, name=name, split="train", release=name == "open-one")
        for name in ("open-one", "held-one")
    )
    run_jobs()
    table = "csv" if kind == "surgical" else "findings"
    ids = {"project_id": project["id"], "video_id": held["id"], "chart": "operations"}
    if kind == "surgical":
        for video in (shown, held):
            admin.import_phases(project, video, [(0, 30, 0), (30, 60, 1)])
        done = finish_round(project)
        assert done["model"]["training_video_ids"] == [shown["id"]]
        ids |= {"round_id": done["id"], "model_id": done["model"]["id"]}
        assert {clip["video_id"] for clip in team[0].lease(project)} == {shown["id"]}
        rating = {"video_ids": [held["id"]], "rater_ids": [team[0].user["id"]]}
        assert admin.refusal("POST", f"{home}/ratings", rating)[0] == 409
    else:
        admin.import_findings(project, [("open-one", 3, 5), ("held-one", 3, 5)])
    snapshot = admin.post(f"{home}/snapshots", {})
    assert sum(snapshot["videos"].values()) == 1
    export = admin.post(f"/snapshots/{snapshot['id']}/exports", {"footage": "frames"})
    run_jobs()
    ids |= {"snapshot_id": snapshot["id"], "export_id": export["id"]}
    assert not app.state.installation.storage.keys_in(keys.all_features(held["id"]))
    assert team[2].refusal("GET", f"{home}/export?to={table}&video_id={held['id']}")[0] == 409

    answered, naming, naming_the_other = set(), set(), set()
    for name, (method, path) in routes_of(app).items():
        wanted = set(re.findall(r"{(\w+)}", path))
        if "video_id" not in wanted and not (method == "GET" and wanted and wanted <= set(ids)):
            continue
        for person in team:
            address = path.format_map(defaultdict(lambda: 1, ids))
            response = person.http.request(method, address, params={"to": table, "frame": 3})
            if "video_id" in wanted and response.status_code not in {403, 404, 409}:
                answered.add(name)
            elif response.is_success:
                text = text_of(response)
                if "held-one" in text or f'"video_id":{held["id"]},' in text:
                    naming.add(name)
                if "open-one" in text or f'"video_id":{shown["id"]},' in text:
                    naming_the_other.add(name)
    assert answered - {"assign_study"} == {"get_video", "get_frame_times"}
    assert naming == {"list_videos", "get_news"}
    assert "export_labels" in naming_the_other

    admin.post(releases(held), {"checked": [as_seen(admin, held)]})
    run_jobs()
    assert b"held-one" in admin.export(project, table)[1]


@pytest.mark.both_databases
def test_the_adder_corrects_the_proposal_and_members_get_only_masked_pictures(
    add_held, admin, physician, reader, holding, run_jobs, installation
):
    video, other = add_held(), add_held("other")
    path, waiting = f"/videos/{video['id']}", f"/projects/{holding['id']}/held-videos"
    assert (video["state"], video["held_for"], video["has_pictures"]) == ("held", "release", False)
    assert [len(person.get(waiting)) for person in (physician, admin, reader)] == [2, 2, 0]
    assert [still(each, video, 0).status_code for each in (physician, admin, reader)] == [
        200,
        200,
        409,
    ]
    assert decode_picture(still(physician, video, 15).content).any()
    physician.put(f"/studies/{video['id']}/assignment", {"assignee_id": physician.user["id"]})
    sheet = physician.get(f"{path}/contact-sheet")
    assert [tile["samples"] for tile in sheet["proposed"] + sheet["doubtful"]] == [
        [0, 2, 5],
        [6],
        [12],
    ]

    before = as_seen(admin, video)
    physician.put(f"{path}/mask", {"regions": sheet["regions"], "blanks": [BLANK]})
    assert (
        admin.refusal("POST", releases(video), {"checked": [as_seen(admin, other), before]})[0]
        == 409
    )
    assert admin.refusal("POST", releases(video), {"anonymous_ids": [video["id"]]})[0] == 409
    both = {"checked": [as_seen(physician, video), as_seen(physician, other)]}
    assert reader.refusal("POST", releases(video), both)[0] == 403
    assert len(admin.get(waiting)) == 2

    first = physician.post(releases(video), both)
    assert admin.post(releases(video), both)[0]["job"] == first[0]["job"]
    assert still(reader, video, 15).status_code == 409
    run_jobs()
    blanked, kept = (decode_picture(still(reader, video, each).content) for each in (15, 3))
    assert blanked.max() < 8 < kept.max()
    assert kept[: len(kept) // 8, : kept.shape[1] // 4].max() < 8

    late = {"regions": [], "blanks": [], "revision": both["checked"][0]["revision"]}
    assert [each.refusal("PUT", f"{path}/mask", late)[0] for each in (physician, admin)] == [
        403,
        409,
    ]
    with installation.transaction(read_only=True) as db:
        _, correction = list_corrections(db, holding["id"], 5)
    assert (correction.proposed.blanks, correction.blanks) == ([(0, 6)], [(14, 18)])


def test_one_that_is_not_screened_is_released_only_on_purpose(
    add_held, proposals, admin, physician, reader, run_jobs
):
    proposals[0] = None
    video = add_held()
    path, seen = f"/videos/{video['id']}", as_seen(admin, video)
    assert (video["state"], video["held_for"]) == ("failed", "release")
    assert "not been screened" in admin.refusal("POST", releases(video), {"checked": [seen]})[1]
    retried = admin.post(f"{path}/retry")
    assert (retried["held_for"], retried["job"]["kind"]) == ("release", "screen")

    admin.patch(f"/users/{physician.user['id']}", {"active": False})
    admin.post(releases(video), {"checked": [seen | {"unscreened": True}]})
    assert admin.get(f"/jobs/{retried['job']['id']}")["state"] == "cancelled"
    run_jobs()
    assert still(reader, video, 0).is_success


def test_a_late_proposal_joins_what_was_drawn_and_must_be_seen(
    add_held, proposals, admin, run_jobs
):
    proposals[0] = None
    video = add_held()
    path = f"/videos/{video['id']}"
    admin.put(f"{path}/mask", {"regions": [], "blanks": [BLANK]})
    seen, proposals[0] = as_seen(admin, video, unscreened=True), PROPOSAL
    admin.post(f"{path}/retry")
    run_jobs()
    assert admin.refusal("POST", releases(video), {"checked": [seen]})[0] == 409
    assert admin.get(f"{path}/mask")["blanks"] == [{"start_frame": 0, "end_frame": 6}, BLANK]


def test_keeping_a_damaged_duplicate_does_not_release_it(admin, run_jobs, tmp_path):
    project = admin.post("/projects", {"name": f"By default {tmp_path}", "kind": "capsule"})
    times_ms = [*range(0, 400, 40), *range(5000, 5400, 40)]
    footage = write_video(tmp_path / "case.mkv", numbered_pictures(20), times_ms=times_ms)
    admin.add_video(project, footage)
    video = admin.add_video(project, footage, name="copy", allow_duplicate=False)
    admin.patch(f"/projects/{project['id']}", {"holds_new_footage": False})
    for reason in ("duplicate", "damage"):
        run_jobs()
        assert admin.get(f"/videos/{video['id']}")["held_for"] == reason
        seen = {"video_id": video["id"], "revision": 0, "unscreened": True}
        assert admin.refusal("POST", releases(video), {"checked": [seen]})[0] == 409
        admin.post(f"/videos/{video['id']}/retry")
    run_jobs()
    assert admin.get(f"/videos/{video['id']}")["state"] == "held"


def test_a_proposal_over_the_limits_hides_more_and_never_less():
    assert bridged([(0, 1), (9, 10), (11, 12), (30, 31)], 2) == [(0, 12), (30, 31)]
    assert (bridged([(0, 1), (3, 4)], 2), bridged([], 2)) == ([(0, 1), (3, 4)], [])
    boxes = [(0, 0, 0.1, 0.1), (0.2, 0.5, 0.3, 0.6), (0.4, 0.2, 0.5, 0.3)]
    assert enclosed(boxes, 2) == [boxes[0], (0.2, 0.2, 0.5, 0.6)]
