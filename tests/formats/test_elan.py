"""ELAN's files, in and out. pympi stands in for ELAN."""

import numpy as np
import pytest
from pympi import Eaf

from endoloop.formats.tracks import Track
from endoloop.formats.videos import Span, Video
from endoloop.formats.writer import write_label_file
from endoloop.kit.errors import InputError
from tests.support.label_files import problems, ranges, read


def saved(eaf, tmp_path):
    eaf.to_file(str(tmp_path / "op.eaf"))
    return read((tmp_path / "op.eaf").read_bytes(), "op.eaf")


def with_tiers(tiers, annotators=()):
    eaf = Eaf()
    for title, labels in tiers.items():
        eaf.add_tier(title, ann=dict(annotators).get(title))
        for second, label in enumerate(labels):
            eaf.add_annotation(title, second * 1000, second * 1000 + 1000, label)
    return eaf


@pytest.mark.parametrize(
    ("tiers", "annotators", "timelines"),
    [
        ({"Step": "xy", "Phase": "AB"}, {}, {("", None), ("Step", None)}),
        ({"Tools": "xy", "default2": "AB"}, {}, {("", None), ("Tools", None)}),
        ({"Phase_rater1": "AB", "Phase_rater2": "CD"}, {}, {("", "rater1"), ("", "rater2")}),
        ({"one": "AB", "two": "BA"}, {"one": "Ada", "two": "Ben"}, {("", "Ada"), ("", "Ben")}),
        (
            {"Phase@Ada": "AB", "Step@Ada": "xy", "Phase@Ben": "CD"},
            {"Phase@Ada": "Ada", "Step@Ada": "Ada", "Phase@Ben": "Ben"},
            {("", "Ada"), ("Step", "Ada"), ("", "Ben")},
        ),
    ],
)
def test_tiers_are_tracks_or_raters(tiers, annotators, timelines, tmp_path):
    file = saved(with_tiers(tiers, annotators), tmp_path)
    assert ({(x.track.name, x.rater) for x in file.labels}, file.problems) == (timelines, [])


def test_the_videos_time_origin_is_added(tmp_path):
    eaf = with_tiers({"Phase": "A"})
    eaf.add_linked_file("file:///sound.wav", mimetype="audio/x-wav", time_origin="9000")
    eaf.add_linked_file("file:///C:/Case%207.mp4", mimetype="video/mp4", time_origin="2500")
    file = saved(eaf, tmp_path)
    assert (file.labels[0].video, ranges(file)) == ("Case 7", [(2.5, 3.5, "A")])


def document(*tiers, slots=(0, None, 6000, None)):
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{n}" ' + ("/>" if x is None else f'TIME_VALUE="{x}"/>')
        for n, x in enumerate(slots)
    )
    body = f"<TIME_ORDER>{order}</TIME_ORDER>{''.join(tiers)}"
    return f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>"


def tier(title, *annotations, parent=""):
    body = "".join(
        f'\n<ANNOTATION><{tag}_ANNOTATION ANNOTATION_ID="{key}" {place}>'
        f"<ANNOTATION_VALUE>{key}</ANNOTATION_VALUE></{tag}_ANNOTATION></ANNOTATION>"
        for key, tag, place in annotations
    )
    return f'<TIER TIER_ID="{title}" PARENT_REF="{parent}">{body}</TIER>'


def aligned(key, start, end):
    return key, "ALIGNABLE", f'TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}"'


def referring(key, parent, previous=""):
    return key, "REF", f'ANNOTATION_REF="{parent}" PREVIOUS_ANNOTATION="{previous}"'


def test_annotations_without_times_divide_their_parent():
    notes = tier("Note", referring("z", "y", "w"), referring("w", "y"), parent="Step")
    steps = tier("Step", aligned("x", 0, 1), aligned("y", 1, 2), parent="Phase")
    file = read(document(notes, steps, tier("Phase", aligned("A", 0, 2), aligned("B", 2, 3))))
    assert ranges(file) == [(0, 6, "A"), (3, 4.5, "w"), (4.5, 6, "z"), (0, 3, "x"), (3, 6, "y")]
    assert problems(file) == [(7, "unreadable")]
    assert [*file.notes] == ["Annotations without times divide the tiers “Step”, “Note” evenly."]
    with pytest.raises(InputError, match="depends on itself"):
        read(document(tier("A", parent="A")))


def test_an_export_opens_with_a_tier_for_each_instrument_and_rater(tmp_path):
    tools = Track("Tools", "overlapping", ["Hook", "Bag"])
    spans = [
        Span(0, 4, "A", "spread"),
        Span(0, 2, "Hook", track=tools, attributes={"Hand": "left"}),
        Span(1, 2, "Hook", track=tools),
        Span(0, 1, "Bag", track=tools, is_present=False),
        Span(0, 1, "B", "rated", "Ada"),
    ]
    video = Video("op", np.array([0, 0.5, 9, 9.5]), 10, spans=spans, gaps={2: 1.0})
    export = write_label_file("elan", [video], [Track(), tools])
    (tmp_path / export.name).write_bytes(export.data)
    eaf = Eaf(str(tmp_path / "op.eaf"))
    assert {x: [y[:3] for y in eaf.get_annotation_data_for_tier(x)] for x in eaf.tiers} == {
        "Phases": [(0, 1000, "A"), (9000, 10000, "A")],
        "Phases: label_source": [(0, 1000, "spread"), (9000, 10000, "spread")],
        "Tools: Hook": [(0, 1000, "Hook")],
        "Tools: Hook: Hand": [(0, 1000, "left")],
        "Tools: Hook 2": [(500, 1000, "Hook")],
        "Tools: Bag": [(0, 500, "Bag (absent)")],
        "Phases (Ada)": [(0, 500, "B")],
        "Phases (Ada): label_source": [(0, 500, "rated")],
    }
    assert len(eaf.get_cv_entries("Tools")) == 4
    assert saved(eaf, tmp_path).labels[-1].rater == "Ada"
