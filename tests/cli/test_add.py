"""`endoloop add`, on whole folders."""

import re
import shutil

import pytest

from endoloop.media.sources.opening import left_out_of
from tests.support.dicom import greys, write_dicom
from tests.support.footage import numbered_pictures, write_frames, write_video

KVASIR = """filename;video_id;frame_number;finding_category;finding_class;x1;y1;x2;y2;x3;y3;x4;y4
aa01_3.jpg;aa01;3;Luminal;Ulcer;;;;;;;
aa01_4.jpg;aa01;4;Luminal;Ulcer;;;;;;;
aa01_7.jpg;aa01;7;Anatomy;Pylorus;;;;;;;
aa01_9.jpg;aa01;9;Luminal;Normal clean mucosa;;;;;;;
cc03_1.jpg;cc03;1;Luminal;Polyp;;;;;;;
"""


@pytest.fixture
def add(endoloop, installation, monkeypatch):
    monkeypatch.setenv("ENDOLOOP_DATABASE_URL", installation.settings.database)
    monkeypatch.setenv("ENDOLOOP_DATA_DIR", str(installation.settings.data_dir))
    return lambda project, *arguments: endoloop("add", project["name"], *arguments)


@pytest.fixture
def listed(admin, run_jobs):
    def by_name(project):
        run_jobs()
        return {
            video["original_name"] or video["name"]: video
            for video in admin.get(f"/projects/{project['id']}/videos")
        }

    return by_name


def video(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_video(path, numbered_pictures(frames))


def phase_file(path, *runs):
    path.parent.mkdir(exist_ok=True)
    names = [name for name, frames in runs for _ in range(frames)]
    path.write_text("Frame\tPhase\n" + "".join(f"{at}\t{each}\n" for at, each in enumerate(names)))


def test_cholec80_with_no_worker_a_bad_video_and_a_second_run(
    add, admin, surgical, listed, tmp_path
):
    for number, frames in [(1, 20), (2, 21), (3, 22)]:
        video(tmp_path / f"videos/video0{number}.mp4", frames)
        runs = [("Preparation", 5), ("CalotTriangleDissection", frames - 5)]
        phase_file(tmp_path / f"phase_annotations/video0{number}-phase.txt", *runs)
    (tmp_path / "videos/video01-timestamp.txt").write_text("Frame\tPhase\n")
    broken = tmp_path / "videos/video02.mp4"
    whole = broken.read_bytes()
    broken.write_bytes(whole[:500])

    first = add(surgical, tmp_path)
    assert (first.status, first.stderr.count("\n")) == (1, 1)
    assert first.stderr.startswith(f"{broken}: the file is incomplete")
    assert len(admin.get(f"/projects/{surgical['id']}/imports")) == 2

    broken.write_bytes(whole)
    second = add(surgical, tmp_path)
    assert second.status == 0, second.stderr
    given = r", as V-\d+ of patient P-\d+\.\n"
    assert re.match(f"video01 is there already{given}Added video02{given}", second.stdout)
    assert len(admin.get(f"/projects/{surgical['id']}/imports")) == 3
    for each in listed(surgical).values():
        spans = admin.get(f"/videos/{each['id']}/timeline")["labels"]
        assert [span["end_frame"] for span in spans] == [5, each["frames"]]


def test_tool_files_come_in_beside_phase_files(add, admin, surgical, listed, tmp_path):
    video(tmp_path / "videos/video01.mp4", 20)
    phase_file(tmp_path / "phase_annotations/video01-phase.txt", ("Preparation", 20))
    (tmp_path / "tool_annotations").mkdir()
    rows = "Frame\tGrasper\tHook\n0\t1\t0\n10\t1\t1\n"
    (tmp_path / "tool_annotations/video01-tool.txt").write_text(rows)
    add(surgical, tmp_path, "--no-labels")
    listed(surgical)
    assert add(surgical, tmp_path).status == 0
    assert "video01-tool.txt has nothing new" in add(surgical, tmp_path).stdout
    present = [x["phase"] for x in admin.export_rows(surgical, "csv") if x["present"] == "yes"]
    assert present == ["Preparation", "Grasper", "Hook"]


def test_kvasir_capsule(add, admin, capsule, listed, tmp_path):
    video(tmp_path / "labelled_videos/aa01.mp4", 12)
    video(tmp_path / "unlabelled_videos/bb02.mp4", 13)
    shutil.make_archive(tmp_path / "labelled_videos", "zip", tmp_path / "labelled_videos")
    write_frames(tmp_path / "labelled_images/Ulcer", numbered_pictures(2))
    (tmp_path / "metadata.csv").write_text(KVASIR)
    assert (
        add(capsule, tmp_path, "--no-labels", "--keep-names").stdout == "Added aa01.\nAdded bb02.\n"
    )
    assert [each["patient_code"] for each in listed(capsule).values()] == ["aa01", "bb02"]

    outcome = add(capsule, tmp_path)
    assert outcome.status == 0, outcome.stderr
    exported = admin.http.get(f"/projects/{capsule['id']}/export", params={"to": "findings"})
    rows = [row.lower().split(",")[:4] for row in exported.text.splitlines()[1:]]
    assert rows == [
        ["aa01", "3", "5", "ulcer"],
        ["aa01", "7", "8", "pylorus"],
        ["aa01", "9", "10", "normal"],
    ]
    assert add(capsule, tmp_path).stdout.endswith("metadata.csv has nothing new.\n")


def test_any_tree_of_studies(add, capsule, listed, tmp_path, installation):
    write_frames(tmp_path, numbered_pictures(2), ["figure1.png", "figure2.png"])
    write_frames(tmp_path / "2024/P1/frames", numbered_pictures(3))
    write_frames(tmp_path / "2024/P1/frames/previews", numbered_pictures(3))
    (tmp_path / "2024/P1/frames/report.txt").write_text("Jane Doe")
    write_frames(tmp_path / "__MACOSX/P1", numbered_pictures(3))
    video(tmp_path / "2024/P2/study.avi", 4)
    write_frames(tmp_path / "2024/P2", numbered_pictures(9))
    video(tmp_path / "2025/P3/study.avi", 5)
    assert add(capsule, tmp_path).status == 0
    studies = listed(capsule)
    frames = {name: study["frames"] for name, study in studies.items()}
    assert frames == {"P1": 3, "2024 P2 study.avi": 4, "2025 P3 study.avi": 5}
    copy = installation.storage.path(f"videos/{studies['P1']['id']}/sources/0")
    assert b"Jane Doe" not in copy.read_bytes()
    assert add(capsule, tmp_path).stdout.count("is there already") == 3


def test_the_files_of_each_folder_are_joined(add, surgical, listed, tmp_path):
    for path, frames in [("case1/10.mp4", 3), ("case1/9.mp4", 4), ("case2/1.mp4", 5)]:
        video(tmp_path / path, frames)
    write_frames(tmp_path / "case1/snapshots", numbered_pictures(2))
    assert add(surgical, tmp_path, "--join").status == 0
    parts = {
        name: (each["source_names"], each["frames"]) for name, each in listed(surgical).items()
    }
    assert parts == {"case1": (["9.mp4", "10.mp4"], 7), "case2": (["1.mp4"], 5)}


def test_other_footage_of_a_taken_name_is_not_passed_over(add, surgical, listed, tmp_path):
    assert add(surgical, video(tmp_path / "monday/video.mp4", 3), "--keep-names").status == 0
    outcome = add(surgical, video(tmp_path / "tuesday/video.mp4", 4), "--keep-names")
    assert outcome.status == 1
    assert "has other footage called “video”" in outcome.stderr
    assert listed(surgical)["video"]["frames"] == 3


def test_namesakes_get_their_own_labels_and_a_patient_stays_together(
    add, admin, surgical, listed, plain_video, tmp_path
):
    admin.add_video(surgical, plain_video)  # As an earlier release, or a browser, would have.
    assert add(surgical, plain_video).stdout == "plain is there already.\n"
    for day, frames in [("monday", 13), ("tuesday", 14)]:
        video(tmp_path / day / "video.mp4", frames)
        phase_file(tmp_path / day / "video-phase.txt", ("Preparation", frames))
        add(surgical, tmp_path / day, "--no-labels")
        listed(surgical)
    for day in ("monday", "tuesday"):
        assert add(surgical, tmp_path / day).status == 0
    rows = admin.export_rows(surgical, "csv")
    assert [row["end_frame"] for row in rows] == ["13", "14"]

    video(tmp_path / "monday/an earlier one.mp4", 5)
    add(surgical, tmp_path / "monday", "--same-patient", "--no-labels")
    listed(surgical)
    _, monday, tuesday, earlier = admin.get(f"/projects/{surgical['id']}/videos")
    assert earlier["patient_code"] == monday["patient_code"] != tuesday["patient_code"]


def test_links_out_of_a_folder_are_not_followed(add, capsule, listed, tmp_path):
    private, given = tmp_path / "private", tmp_path / "given"
    write_frames(private, numbered_pictures(2))
    video(given / "own.mp4", 3)
    write_frames(given / "study", numbered_pictures(2))
    (given / "study/5.jpg").symlink_to(private / "000001.jpg")
    (given / "video.mp4").symlink_to(video(private / "video.mp4", 4))
    (given / "folder").symlink_to(private)
    outcome = add(capsule, given)
    named = {
        line.partition(": is a link")[0]
        for line in outcome.stderr.splitlines()
        if ": is a link" in line
    }
    assert named == {str(given / path) for path in ("study/5.jpg", "video.mp4", "folder")}
    assert list(listed(capsule)) == ["own"]


def test_an_archives_export_and_frames_among_other_pictures(
    add, capsule, listed, tmp_path, installation
):
    write_dicom(tmp_path / "cd/cines/IM1", greys(3))
    write_dicom(tmp_path / "cd/cines/IM2", greys(4))
    for number, picture in enumerate(greys(5)):
        write_dicom(tmp_path / f"cd/stills/IM{number}", picture[None], InstanceNumber=number)
    write_frames(tmp_path / "P1/images", numbered_pictures(3), ["1.jpg", "2.jpg", "cover1.jpg"])
    write_frames(tmp_path / "P1/masks", numbered_pictures(2))
    outcome = add(capsule, tmp_path, "--keep-names")
    assert outcome.status == 0, outcome.stderr
    assert "Added P1.\n  Left out cover1.jpg.\n" in outcome.stdout
    assert f"Left out {tmp_path / 'P1/masks'}," in outcome.stdout
    studies = listed(capsule)
    frames = {name: study["frames"] for name, study in studies.items()}
    assert frames == {"IM1": 3, "IM2": 4, "stills": 5, "P1": 2}
    copy = installation.storage.path(f"videos/{studies['P1']['id']}/sources/0")
    assert left_out_of(copy, "P1") == ["cover1.jpg"]


def test_a_damaged_video_is_said_to_be_held_and_can_be_kept(add, surgical, listed, tmp_path):
    times_ms = [*range(0, 800, 40), *range(5000, 5800, 40)]
    path = write_video(tmp_path / "case.mkv", numbered_pictures(40), times_ms=times_ms)
    assert "--wait" in add(surgical, path, "--keep-names").stderr
    assert listed(surgical)["case"]["held_for"] == "damage"

    again = add(surgical, path)
    assert again.status == 1
    assert "case is held. The recording has a gap of 4.20 s" in again.stderr
    kept = add(surgical, path, "--keep-damaged")
    assert (kept.status, "Kept case." in kept.stdout) == (0, True)
    assert listed(surgical)["case"]["state"] == "ready"


def test_held_footage_gets_its_labels_and_is_said_to_wait(add, admin, listed, tmp_path):
    project = admin.new_project("surgical", holds_new_footage=True)
    video(tmp_path / "videos/video01.mp4", 20)
    assert add(project, tmp_path).status == 0
    (held,) = listed(project).values()
    phase_file(tmp_path / "phase_annotations/video01-phase.txt", ("Preparation", 20))
    waiting = add(project, tmp_path)
    assert waiting.status == 0, waiting.stderr
    assert f"hidden from members until then: {held['name']}." in waiting.stdout
    assert f"/projects/{project['id']}/release" in waiting.stdout

    other = video(tmp_path / "other/video02.mp4", 21)
    released = add(project, tmp_path / "videos", other, "--release", "--no-labels")
    assert (released.status, "Waiting" in released.stdout) == (0, False)
    assert [each["state"] for each in listed(project).values()] == ["ready", "ready"]
    assert admin.get(f"/videos/{held['id']}/mask")["blanks"] == []
    assert admin.export_rows(project, "csv")[0]["phase"] == "Preparation"
