"""BORIS's tabular events and projects."""

import json

import numpy as np
import pytest

from endoloop.formats.tracks import Track
from endoloop.formats.videos import Span, Video
from endoloop.formats.writer import write_label_file
from endoloop.kit.errors import InputError
from tests.support.label_files import problems, ranges, read, workbook

TITLES = ["Observation id", "Source", "Time offset (s)", "Media duration (s)", "Behavior"]
TITLES += ["Behavioral category", "Modifier #1", "Behavior type", "Time"]
EVENTS = [
    ("A", "Phase", "None", "START", 101.25),
    ("Hook", "Tools", "left", "START", 102),
    ("Clip", "", "", "POINT", 103),
    ("Hook", "Tools", "left", "STOP", 104),
    ("A", "Phase", "None", "STOP", 115),
    ("B", "Phase", "", "START", 115),
]
ROWS = [
    TITLES,
    *(["obs", "player #1:/a.mp4;/b.mp4|player #2:c.mp4", 100, "10;20|30", *x] for x in EVENTS),
]


@pytest.mark.parametrize(
    "save",
    [lambda rows: "\n".join("\t".join(map(str, x)) for x in rows), lambda x: workbook(obs=x)],
)
def test_newer_tabular_events_run_through_their_videos_from_an_offset(save):
    file = read(save(ROWS))
    assert [(x.video, x.track, x.start, x.end, x.phase, x.attributes) for x in file.labels] == [
        ("a", Track(), 1.25, 10, "A", {}),
        ("a", Track("Tools", "overlapping"), 2, 4, "Hook", {"Modifier #1": "left"}),
        ("b", Track(), 0, 5, "A", {}),
    ]
    assert [(x.line, x.message) for x in file.problems] == [(7, "B starts and never stops.")]
    assert [*file.notes] == ["Left out, for having no length: the POINT event “Clip”."]


def test_older_tabular_events_state_their_offset_above_and_no_lengths():
    table = "Time,Media file path,Behavior,Status\n5.200,a.mp4,A,START\n9.000,{},A,STOP\n"
    assert ranges(read("Time offset (s),2.0\n" + table.format("a.mp4"))) == [(3.2, 7, "A")]
    with pytest.raises(InputError, match="several videos"):
        read(table.format("b.mp4"))


def project(**observations):
    kinds = {"A": "State event", "B": "State event", "Clip": "Point event"}
    ethogram = {str(n): {"code": x, "type": kind} for n, (x, kind) in enumerate(kinds.items())}
    stored = {
        name: {"file": {"1": ["D:\\Smith\\op.mp4"]}, "events": [[*each, "", ""] for each in events]}
        for name, events in observations.items()
    }
    return read(json.dumps({"behaviors_conf": ethogram, "observations": stored}))


def test_a_projects_events_take_turns_and_its_observations_of_one_video_are_raters():
    ada = [(1, "", "A"), (2, "", "Clip"), (3, "", "A"), (3, "", "A"), (4, "", "A")]
    file = project(Ada=ada, Ben=[(2, "", "B"), (0, "", "B"), (5, "", "?")], Nobody=[])
    assert [(x.video, x.rater, x.start, x.end) for x in file.labels] == [
        ("op", "Ada", 1, 3),
        ("op", "Ada", 3, 4),
        ("op", "Ben", 0, 2),
    ]
    assert problems(file) == [(8, "unreadable")]


@pytest.mark.parametrize(
    ("names", "raters"),
    [
        (["Doe_Jane op Ada", "doe-jane Ben (OP)"], ["Ada", "Ben"]),
        (["Doe 2", "Doe 1", "Ada"], ["Observer 2", "Observer 1", "Ada"]),
        (["op", "SmithAda", "Sophie"], ["Unnamed 1", "Unnamed 2", "Sophie"]),
    ],
)
def test_a_rater_is_not_called_after_the_video_or_its_patient(names, raters):
    file = project(**dict.fromkeys(names, ((0, "", "A"), (1, "", "A"))))
    assert sorted(x.rater for x in file.labels) == sorted(raters)


def test_subjects_have_tracks_of_their_own():
    file = project(obs=[(0, "Ada", "A"), (1, "Ben", "A"), (2, "Ada", "A"), (3, "Ben", "A")])
    assert [(x.track.name, x.start, x.end) for x in file.labels] == [
        ("Behaviors (Ada)", 0, 2),
        ("Behaviors (Ben)", 1, 3),
    ]


def test_an_export_has_distinct_codes_and_no_state_that_starts_twice():
    tools = Track("Tools", "overlapping")
    spans = [Span(0, 1, "a,b"), Span(1, 2, "Cut")]
    spans += [Span(0, 2, "Cut", track=tools), Span(1, 3, "Cut", track=tools)]
    data = write_label_file("boris", [Video("op", np.arange(3.0), 3, 64, 48, spans)]).data
    saved = json.loads(data)
    assert [
        (x["code"], x["category"], x["excluded"]) for x in saved["behaviors_conf"].values()
    ] == [
        ("a;b", "Phases", "Cut"),
        ("Cut", "Phases", "a;b"),
        ("Tools: Cut", "Tools", ""),
        ("Cut (absent)", "Tools", ""),
    ]
    assert saved["observations"]["op"]["media_info"]["length"] == {"op.mp4": 3}
    assert ranges(read(data)) == [(0, 1, "a,b"), (1, 2, "Cut"), (0, 2, "Cut"), (2, 3, "Cut")]
