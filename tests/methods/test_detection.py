from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from endoloop.methods.metrics.detection import (
    HitRate,
    RankedStudy,
    SegmentMetrics,
    coverage_at,
    recall_at,
    score_segments,
)


def in_time_order(lengths, findings):
    ranks = np.concatenate([np.arange(length) + 1 for length in lengths])
    return RankedStudy(np.cumsum([0, *lengths]), ranks, np.arange(len(ranks)) + 1, findings)


def test_segment_metrics_leave_out_unknown_labels():
    labels, scores = np.array([1, 1, 0, 0, 0, 0, -1]), np.array([0.5, 0.3, 0.5, 0.4, 0.2, 0.1, 0.9])
    assert score_segments(labels, scores, 0.5) == SegmentMetrics(5.5 / 8, 0.5, 0.75, 2, 4)


def test_auc_matches_scikit_learn_when_scores_tie():
    random = np.random.default_rng(0)
    labels, scores = random.integers(2, size=200), random.random(200).round(1)
    assert score_segments(labels, scores, 0.5).auc == pytest.approx(roc_auc_score(labels, scores))


def test_what_cannot_be_measured_is_none():
    assert score_segments(np.array([0]), np.array([0.1]), 0.5) == SegmentMetrics(
        None, None, 1, 0, 1
    )
    assert score_segments(np.array([1]), np.array([0.1]), 0.5) == SegmentMetrics(
        None, 0, None, 1, 0
    )
    healthy = [in_time_order([5], [])]
    assert coverage_at(1, healthy) == recall_at(5, healthy) == HitRate(None, None)


def test_coverage_pools_the_abnormal_segments_of_all_studies():
    studies = [in_time_order([4, 4, 4], [(3, 5)]), in_time_order([2], [(1, 2)])]
    assert [coverage_at(k, studies).model for k in (1, 2, 3, 4)] == [1 / 3, 2 / 3, 2 / 3, 1]
    assert coverage_at(1, studies).random == pytest.approx((1 / 4 + 1 / 4 + 1 / 2) / 3)


@pytest.mark.parametrize("k", [1, 2, 3, 6, 9])
def test_random_coverage_matches_trying_every_choice_of_frames(k):
    hits = [bool({2, 3} & set(shown)) for shown in combinations(range(7), min(k, 7))]
    assert coverage_at(k, [in_time_order([7], [(2, 4)])]).random == pytest.approx(np.mean(hits))


def test_recall_counts_findings_in_the_first_frames_of_their_own_study():
    studies = [in_time_order([60], [(2, 3), (3, 4)]), in_time_order([200], [(9, 10)])]
    assert recall_at(5, studies) == HitRate(2 / 3, pytest.approx(0.05))
