from itertools import product

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop.methods.runs import Run, runs_of
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.forward_backward import forward_backward
from endoloop.methods.spreading.priors import learn_priors
from endoloop.methods.spreading.timeline import spread
from tests.support.timelines import PHASES, orderly_operation, priors_from, restless_operation


def evidence(*answers, samples=1000, **rest):
    return Evidence(samples, PHASES, tuple(Answer(*answer) for answer in answers), **rest)


def test_runs_leave_out_unknown_stretches():
    assert runs_of(np.array([-1, 0, 0, 2, -1, 2])) == [Run(1, 3, 0), Run(3, 4, 2), Run(5, 6, 2)]
    assert runs_of(np.array([], int)) == runs_of(np.array([UNKNOWN])) == []


def test_the_sweep_agrees_with_adding_up_every_path():
    random = np.random.default_rng(0)
    first, steps = random.dirichlet([1, 1], 1), random.dirichlet([1, 1], (10, 1, 2))
    seen = random.random((11, 1, 2))
    paths = np.array(list(product(range(2), repeat=11)))
    chances = first[0, paths[:, 0]] * seen[range(11), 0, paths].prod(1)
    chances *= steps[range(10), 0, paths[:, :-1], paths[:, 1:]].prod(1)

    chain = forward_backward(first, steps, seen)
    assert chain.log_likelihoods[0, 0] == pytest.approx(np.log(chances.sum()))
    chances /= chances.sum()
    assert chain.chances()[:, 1] == pytest.approx(chances @ paths)
    assert chain.pairs()[:, 1, 0] == pytest.approx(chances @ (paths[:, :-1] > paths[:, 1:]))


def test_priors_and_predictions_alone_label_nothing():
    priors = priors_from([orderly_operation(0)])
    timeline = spread(evidence(priors=priors, predictions=np.eye(PHASES)[[0] * 1000]))
    assert set(timeline.phases) == set(timeline.trusted()) == {UNKNOWN}
    assert not timeline.confidence.any()


def test_the_boundary_falls_midway_and_is_not_trusted():
    timeline = spread(evidence((300, 1), (400, 1), (500, 4), (600, 4)))
    (_, boundary, before), (_, _, after) = runs_of(timeline.phases)
    assert (before, after) == (1, 4)
    assert boundary == pytest.approx(450, abs=2)
    assert timeline.trusted()[[350, 450, 550]].tolist() == [1, UNKNOWN, 4]


def test_adjacent_answers_place_a_boundary_exactly():
    timeline = spread(evidence((100, 1), (416, 1), (417, 4), (900, 4)))
    assert runs_of(timeline.phases) == [Run(0, 417, 1), Run(417, 1000, 4)]


def test_a_slip_is_outvoted_but_a_confirmed_answer_stands():
    around = [(497, 1), (503, 1), (500, 3)]
    assert set(spread(evidence(*around)).phases) == {1}
    assert spread(evidence(*around, (500, 3))).phases[[497, 500, 503]].tolist() == [1, 3, 1]


def test_known_phases_beat_answers_and_spread_like_them():
    known = np.full(1000, UNKNOWN)
    known[200:300] = 5
    timeline = spread(evidence((250, 1), (250, 1), known=known))
    assert set(timeline.phases) == {5}
    assert set(timeline.confidence[200:300]) == {1}
    assert timeline.confidence[310] > 0.8 > timeline.confidence[900]


def test_priors_fill_in_a_phase_that_no_answer_hit():
    priors = priors_from([orderly_operation(seed) for seed in range(20)])
    answers = (400, 1), (520, 3)
    assert 2 not in spread(evidence(*answers)).phases
    assert spread(evidence(*answers, priors=priors)).phases[460] == 2


def test_priors_do_not_depend_on_the_sample_rate_or_join_operations():
    runs = [Run(0, 10, 0), Run(10, 40, 1)]
    slow = learn_priors([runs, [], runs], 2)
    fast = learn_priors([[Run(25 * start, 25 * end, phase) for start, end, phase in runs]] * 2, 2)
    assert slow.operations == 2
    assert slow.rates == pytest.approx(fast.rates)
    assert slow.rates[10, 0, 1] > 10 * slow.rates[:, 1, 0].max()


def test_predictions_move_a_boundary_within_its_gap():
    truth = np.repeat([1, 4], [420, 580])
    answers = [(sample, truth[sample]) for sample in (0, 200, 400, 600, 800, 999)]
    timeline = spread(evidence(*answers, predictions=np.eye(PHASES)[truth]))
    assert runs_of(timeline.phases)[0].end == pytest.approx(420, abs=30)


def test_confidence_is_about_the_share_that_is_right():
    confidence, is_right = [], []
    for seed in range(30):
        truth = restless_operation(seed)
        answers = [(sample, truth[sample]) for sample in range(30, len(truth), 70)]
        timeline = spread(evidence(*answers, samples=len(truth)))
        confidence += timeline.confidence.tolist()
        is_right += (timeline.phases == truth).tolist()
    confidence, is_right = np.array(confidence), np.array(is_right)
    for band in (confidence < 0.7, (confidence >= 0.7) & (confidence < 0.9), confidence >= 0.9):
        assert confidence[band].mean() == pytest.approx(is_right[band].mean(), abs=0.08)


@pytest.mark.parametrize(("samples", "answers"), [(1, 1), (1, 2000), (50_000, 1), (50_000, 2000)])
def test_any_size_and_any_contradictions_give_a_timeline(samples, answers):
    random = np.random.default_rng(0)
    given = random.integers((samples, PHASES), size=(answers, 2)).tolist()
    priors = priors_from([orderly_operation(seed) for seed in range(20)])
    predictions = np.eye(PHASES)[random.integers(PHASES, size=samples)]
    timeline = spread(evidence(*given, samples=samples, priors=priors, predictions=predictions))
    assert timeline.phases.shape == (samples,)
    assert timeline.phases.min() >= 0
    assert ((timeline.confidence > 0) & (timeline.confidence <= 1)).all()
