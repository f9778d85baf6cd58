import numpy as np
import pytest

from endoloop.methods import UNKNOWN, loop
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop_worker.simulation.project import Opinion, Plan, Project

PAPER_STYLE = [name for name, strategy in STRATEGIES.items() if not strategy.follows_up]
SCORES = np.random.default_rng(0).normal(size=90)


def operation(shift, labelled=slice(None)):
    phases = np.full(90, UNKNOWN)
    phases[labelled] = np.repeat([2, 0, 1], [20 + shift, 40, 30 - shift])[labelled]
    return phases


TRUTH = {"whole": operation(1), "part": operation(2, labelled=slice(5, 75))}
TRUE = np.concatenate(list(TRUTH.values()))


def label(strategy, answers=None, rounds=2, truth=TRUTH, **options):
    project = Project(truth, 3, Plan(strategy, answers, rounds, clip_length=2, **options))
    project.run(lambda _labels, _report: lambda _key: Opinion(np.full((90, 3), 1 / 3), SCORES))
    training = project.training_set()
    return project.answers, np.concatenate([training.get(key, [UNKNOWN] * 90) for key in truth])


@pytest.mark.parametrize("strategy", PAPER_STYLE)
@pytest.mark.parametrize(
    ("budget", "expected"),
    [(13, 13), (120, 120), (999, 160), (None, 2 * loop.OPENING_CLIPS + loop.ROUND_BUDGET)],
)
def test_the_papers_protocol_reveals_only_its_budget_of_true_labels(strategy, budget, expected):
    answers, labels = label(strategy, budget)
    assert answers == (labels != UNKNOWN).sum() == expected
    assert (labels == TRUE)[labels != UNKNOWN].all()


@pytest.mark.parametrize("strategy", ["guided", "boundary"])
def test_follow_ups_label_nearly_everything_that_the_label_files_reach(strategy):
    answers, labels = label(strategy, 37)
    assert answers == 37
    assert np.mean(labels == TRUE) > 0.95
    assert (labels[TRUE == UNKNOWN] == UNKNOWN).all()


@pytest.mark.parametrize("budget", [2, 3, 11])
def test_a_budget_smaller_than_the_openings_is_kept(budget):
    assert label("guided", budget)[0] == budget


def test_any_strategys_answers_can_be_spread():
    answers, labels = label("even", 30, spread=True)
    assert answers == 30
    assert (labels != UNKNOWN).sum() > 100


def test_the_surgeon_errs_at_the_rate_asked_for():
    _, labels = label("even", 160, error_rate=0.3)
    assert np.mean((labels != TRUE)[TRUE != UNKNOWN]) == pytest.approx(0.3, abs=0.1)


def test_a_round_asks_for_the_lowest_scores_of_the_model_so_far():
    options = {"truth": {"whole": TRUTH["whole"]}, "avoid_overlap": False}
    (_, first), (_, second) = (label("lrtd", 12 * rounds, rounds, **options) for rounds in (1, 2))
    picked = (first == UNKNOWN) & (second != UNKNOWN)
    assert picked.sum() == 12
    assert SCORES[picked].max() <= SCORES[1:][second[1:] == UNKNOWN].min()
