import csv

import pytest


@pytest.fixture
def evaluate(endoloop, tmp_path):
    def run(truth, predicted):
        for folder, videos in (("truth", truth), ("predicted", predicted)):
            (tmp_path / folder).mkdir()
            for video, rows in videos.items():
                (tmp_path / folder / f"{video}-phase.txt").write_text(f"Frame,Phase\n{rows}")
        return endoloop("evaluate", tmp_path / "truth", tmp_path / "predicted", "--json")

    return run


def test_reproduces_published_scores(endoloop, sample_data):
    folder = sample_data / "metrics"
    videos = endoloop("evaluate", folder / "truth", folder / "predicted", "--json").json["videos"]
    expected = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert list(videos) == [row["video"] for row in expected]
    for row in expected:
        assert videos[row["video"]]["accuracy"] == pytest.approx(float(row["accuracy"]), abs=1e-6)
        assert videos[row["video"]]["f1"] == pytest.approx(float(row["macro_f1"]), abs=1e-6)


def test_a_row_is_scored_against_the_truth_at_its_frame(evaluate):
    truth = "0,ClippingCutting\n25,Packaging\n50,Packaging"
    predicted = "24,Clipping and cutting\n25,ClippingCutting\n26,packaging\n74,Packaging"
    assert evaluate({"a": truth}, {"a": predicted}).json["accuracy"] == 0.75


def test_frames_exported_as_unlabelled_are_not_scored(evaluate):
    outcome = evaluate({"a": "0,A\n1,Unlabelled\n2,A"}, {"a": "0,A\n1,B\n2,Unlabelled"})
    assert (outcome.json["accuracy"], list(outcome.json["phases"])) == (0.5, ["A"])


def test_what_cannot_be_scored_is_left_out_aloud(evaluate):
    outcome = evaluate({"a": "1,A\n2,A", "b": "0,A"}, {"a": "0,B\n1,A\n3,B"})
    assert outcome.json["accuracy"] == 1
    assert list(outcome.json["phases"]) == ["A"]
    assert "a-phase.txt: 2 of its rows left out" in outcome.stderr
    assert "b-phase.txt: left out" in outcome.stderr


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ({}, "predicted: no files"),
        ({"b": "0,A"}, "b-phase.txt: "),
        ({"a": "9,A"}, "only frames 0 to 0"),
        ({"a": "0,3"}, "one numbers its phases"),
    ],
)
def test_folders_that_do_not_match_are_refused(evaluate, predicted, message):
    outcome = evaluate({"a": "0,A"}, predicted)
    assert (outcome.status, outcome.stdout) == (1, "")
    assert message in outcome.stderr
