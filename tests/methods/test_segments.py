from types import SimpleNamespace

import numpy as np

from endoloop.methods.segments import Segmentation, joined


def ordered(boundaries, scores=None, activations=None, look_alikes=None):
    look_alikes = range(boundaries[-1] + 1) if look_alikes is None else look_alikes
    parts = boundaries, look_alikes, scores, activations
    found = Segmentation(*(None if part is None else np.array(part) for part in parts))
    return found.reading_order().tolist()


def test_frames_are_ranked_within_their_segment_and_ties_go_by_time():
    activations = np.array([0, 9, 5, 1, 1, 7, 2, 2, 0, 3])
    found = Segmentation(np.array([0, 3, 4, 8, 10]), np.arange(11), np.zeros(4), activations)
    assert found.ranks().tolist() == [3, 1, 2, 1, 4, 1, 2, 3, 2, 1]


def test_likely_segments_show_a_frame_each_before_any_shows_a_second():
    order = ordered([0, 2, 4, 6, 8], [0.6, 0.3, 1.0, 0.001], [0, 1, 1, 0, 1, 0, 0, 1])
    assert order == [4, 1, 2, 5, 0, 3, 7, 6]


def test_segments_that_score_nothing_still_show_their_likeliest_frames_first():
    assert ordered([0, 3, 5], [0.0, 0.0], [0, 2, 1, 0, 1]) == [1, 4, 2, 3, 0]


def test_near_duplicates_come_last_and_use_up_no_look():
    order = ordered([0, 4, 6], [1.0, 0.1], [1, 3, 2, 0, 0, 1], look_alikes=[0, 3, 4, 5, 6])
    assert order == [1, 3, 5, 4, 2, 0]


def test_with_no_scores_the_order_is_that_of_time_and_every_segment_of_a_stall_shows():
    assert ordered([0, 3, 6]) == [0, 1, 2, 3, 4, 5]
    assert ordered([0, 3, 6], look_alikes=[0, 1, 5, 6]) == [0, 1, 3, 5, 2, 4]


def test_frames_still_to_be_read_are_never_flagged_and_come_last():
    part = Segmentation(np.array([0, 2]), np.arange(3), np.array([0.0]), np.array([0.0, 1]))
    reading = joined([part, part]).padded_to(50)
    assert reading.boundaries.tolist() == [0, 2, 4, 36, 50]
    assert reading.flags(SimpleNamespace(threshold=0.0)).tolist() == [True, True, False, False]
    order = reading.reading_order().tolist()
    assert (order[:4], sorted(order)) == ([1, 3, 0, 2], list(range(50)))
