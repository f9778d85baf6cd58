"""Label files as their authors saved them."""

from collections import Counter

import pytest

from endoloop.formats.vocabulary import kind_called
from tests.support.label_files import ranges, read


@pytest.fixture
def published(sample_data):
    def read_published(name):
        file = read((sample_data / "label-files" / name).read_bytes(), name)
        assert not file.problems
        return file

    return read_published


def test_cholec80(published):
    file = published("video01-phase.txt")
    assert (file.format, file.unit, file.labels[0].video) == ("cholec80", "frames", "video01")
    assert (len(file.labels), ranges(file)[0]) == (7, (0, 525, "Preparation"))
    assert sum(label.end - label.start for label in file.labels) == 43_326


def test_hernia(published):
    labels = published("hernia-phases.csv").labels
    videos, phases = {label.video for label in labels}, {label.phase for label in labels}
    assert (len(videos), len(labels), len(phases)) == (70, 2022, 14)
    assert (59 * 60 + 40, 3600 + 14 * 60 + 19) in {(label.start, label.end) for label in labels}


def test_cataract101(published):
    file = published("cataract101-annotations.csv")
    assert (file.unit, len(file.labels), ranges(file)[0]) == ("frames", 1266, (68, 1043, "1"))
    endless = [label.video for label in file.labels if label.end is None]
    assert len(endless) == len(set(endless)) == 101


def test_three_raters_in_anvil(published):
    files = [published(f"myotomy-rater{number}.anvil") for number in (1, 2, 3)]
    assert len({label.video for file in files for label in file.labels}) == 1
    assert len({label.rater for file in files for label in file.labels}) == 3
    assert [len(file.labels) for file in files] == [9, 9, 9]
    assert ranges(files[0])[:2] == [(726, 744, "submuc_inject"), (744, 812, "No phase")]


def test_kvasir_capsule(published):
    file = published("kvasir-capsule-metadata.csv")
    frames = Counter(
        (row.study, frame)
        for row in file.findings
        for frame in range(row.start_frame, row.end_frame)
    )
    assert (file.numbering, len({study for study, _ in frames})) == ("source", 43)
    # Ten rows give a second box for the same finding in the same frame.
    assert (frames.total(), max(frames.values())) == (47_248 - 10, 2)
    assert {row.finding for row in file.findings if kind_called(row.finding) != "lesion"} == {
        "Ampulla of Vater",
        "Ileocecal valve",
        "Pylorus",
        "Normal clean mucosa",
        "Reduced Mucosal View",
    }
