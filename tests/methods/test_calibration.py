import numpy as np
import pytest

from endoloop.methods.calibration import finding_score, threshold_for


@pytest.mark.parametrize(("start", "end", "score"), [(0, 10, 0.1), (9, 11, 0.7), (20, 21, 0.3)])
def test_a_finding_scores_as_the_likeliest_segment_that_it_touches(start, end, score):
    assert finding_score(np.array([0, 10, 20, 30]), np.array([0.1, 0.7, 0.3]), start, end) == score


@pytest.mark.parametrize(("sensitivity", "threshold"), [(0.01, 9), (0.7, 3), (0.71, 2), (0.9, 1)])
def test_the_threshold_is_the_highest_that_reaches_the_sensitivity(sensitivity, threshold):
    assert threshold_for(sensitivity, list(range(1, 10))) == threshold


def test_new_findings_are_flagged_as_often_as_asked():
    scores = np.random.default_rng(0).uniform(0.5, 1, size=(4000, 10))
    flagged = [new >= threshold_for(0.8, known) for new, *known in scores]
    assert np.mean(flagged) == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(("scores", "threshold"), [([0.99] * 6, 0.5), ([0.99, 0.2], 0.2)])
def test_too_few_findings_never_raise_the_threshold(scores, threshold):
    assert threshold_for(0.9, scores) == threshold
