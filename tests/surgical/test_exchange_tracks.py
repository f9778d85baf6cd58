"""Tracks and raters, in and out. `video` has 120 frames, at 2 a second."""

from urllib.parse import unquote

import numpy as np
import pytest

from endoloop.core.videos.files import frame_index
from endoloop.surgical.labels import chances

HEADER = "video,start_s,end_s,phase,track,track_kind,present,attribute:Severity\n"
STUDY = (
    "study.csv",
    HEADER + "video,0,30,Preparation,Phases,exclusive,,\n"
    "video,0,10,Lift,Steps,exclusive,,\n"
    "video,10,20,Cut,Steps,exclusive,,\n"
    "video,0,20,Bleeding,Events,overlapping,yes,mild\n"
    "video,5,15,Smoke,Events,overlapping,no,\n"
    "video,,,Yes,Critical view,whole_video,,\n",
)
LABELS = [
    ("Phases", "Preparation", "0", "60", "yes", ""),
    ("Steps", "Lift", "0", "20", "yes", ""),
    ("Steps", "Cut", "20", "40", "yes", ""),
    ("Events", "Bleeding", "0", "40", "yes", "mild"),
    ("Events", "Smoke", "10", "30", "no", ""),
    ("Critical view", "Yes", "0", "120", "yes", ""),
]


@pytest.fixture
def video(surgical, add_ready):
    return add_ready(surgical)


def labels_of(api, project, **options):
    columns = "track", "phase", "start_frame", "end_frame", "present", "attribute:Severity"
    return [tuple(map(row.get, columns)) for row in api.export_rows(project, "csv", **options)]


def tracks_of(api, project):
    tracks = api.get(f"/projects/{project['id']}")["tracks"]
    return {track["name"]: track for track in tracks if not track["retired"]}


def anvil(coder, end):
    step = f'<el start="0" end="{end}"><attribute name="step">Preparation</attribute></el>'
    head = f'<head><video src="video.mp4"/><info key="coder">{coder}</info></head>'
    return f"{coder}.anvil", f'<annotation>{head}<track name="steps">{step}</track></annotation>'


def test_a_files_tracks_are_added_travel_on_and_go_when_undone(admin, surgical, video):
    latest = admin.import_files(surgical, STUDY)
    assert labels_of(admin, surgical) == LABELS
    for to in ("xlsx", "label-studio", "cvat"):
        file = admin.export(surgical, to)
        admin.delete(f"/imports/{latest['id']}")
        assert list(tracks_of(admin, surgical)) == ["Phases"]
        assert admin.refusal("GET", f"/projects/{surgical['id']}/export?to=csv")[0] == 409
        latest = admin.import_files(surgical, file, fps="own")
        assert sorted(labels_of(admin, surgical)) == sorted(LABELS), to

    reply = admin.http.get(f"/projects/{surgical['id']}/export?to=cholec80")
    assert "the attribute “Severity”" in unquote(reply.headers["Endoloop-Left-Out"]).splitlines()[1]
    # Its tool file names no track, and finds the one with its labels.
    draft = admin.draft_import(surgical, ("a.zip", reply.content))
    matched = [each["track_id"] for each in admin.post(f"{draft}/preview", {})["tracks"]]
    tracks = tracks_of(admin, surgical)
    assert matched == [tracks["Phases"]["id"], tracks["Events"]["id"]]
    steps = admin.export_rows(surgical, "csv", track_id=tracks["Steps"]["id"])
    assert [row["phase"] for row in steps] == ["Lift", "Cut"]


def test_tracks_are_matched_as_chosen_and_say_what_they_cannot_hold(admin, surgical, video):
    events = admin.add_track(surgical, "overlapping", ["Bleeding", "Fog"], name="Adverse events")
    admin.add_track(surgical, "whole_video", ["Yes", "No"], name="Converted")
    draft = admin.draft_import(surgical, STUDY)
    choices = {"tracks": {"Events": events["id"], "Steps": None}}
    preview = admin.post(f"{draft}/preview", choices)
    assert "no phase called “Smoke”" in preview["obstacles"][0]
    assert preview["tracks"][-1]["new_kind"] == "whole_video"
    assert [each["kind"] for each in preview["notices"]] == ["no_room"]
    choices["names"] = {"Events: Smoke": events["phases"][1]["id"]}
    admin.post(f"{draft}/application", choices)
    assert [label[:2] + label[4:] for label in labels_of(admin, surgical)] == [
        ("Phases", "Preparation", "yes", None),
        ("Adverse events", "Bleeding", "yes", None),
        ("Adverse events", "Fog", "no", None),
        ("Critical view", "Yes", "yes", None),
    ]

    rows = "video,0,9,Fog,Adverse events,,yes,\nvideo,8,12,Fog,Adverse events,,no,\n"
    preview = admin.post(f"{admin.draft_import(surgical, ('b.csv', HEADER + rows))}/preview", {})
    assert "is “Fog (absent)” here, and “Fog” in b.csv, line 2" in preview["obstacles"][0]
    assert preview["effects"][0]["replaces"] == "1 interval in Adverse events"


def test_plain_phases_can_become_a_track_of_their_own(admin, surgical, video):
    admin.import_files(surgical, anvil("OM", 10), tracks={"Phases": "exclusive"})
    assert labels_of(admin, surgical) == [("Phases (2)", "Preparation", "0", "20", "yes", None)]


def test_a_model_speaks_only_where_nobody_has_looked(admin, surgical, video, monkeypatch):
    def only_smoke(db, video, _model):
        return np.tile([0.1, 0.9], (len(frame_index(db.storage, video).samples), 1))

    monkeypatch.setattr(chances, "load", only_smoke)
    admin.import_files(surgical, STUDY)
    assert labels_of(admin, surgical, include="predicted") == [
        ("Events", "Smoke", "0", "10", "yes", ""),
        ("Events", "Smoke", "30", "120", "yes", ""),
    ]


def test_a_researcher_exports_test_videos_too_and_does_not_import(admin, add_ready):
    researcher = admin.new_user("researcher")
    project = admin.new_project("surgical", [researcher])
    assert add_ready(project, split="test")["split"] == "test"
    admin.import_files(project, STUDY)
    assert labels_of(researcher, project) == LABELS
    path = f"/projects/{project['id']}/imports"
    assert researcher.refusal("POST", path, files=[("files", STUDY)])[0] == 403


def test_several_raters_keep_their_own_timelines(admin, surgeon, surgical, video):
    files = [anvil("OM", 10), anvil("DAH", 20), anvil("tmw", 30)]
    first = admin.import_files(surgical, *files)
    surgeon.edit(surgical, video, [(0, 30, 0)])
    admin.edit(surgical, video, [(30, 50, 0)])

    def exported(*include):
        rows = admin.export_rows(surgical, "csv", include=include)
        return [(row["source"], row["rater"], int(row["end_frame"])) for row in rows]

    made = [("answered", surgeon.user["name"], 30), ("answered", admin.user["name"], 50)]
    rated = [("rated", "OM", 20), ("rated", "DAH", 40), ("rated", "tmw", 60)]
    assert exported("answered", "imported") == made
    assert exported("answered", "imported", "rated") == made + rated

    # Those who made the project's labels do not come back as raters.
    file = admin.export(surgical, "csv", include=["answered", "rated"])
    admin.delete(f"/imports/{first['id']}")
    assert exported("answered", "rated") == made
    second = admin.import_files(surgical, file)
    assert sorted(exported("imported", "rated")) == [("imported", "", 50), *sorted(rated)]
    admin.delete(f"/imports/{second['id']}")
    admin.import_files(surgical, *files, overlaps="majority")
    assert exported("imported", "rated") == [("imported", "", 60)]


def test_a_locked_reference_refuses_imports_and_their_undoing(admin, surgical, video):
    done = admin.import_phases(surgical, video, [(0, 120, 0)])
    admin.put(f"/videos/{video['id']}/lock")
    draft = admin.draft_import(surgical, STUDY)
    assert "is locked" in admin.refusal("POST", f"{draft}/application", {})[1]
    assert "is locked" in admin.refusal("DELETE", f"/imports/{done['id']}")[1]


def test_nobody_exports_what_they_are_blind_to(admin, surgical, video, add_ready):
    for each in (video, add_ready(surgical, "other")):
        admin.import_phases(surgical, each, [(0, 120, 1)])
    path = f"/projects/{surgical['id']}"
    admin.post(f"{path}/ratings", {"video_ids": [video["id"]], "rater_ids": [admin.user["id"]]})
    assert admin.refusal("GET", f"{path}/export?to=csv&video_id={video['id']}")[0] == 403
    reply = admin.http.get(f"{path}/export?to=csv")
    assert [row.split(",")[0] for row in reply.text.splitlines()[1:]] == ["other"]
    assert "“video”" in unquote(reply.headers["Endoloop-Left-Out"])
    [effect] = admin.post(f"{admin.draft_import(surgical, anvil('OM', 9))}/preview", {})["effects"]
    assert effect["replaces"] is None


def test_namesakes_stay_apart(admin, surgeon, colleague, surgical, video):
    namesakes = surgeon, colleague
    for person, run in zip(namesakes, [(0, 30, 0), (30, 50, 0)], strict=True):
        person.edit(surgical, video, [run])
        admin.patch(f"/users/{person.user['id']}", {"name": "Kim Lee"})
    raters = [row["rater"] for row in admin.export_rows(surgical, "csv")]
    assert raters == [f"Kim Lee ({each.user['username']})" for each in namesakes]
