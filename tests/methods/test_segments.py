import numpy as np

from endoloop.methods.segments import label_segments, rank_frames, reading_order

BOUNDARIES = np.array([0, 3, 4, 8, 10])


def test_one_abnormal_frame_makes_its_segment_abnormal_and_no_other():
    assert label_segments(BOUNDARIES, [(3, 4)], [(0, 10)]).tolist() == [0, 1, 0, 0]
    assert label_segments(BOUNDARIES, [(7, 9)], []).tolist() == [-1, -1, 1, 1]


def test_a_segment_is_normal_only_when_all_of_it_is():
    assert label_segments(BOUNDARIES, [], [(0, 2), (2, 7), (9, 10)]).tolist() == [0, 0, -1, -1]


def test_frames_rank_within_their_segment_and_ties_keep_time_order():
    activations = np.array([0.1, 0.9, 0.5, -7, 2, 3, 2, 2, 0, 1])
    assert rank_frames(BOUNDARIES, activations).tolist() == [3, 1, 2, 1, 2, 1, 3, 4, 2, 1]


def test_likely_segments_show_their_best_frames_before_any_shows_a_second():
    ranks = np.array([3, 1, 2, 1, 2, 1, 3, 4, 2, 1])
    order = reading_order(BOUNDARIES, np.array([0.6, 0.3, 1.0, 0.001]), ranks)
    assert sorted(order) == list(range(1, 11))
    assert np.argsort(order).tolist() == [5, 1, 3, 4, 2, 6, 0, 7, 9, 8]


def test_a_score_of_zero_still_shows_the_best_frame_first():
    assert reading_order(np.array([0, 3]), np.zeros(1), np.array([3, 1, 2])).tolist() == [3, 1, 2]
