from dataclasses import replace

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.strategies.base import Gap
from endoloop.methods.strategies.boundary import next_question
from tests.support.timelines import (
    PHASES,
    accuracy,
    orderly_operation,
    priors_from,
    restless_operation,
    search,
)

ORDERLY = [orderly_operation(seed) for seed in range(5)]
PRIORS = priors_from([orderly_operation(seed) for seed in range(100, 120)])


def answered(truth, samples, **rest):
    answers = tuple(Answer(sample, int(truth[sample])) for sample in samples)
    return Evidence(len(truth), PHASES, answers, **rest)


def mean_accuracy(budget, priors=None, predict=lambda truth: None):
    return np.mean(
        [
            accuracy(
                search(
                    answered(truth, [], priors=priors, predictions=predict(truth)), truth, budget
                ),
                truth,
            )
            for truth in ORDERLY
        ]
    )


def test_the_widest_gap_between_unlike_answers_is_halved():
    truth = np.repeat([2, 0, 5], [320, 330, 350])
    samples = [*range(0, 301, 50), *range(350, 601, 50), *range(800, 1000, 50)]
    question = next_question(answered(truth, samples))
    assert (question.sample, question.reason) == (700, "boundary")
    assert question.gap == Gap(600, 800, 0, 5)
    assert set(question.likely_phases[:2]) == {0, 5}


def test_an_answer_that_contradicts_its_neighbours_is_asked_again():
    truth = np.zeros(1000, int)
    evidence = answered(truth, range(0, 1000, 100)).with_answer(Answer(450, 3))
    question = next_question(evidence)
    assert (question.sample, question.reason) == (450, "recheck")
    assert accuracy(search(evidence, truth), truth) == 1

    truth[430:480] = 3
    assert accuracy(search(evidence, truth), truth) > 0.99


@pytest.mark.parametrize("priors", [None, PRIORS])
def test_an_orderly_operation_is_finished_in_a_few_dozen_answers(priors):
    finished = [search(answered(truth, [], priors=priors), truth) for truth in ORDERLY]
    assert np.mean([len(each.answers) for each in finished]) < 50
    assert min(map(accuracy, finished, ORDERLY)) > 0.985


def test_a_restless_operation_gets_more_answers_whatever_the_priors_say():
    truth = restless_operation(0)
    finished = search(answered(truth, [], priors=PRIORS), truth)
    assert len(finished.answers) > 60
    assert accuracy(finished, truth) > 0.96


def test_a_phase_that_returns_inside_a_long_run_is_found_against_the_priors():
    truth = ORDERLY[0].copy()
    truth[420:680] = 5
    assert accuracy(search(answered(truth, [], priors=PRIORS), truth), truth) > 0.98


def test_it_stops_only_once_spot_checks_find_nothing_new():
    truth = np.repeat([0, 1, 0], [500, 4, 496])
    unchecked = answered(truth, [*range(0, 1000, 20), 999, 499, 500, 503, 503, 504])
    assert next_question(unchecked).reason == "spot_check"

    checked = search(unchecked, truth)
    assert len(checked.answers) == len(unchecked.answers) + 5
    assert next_question(checked, stop=False) is not None

    surprise = [Answer(905, 2, True), Answer(905, 2), Answer(904, 0), Answer(906, 0)]
    surprised = replace(checked, answers=(*checked.answers, *surprise))
    assert next_question(surprised).reason == "spot_check"


def test_priors_and_good_predictions_save_answers():
    unaided = mean_accuracy(14)
    assert mean_accuracy(14, PRIORS) > unaided + 0.01
    assert mean_accuracy(14, predict=lambda truth: np.eye(PHASES)[truth]) > unaided + 0.01


def test_wrong_priors_and_bad_predictions_cost_little():
    backwards = priors_from([orderly_operation(seed)[::-1] for seed in range(100, 120)])
    misled = mean_accuracy(30, backwards, lambda truth: np.eye(PHASES)[truth[::-1]])
    assert misled > mean_accuracy(30) - 0.01


def test_questions_keep_away_from_what_was_unsure_and_still_end():
    evidence = answered(np.repeat([0, 1], 1000), [0, 400, 800, 1200, 1600, 1999])
    while question := next_question(evidence):
        assert all(abs(question.sample - sample) > 2 for sample in evidence.skipped)
        evidence = replace(evidence, skipped=evidence.skipped | {question.sample})
        assert len(evidence.skipped) < 30


def test_only_what_is_not_known_is_searched():
    truth = np.repeat([0, 1], [480, 520])
    assert next_question(answered(truth, [], known=truth)) is None
    known = truth.copy()
    known[400:600] = UNKNOWN
    assert next_question(answered(truth, [], known=known)).gap == Gap(399, 600, 0, 1)


def test_a_video_that_is_unsure_throughout_is_given_up():
    evidence = Evidence(5000, PHASES)
    while question := next_question(evidence):
        evidence = replace(evidence, skipped=evidence.skipped | {question.sample})
        assert len(evidence.skipped) < 20
    assert len(evidence.skipped) > 2
