import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from endoloop.kit.errors import InputError
from endoloop.methods import UNKNOWN
from endoloop.methods.metrics.phases import score_video, summarise


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_a_video_scores_as_in_scikit_learn(rows):
    truth, predicted = np.array(rows).T
    scores = score_video(truth, predicted)
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(truth, predicted))
    for name in ("precision", "recall", "jaccard", "f1"):
        reference = getattr(metrics, f"{name}_score")
        expected = reference(truth, predicted, average="macro", zero_division=0)
        assert getattr(scores, name) == pytest.approx(expected)


def test_rows_without_truth_are_left_out():
    scores = score_video(np.array([0, UNKNOWN]), np.array([0, 3]))
    assert (scores.accuracy, list(scores.phases)) == (1, [0])
    with pytest.raises(InputError, match="without labels"):
        score_video(np.array([UNKNOWN]), np.array([0]))


def test_videos_count_alike_and_phases_only_where_they_occur():
    long = score_video(np.zeros(100, int), np.zeros(100, int))
    short = score_video(np.array([0, 1]), np.array([1, 1]))
    summary = summarise([long, short])
    assert (summary.accuracy, summary.jaccard) == (0.75, 0.625)
    assert (summary.phases[0].recall, summary.phases[1].recall) == (0.5, 1)
