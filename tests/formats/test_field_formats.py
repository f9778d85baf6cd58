"""Datasets' and annotation tools' own files, and their neighbours."""

import csv
import io
import json
from pathlib import Path

import pytest

from endoloop.formats.conversion import convert_phases
from endoloop.formats.tracks import Track
from endoloop.kit.errors import InputError
from tests.support.label_files import problems, ranges, read

FILES = Path(__file__).parent / "field_files"
READINGS = {
    "cvat-every-25th.xml": ("op2", "Access 4 6, Dissection 6 9, Closure 9 10"),
    "cvat-text-order.xml": ("op3", "Access 0 0.16, Dissection 0.16 0.4, Closure 0.4 0.48"),
    "XBP01.mp4.json": (
        "XBP01",
        "preparation 4.2 61, out_of_body 61 74.25, preparation 74.25 310.5, "
        "gastric_pouch_creation 310.5 905.12, omentum_division 905.12 1002.4",
    ),
    "VID91.json": ("VID91", "access 0 3, dissection 3 7, closure 7 9"),
    "boris-tabular.tsv": ("op17", "Access 5.2 39.6, Dissection 52 180.44, Closure 195 231.8"),
    "elan.eaf": ("op18", "Access 1.5 44, Dissection 44 187.25, Closure 201 260.48"),
    "via.csv": ("op19", "Access 0.52 37.8, Dissection 37.8 166.25, Closure 171 222.4"),
    "label-studio.csv": ("op20", "Access 0 10, Dissection 10 60, Closure 64 80"),
}


def sample(name):
    return read((FILES / name).read_bytes(), name)


def phases(file):
    rows = csv.DictReader(io.StringIO(convert_phases(file, "csv", 25, print).decode()))
    own = [row for row in rows if row.get("track", "Phases") == "Phases"]
    [video] = {row["video"] for row in own}
    return video, ", ".join(f"{row['phase']} {row['start_s']} {row['end_s']}" for row in own)


@pytest.mark.parametrize("name", READINGS)
def test_each_is_read_as_its_makers_mean_it(name):
    assert phases(sample(name)) == READINGS[name]


@pytest.mark.parametrize("to", ["elan", "boris"])
@pytest.mark.parametrize("name", READINGS)
def test_each_goes_to_elan_and_boris_at_its_exact_times(name, to):
    file = sample(name)
    fps = 25 if file.unit == "frames" else None
    assert phases(read(convert_phases(file, to, fps, print))) == READINGS[name]


@pytest.mark.parametrize("to", ["elan", "boris"])
def test_frames_need_a_rate_to_become_times(to):
    with pytest.raises(InputError, match="--fps"):
        convert_phases(sample("cvat-text-order.xml"), to, None, print)


def test_multibypass_keeps_its_steps_and_is_interrupted_across_phases():
    steps = [x.phase for x in sample("XBP01.mp4.json").labels if x.track == Track("Steps")]
    assert (len(steps), steps[0]) == (4, "s1_cavity_exploration")
    listed = [(8, 12, "out_of_body"), (0, 10, "a"), (10, 20, "b"), (14, 15, "severe_index")]
    listed += [(19, 30, "c"), (40, 35, "d")]
    segments = [{"start": a * 1000, "end": b * 1000, "label_name": x} for a, b, x in listed]
    file = read(json.dumps({"phases": segments}))
    assert ranges(file)[:5] == [
        (0, 8, "a"),
        (8, 12, "out_of_body"),
        (12, 14, "b"),
        (14, 15, "severe_index"),
        (15, 20, "b"),
    ]
    assert problems(file) == [(5, "overlap"), (6, "unreadable")]


def test_cholect50_says_where_an_instrument_is_and_where_it_is_not():
    labels = sample("VID91.json").labels
    assert [(x.start, x.end, x.is_present) for x in labels if x.phase == "hook"] == [
        (0, 3, False),
        (3, 7, True),
        (7, 9, False),
    ]
    assert [(x.track.title, x.track.kind) for x in labels if x.start == 3 and x.is_present] == [
        ("Phases", "exclusive"),
        ("Instruments", "overlapping"),
        ("Triplets", "overlapping"),
    ]


def test_cholect50_leaves_frames_unlabelled_that_it_lacks_or_that_are_wrong():
    content = json.loads((FILES / "VID91.json").read_text())
    frames = content["annotations"]
    del frames["1"]
    frames["4"][0][14], frames["5"][0][14], frames["6"] = 9, 0, [[1]]
    file = read(json.dumps(content | {"fps": 2}, sort_keys=True))
    assert ranges(file)[:3] == [(0, 0.5, "access"), (1, 1.5, "access"), (1.5, 2, "dissection")]
    assert [line for line, _ in problems(file)] == [4, 5, 6]


ATTRIBUTES = {
    "1": {"aname": "Phase", "type": 4, "options": {"0": "Access", "1": "Closure"}},
    "2": {"aname": "Tools", "type": 2, "options": {"0": "Hook", "1": "Bag"}},
    "3": {"aname": "View", "type": 1, "options": {}},
}
ENTRIES = [([1, 2.5], {"1": "1", "2": "0,1"}), ([7], {"1": "0"}), ([], {"3": "Good"})]


def via_project():
    metadata = {f"1_{n}": {"vid": "1", "z": z, "av": av} for n, (z, av) in enumerate(ENTRIES)}
    files = {"file": {"4": {"fname": "op.mp4"}}, "view": {"1": {"fid_list": [4]}}}
    return json.dumps({"attribute": ATTRIBUTES, "metadata": metadata, **files})


def via_export():
    text = io.StringIO()
    text.write(f"# ATTRIBUTE = {json.dumps(ATTRIBUTES)}\n# CSV_HEADER = metadata_id,file_list,")
    text.write("flags,temporal_coordinates,spatial_coordinates,metadata\n")
    rows = [("1_a", ["http://host/op.mp4?key=1"], 0, z, [], av) for z, av in ENTRIES]
    csv.writer(text).writerows(map(json.dumps, row) for row in rows)
    return text.getvalue()


@pytest.mark.parametrize("saved", [via_project, via_export])
def test_vias_attributes_are_tracks_and_its_options_have_names(saved):
    file = read(saved(), "export")
    assert [(x.video, x.track, x.start, x.end, x.phase) for x in file.labels] == [
        ("op", Track(), 1, 2.5, "Closure"),
        ("op", Track("Tools", "overlapping"), 1, 2.5, "Hook"),
        ("op", Track("Tools", "overlapping"), 1, 2.5, "Bag"),
        ("op", Track("View", "whole_video"), 0, None, "Good"),
    ]
    assert [*file.notes] == ["Marks on single frames are left out (1)."]


def test_label_studios_csv_is_its_json():
    file = sample("label-studio.csv")
    assert (file.format, file.unit, file.labels[0].rater) == ("label-studio", "frames", "user 1")
    assert read("annotation_id,start_s,end_s,phase\n1,0,5,A\n").format == "csv"


def test_files_are_read_as_a_spreadsheet_or_a_script_saves_them_again():
    titles, row = (FILES / "label-studio.csv").read_text().splitlines()
    again = read("\n".join([titles.upper(), row.replace('"1"', "1.0"), "Total,,,,95.5"]))
    assert again.labels == sample("label-studio.csv").labels
    assert read(via_project().replace("[4]", "[4.0]")).labels == read(via_project()).labels


def images(*names):
    tags = (
        f'<image id="{n}" name="{x}"><tag label="L{n}"/></image>\n' for n, x in enumerate(names)
    )
    return read(f"<annotations>\n{''.join(tags)}</annotations>", "op.xml")


@pytest.mark.parametrize(
    ("names", "starts"),
    [
        (["op7_0050_cam1.png", "op7_0060_cam1.png"], [("op", 50), ("op", 60)]),
        (["a/0.png", "a/5.png", "b/0.png"], [("a", 0), ("a", 5), ("b", 0)]),
        (["v1_0.png", "v1_5.png", "v2_frame_7.png"], [("v1", 0), ("v1", 5), ("v2", 7)]),
        (["0001.png", "0002.png"], [("op", 0), ("op", 1)]),
        (["first.png", "last.png"], [("op", 0), ("op", 1)]),
    ],
)
def test_cvats_images_are_placed_by_their_names(names, starts):
    assert [(label.video, label.start) for label in images(*names).labels] == starts


def test_a_cvat_image_holds_for_one_stride_and_needs_a_number():
    file = images("0.png", "10.png", "20.png", "90.png", "cover.png")
    assert [span[:2] for span in ranges(file)] == [(0, 10), (10, 20), (20, 30), (90, 100)]
    assert problems(file) == [(6, "unreadable")]
    with pytest.raises(InputError, match="named in several ways"):
        images("0.75.jpg", "1.0.jpg", "1.25.jpg")
