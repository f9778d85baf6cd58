from dataclasses import replace

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop_worker.simulation.phases_rounds import Plan, label_operations
from endoloop_worker.surgical.selection import selection_scores
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings, train_phase_model

UNTRAINED = TrainingSettings(min_steps=1, max_steps=1, clip_length=2)
PAPER_STYLE = [name for name, strategy in STRATEGIES.items() if not strategy.follows_up]


def operation(seed, labelled=slice(None)):
    phases = np.full(90, UNKNOWN)
    phases[labelled] = np.repeat([2, 0, 1], [20 + seed, 40, 30 - seed])[labelled]
    return LabelledOperation(np.random.default_rng(seed).normal(size=(90, 8)), phases)


TRUTH = [operation(1), operation(2, labelled=slice(5, 75)), operation(3, labelled=slice(0))]
TRUE = np.concatenate([each.phases for each in TRUTH[:2]])


def label(strategy, answers, **options):
    plan = Plan(strategy, answers, rounds=2, training=UNTRAINED, **options)
    labelling = label_operations(TRUTH, 3, plan)
    return labelling.answers, np.concatenate([each.phases for each in labelling.operations])


@pytest.mark.parametrize("strategy", PAPER_STYLE)
@pytest.mark.parametrize(("budget", "expected"), [(13, 13), (120, 120), (999, 160)])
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


@pytest.mark.parametrize("strategy", ["lrtd", "embedding", "entropy"])
def test_a_round_asks_for_the_lowest_scores_of_the_model_so_far(strategy):
    plan = Plan(strategy, 12, rounds=2, avoid_overlap=False, training=UNTRAINED)
    (first,) = label_operations(TRUTH[:1], 3, replace(plan, answers=6, rounds=1)).operations
    (second,) = label_operations(TRUTH[:1], 3, plan).operations
    model = train_phase_model([first], 3, UNTRAINED)
    scores = selection_scores(STRATEGIES[strategy].score, model, first.features, UNTRAINED.seed)
    picked = (first.phases == UNKNOWN) & (second.phases != UNKNOWN)
    assert picked.sum() == 6
    assert scores[picked].max() <= scores[second.phases == UNKNOWN].min()
