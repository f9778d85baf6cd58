import json

import numpy as np
import pytest

from endoloop.cli.main import main
from endoloop.methods.runs import runs_of
from endoloop.methods.spreading.priors import learn_priors
from endoloop_worker.simulation import project
from endoloop_worker.simulation.surgeon import Surgeon
from tests.support.timelines import PHASES, orderly_operation

HEADER = "video,start_s,end_s,phase\n"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "phases.csv"
    rows = [
        f"case{seed},{start},{end},step {phase}\n"
        for seed in range(4)
        for start, end, phase in runs_of(orderly_operation(seed))
    ]
    path.write_text(HEADER + "".join(rows))
    return path


@pytest.fixture
def simulate(capsys):
    def run(path, options):
        with pytest.raises(SystemExit) as ended:
            main(["simulate", "timelines", str(path), *options.split(), "--json"])
        output = capsys.readouterr()
        return output.err if ended.value.code else json.loads(output.out)

    return run


def test_search_beats_even_which_beats_random(simulate, table):
    results = [
        simulate(table, f"--answers 20 --strategy {name}")
        for name in ("random", "even", "boundary")
    ]
    assert {result["answers"] for result in results} == {20}
    assert results[0]["accuracy"] < results[1]["accuracy"] < results[2]["accuracy"]
    assert 0.85 < results[2]["jaccard"] < results[2]["accuracy"] < 1


def test_a_run_follows_its_seed_and_rechecks_cost_answers(simulate, table):
    first, again, other = (
        simulate(table, f"--answers 15 --error-rate 0.2 --seed {seed}") for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first["answers"] == 15 > first["wrong_answers"] > 0


def test_priors_come_from_finished_operations_unless_told_otherwise(simulate, table, monkeypatch):
    def taught(options):
        lessons = []

        def recording(operations, count):
            lessons.append([runs for runs in operations if runs])
            return learn_priors(operations, count)

        monkeypatch.setattr(project, "learn_priors", recording)
        simulate(table, f"--answers 6 {options}")
        return lessons[:4]

    true = [runs_of(orderly_operation(seed)) for seed in range(4)]
    by_default = taught("")
    assert list(map(len, by_default)) == [0, 1, 2, 3]
    assert not any(runs in true for runs in by_default[-1])
    assert taught("--priors") == [[each for each in true if each != own] for own in true]
    assert taught("--no-priors") == [[]] * 4


def test_unlabelled_seconds_are_neither_asked_nor_scored(simulate, tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text(HEADER + "a,5,8,Clipping and cutting\na,60,62,x\na,70,71,ClippingCutting\n")
    result = simulate(path, "--answers 100")
    assert result["accuracy"] == result["jaccard"] == 1
    assert 6 <= result["answers"] <= 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--answers 5 --strategy lrtd", "timelines have no pictures"),
        ("--answers 5 --strategy entropy", "timelines have no pictures"),
        ("--strategy even", "even never stops by itself"),
    ],
)
def test_what_cannot_be_simulated_is_refused(simulate, table, options, message):
    assert message in simulate(table, options)


def test_a_missing_or_empty_table_is_named(simulate, tmp_path):
    path = tmp_path / "phases.csv"
    assert "phases.csv: cannot be read" in simulate(path, "")
    path.write_text(HEADER)
    assert "phases.csv: no intervals" in simulate(path, "")
    path.write_text(HEADER + "a,3,3,x\n")
    assert "phases.csv, line 2: a is under a second long" in simulate(path, "")


@pytest.mark.parametrize(("errors", "near"), [("uniform", 0.05), ("near-boundaries", 0.45)])
def test_errors_have_the_given_rate_and_fall_where_they_should(errors, near):
    truth = np.repeat([2, 5], 5000)
    surgeon = Surgeon(truth, PHASES, 0.05, errors, [0])
    answers = np.array([surgeon.answer(sample) for sample in range(len(truth))])
    assert np.mean(answers != truth) == pytest.approx(0.05, abs=0.01)
    assert np.mean((answers != truth)[4900:5100]) == pytest.approx(near, abs=0.08)
    assert len(set(answers)) == (PHASES if errors == "uniform" else 2)


@pytest.mark.parametrize(
    ("options", "accuracy"),
    [("--answers 30", 0.985), ("--answers 20 --strategy boundary --priors", 0.97)],
)
def test_a_few_answers_label_real_cholecystectomies(simulate, sample_data, options, accuracy):
    result = simulate(sample_data / "cholec80-timelines.csv", options)
    assert result["operations"] == 39
    assert result["accuracy"] >= accuracy
