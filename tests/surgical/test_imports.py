"""`video` has 120 frames, at 2 a second."""

import json
from zipfile import ZipFile

import pytest

from endoloop.cli.main import main
from tests.support.footage import numbered_pictures, write_video

HEADER = "video,start_s,end_s,phase\n"


@pytest.fixture
def video(surgical, add_ready):
    return add_ready(surgical)


@pytest.fixture
def runs(admin, surgical, video):
    """The imported labels that hold, each with its phase's place."""
    places = {phase["id"]: place for place, phase in enumerate(surgical["phases"])}
    return lambda: [
        (label["start_frame"], label["end_frame"], places[label["phase_id"]])
        for label in admin.get(f"/videos/{video['id']}/timeline")["labels"]
        if label["source"] in {"imported", "edited"}
    ]


def places_by_kind(preview):
    return {each["kind"]: [row["place"] for row in each["first"]] for each in preview["notices"]}


def test_nothing_is_imported_until_every_question_is_answered(admin, surgical, video, runs):
    rows = [
        "VIDEO,0,10,preparation",
        "video,10,30,Suturing",
        "video,25,40,ClippingCutting",
        "video,soon,41,Preparation",
        "video,50,90,Gallbladder dissection",
        "video,40,45,Coffee",
        "other,0,5,Preparation",
    ]
    draft = admin.draft_import(surgical, ("a.csv", HEADER + "\n".join(rows)))
    preview = admin.post(f"{draft}/preview", {})
    assert [(each["name"], each["video_id"]) for each in preview["videos"]] == [
        ("VIDEO", video["id"]),
        ("other", None),
    ]
    unknown = {each["name"]: each["place"] for each in preview["names"] if not each["target"]}
    assert unknown == {"Suturing": "a.csv, line 3", "Coffee": "a.csv, line 7"}

    choices = {
        "videos": {"other": None},
        "names": {"Suturing": surgical["phases"][1]["id"], "Coffee": None},
        "overlaps": "later",
        "leave_out": ["unreadable", "past_end"],
    }
    assert places_by_kind(admin.post(f"{draft}/preview", choices)) == {
        "unreadable": ["a.csv, line 5"],
        "overlap": ["a.csv, line 4"],
        "past_end": ["a.csv, line 6"],
    }
    for open_question in choices:
        others = {name: each for name, each in choices.items() if name != open_question}
        assert admin.refusal("POST", f"{draft}/application", others)[1].startswith("a.csv, line")
    assert runs() == admin.get(f"/projects/{surgical['id']}/imports") == []

    admin.post(f"{draft}/application", choices)
    assert runs() == [(0, 20, 0), (20, 50, 1), (50, 80, 2), (100, 120, 3)]
    assert admin.refusal("POST", f"{draft}/application", choices)[0] == 409


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("majority", [(0, 20, 0), (30, 60, 2)]),
        ("unlabelled", [(0, 10, 0), (40, 60, 2)]),
        ("later", [(0, 20, 0), (20, 40, 3), (40, 60, 2)]),
    ],
)
def test_raters_who_disagree_are_settled_by_the_chosen_rule(admin, surgical, runs, rule, expected):
    raters = [
        "video,0,5,Preparation\nvideo,5,30,Clipping cutting",
        "video,0,15,Preparation\nvideo,15,30,Clipping cutting",
        "video,0,10,Preparation\nvideo,10,20,Gallbladder dissection",
    ]
    files = [(f"{number}.csv", HEADER + rows) for number, rows in enumerate(raters)]
    admin.import_files(surgical, *files, overlaps=rule)
    assert runs() == expected


def test_the_frame_rate_is_asked_for_unless_the_length_tells_it(admin, surgical, runs):
    def draft(frames):
        names = ["Preparation"] * (frames // 3) + ["ClippingCutting"] * (frames - frames // 3)
        rows = "".join(f"{frame}\t{name}\n" for frame, name in enumerate(names))
        return admin.draft_import(surgical, ("video-phase.txt", f"Frame\tPhase\n{rows}"))

    assert admin.post(f"{draft(120)}/preview", {})["fps"] == "own"
    assert "at what frame rate" in admin.refusal("POST", f"{draft(60)}/application", {})[1]
    admin.post(f"{draft(1500)}/application", {"fps": 25})
    assert runs() == [(0, 40, 0), (40, 120, 2)]


def test_undoing_brings_back_labels_and_clips(admin, surgeon, surgical, video, runs):
    def queued():
        return admin.get(f"/projects/{surgical['id']}/labelling")[0]["queued"]

    surgeon.edit(surgical, video, [(0, 4, 1)])
    clips = queued()
    first = admin.import_phases(surgical, video, [(0, 120, 0)])
    draft = admin.draft_import(surgical, ("b.csv", HEADER + "video,0,60,Clipping cutting"))
    [effect] = admin.post(f"{draft}/preview", {})["effects"]
    assert effect["replaces"] == "1:00 of imported labels"
    admin.post(f"{draft}/application", {})

    admin.delete(f"/imports/{first['id']}")
    assert (runs(), queued()) == ([(0, 120, 2)], 0)
    admin.delete(draft)
    assert (runs(), queued()) == ([(0, 4, 1)], clips)
    listed = admin.get(f"/projects/{surgical['id']}/imports")
    assert [each["file_names"] for each in listed] == [["b.csv"], ["video-phase.txt"]]
    assert {(each["author"]["name"], each["undone_by"]["name"]) for each in listed} == {
        ("Admin", "Admin")
    }


def test_choices_reach_no_other_project(admin, surgical, video):
    other = admin.new_project("surgical")
    draft = admin.draft_import(other, ("a.csv", HEADER + "video,0,5,Preparation"))
    for choices in (
        {"videos": {"video": video["id"]}},
        {"names": {"x": surgical["phases"][0]["id"]}},
    ):
        assert admin.refusal("POST", f"{draft}/application", choices)[0] == 404


def test_the_commands_preview_import_and_export(
    installation, surgical, runs, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(installation.settings.data_dir))
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    path = tmp_path / "a.csv"
    path.write_text(HEADER + "case 1,0,10,Suturing\n")

    def run(command, *options):
        with pytest.raises(SystemExit) as stopped:
            main([command, surgical["name"], *map(str, options)])
        return stopped.value.code, capsys.readouterr()

    status, output = run("import", path)
    assert status == 1
    assert "a.csv, line 2: the project has no video called “case 1”" in output.err
    choices = [path, "--video", "case 1=video", "--map", "Suturing=clipping cutting"]
    status, output = run("import", *choices, "--dry-run", "--json")
    assert (status, json.loads(output.out)["effects"][0]["labels"], runs()) == (0, 1, [])
    assert run("import", *choices)[0] == 0
    assert runs() == [(0, 20, 2)]
    assert run("export", "--to", "csv", "--out", path)[0] == 0
    assert path.read_text().splitlines()[1].startswith("video,0,10,Clipping cutting,0,20,imported")
    assert run("export", "--to", "cholec80", "--out", tmp_path / "phases.zip")[0] == 0
    assert ZipFile(tmp_path / "phases.zip").namelist() == ["video-phase.txt"]
    status, output = run("export", "--to", "csv", "--out", tmp_path / "missing" / "a.csv")
    assert (status, "missing/a.csv: cannot be written" in output.err) == (1, True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    status, output = run("export", "--to", "xlsx")
    assert (status, output.out, "Send it to a file" in output.err) == (1, "", True)


def test_cholec80_at_25_a_second_lands_like_its_thinned_copy(
    admin, surgical, add_ready, sample_data, tmp_path
):
    """The thinned file has the phase of every hundredth frame."""
    slow = write_video(tmp_path / "slow.mp4", numbered_pictures(434), fps=0.25)
    add_ready(surgical, "video01", slow)
    exports = []
    for folder, choices in [("cholec80/phase_annotations", {}), ("label-files", {"fps": 25})]:
        path = sample_data / folder / "video01-phase.txt"
        admin.import_files(surgical, (path.name, path.read_bytes()), **choices)
        exports.append(admin.export_rows(surgical, "csv"))
    assert len(exports[0]) == 7
    assert exports[0] == exports[1]
