from itertools import product

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.course import Course, fill_from_nearest
from endoloop_worker.surgical.decoding import MarkovModel

RECURRING = np.repeat([2, 0, 2, 1], [100, 200, 300, 400])


def decode(evidence, course):
    return MarkovModel.of(course, len(evidence)).smooth(evidence)


def test_a_hole_is_shared_between_its_neighbours():
    sparse = np.array([UNKNOWN, 1, UNKNOWN, UNKNOWN, 0, UNKNOWN])
    assert fill_from_nearest(sparse).tolist() == [1, 1, 1, 0, 0, 0]


def test_order_durations_and_timing_come_from_the_labels():
    course = Course.learn([RECURRING, RECURRING[::10]], phase_count=4)
    assert course.runs == 4
    assert course.durations == pytest.approx([0.2, 0.4, 0.2, 0])
    start, end = -1, 4
    assert course.transitions.argmax(1)[[start, 0, 1]].tolist() == [2, 2, end]
    assert course.transitions[2, 0] == course.transitions[2, 1]
    assert course.by_elapsed_time(20).argmax(1)[[0, 4, 9, 19]].tolist() == [2, 0, 2, 1]


def test_no_order_of_the_labelled_phases_is_ruled_out():
    transitions = Course.learn([RECURRING], phase_count=4).transitions
    for before, after in product(range(3), range(4)):
        assert (transitions[before, after] > 0) == (after not in (before, 3))


def test_later_evidence_settles_earlier_samples():
    course = Course.learn([np.repeat([0, 1], 50), np.repeat([2, 3], 50)], phase_count=4)
    for last, expected_first in [(1, 0), (3, 2)]:
        evidence = np.zeros((100, 4))
        evidence[80:, last] = 1
        assert decode(evidence, course)[10].argmax() == expected_first


def test_hours_of_contradictory_evidence_stay_probabilities():
    evidence = np.random.default_rng(0).normal(scale=1000, size=(20_000, 4))
    probabilities = decode(evidence, Course.learn([RECURRING], phase_count=4))
    np.testing.assert_allclose(probabilities.sum(1), 1)
    assert not probabilities[:, 3].any()
