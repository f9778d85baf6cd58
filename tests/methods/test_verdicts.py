from itertools import permutations

import numpy as np

from endoloop.methods.segments import Segmentation
from endoloop.methods.verdicts import Verdict, resolve, undecided_flags, vouched_for

BOUNDARIES = np.array([0, 3, 4, 8, 10])


def of_segments(lesions=(), normal=(), blanks=()):
    verdicts = [Verdict(*each, "lesion", "imported") for each in lesions]
    verdicts += [Verdict(*each, "normal", "reviewed") for each in normal]
    return resolve(verdicts, 10, blanks).of_segments(BOUNDARIES).tolist()


def test_one_abnormal_frame_makes_its_segment_abnormal_and_no_other():
    assert of_segments([(3, 4)], [(0, 10)]) == [0, 1, 0, 0]
    assert of_segments([(7, 9)]) == [-1, -1, 1, 1]


def test_a_segment_is_normal_only_when_all_of_it_is():
    assert of_segments(normal=[(0, 2), (2, 7), (9, 10)]) == [0, 0, -1, -1]


def test_a_blank_hides_every_verdict():
    assert of_segments([(3, 5)], [(0, 10)], blanks=[(0, 4)]) == [-1, -1, 1, 0]
    hidden, partly = Verdict(0, 2, "lesion", "reviewed"), Verdict(3, 5, "lesion", "reviewed")
    assert resolve([hidden, partly], 10, [(0, 4)]).lesions == [partly]


def test_meaning_counts_before_source_and_order_does_not_count():
    verdicts = [
        Verdict(0, 1, "lesion", "imported"),
        Verdict(0, 2, "not_assessable", "imported"),
        Verdict(0, 3, "normal", "reviewed"),
        Verdict(0, 4, "normal", "imported"),
    ]
    for order in permutations(verdicts):
        labels = resolve(order, 5)
        assert np.flatnonzero(labels.are("lesion")).tolist() == [0]
        assert np.flatnonzero(labels.are("not_assessable")).tolist() == [1]
        assert np.flatnonzero(labels.are("normal")).tolist() == [2, 3]
        assert np.flatnonzero(labels.come_from("imported")).tolist() == [0, 1, 3]


def test_a_flag_is_decided_by_a_lesion_in_it_or_a_verdict_on_its_likeliest_frame():
    edges = np.arange(0, 19, 3)
    reading = Segmentation(edges, np.arange(19), np.ones(6), np.tile([0, 1, 0], 6))
    verdicts = [
        Verdict(0, 1, "lesion", "reviewed"),
        Verdict(4, 7, "normal", "reviewed"),
        Verdict(9, 12, "normal", "signed"),
        Verdict(9, 12, "lesion", "imported"),
        Verdict(13, 14, "not_assessable", "reviewed"),
    ]
    flags = np.array([True] * 5 + [False])
    assert undecided_flags(verdicts, reading, flags) == [(6, 9), (9, 12)]


def test_a_signature_leaves_out_lesions_with_their_margins_blanks_and_undecided_flags():
    labels = resolve([Verdict(2, 3, "lesion", "reviewed")], 40, blanks=[(20, 22)])
    assert vouched_for(labels, [(0, 35)], undecided=[(12, 15)]) == [(8, 12), (15, 20), (22, 35)]
