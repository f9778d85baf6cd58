import numpy as np
import pytest

from endoloop.kit.errors import InputError
from endoloop_worker.capsule.augmentation import match_lengths
from endoloop_worker.capsule.labels import LabelledStudy
from endoloop_worker.capsule.reading import read_study
from endoloop_worker.capsule.selection import telling_features
from endoloop_worker.capsule.training import TrainingSettings, train_segment_model

LENGTH = 6


def study(seed, segments=60):
    """One segment in ten holds a single abnormal frame. Also returns where those are."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(segments, LENGTH, 16))
    labels = (np.arange(segments) % 10 == 0).astype(np.int8)
    lesions = random.integers(LENGTH, size=labels.sum())
    features[labels == 1, lesions, :8] += 4
    boundaries = np.arange(segments + 1) * LENGTH
    return LabelledStudy(features.reshape(-1, 16).astype(np.float16), boundaries, labels), lesions


def scores_after_training(training, seed):
    model = train_segment_model([training], TrainingSettings(seed=seed, most_steps=3))
    unseen, _ = study(1)
    return read_study(model, unseen.features, unseen.boundaries).segment_scores.tolist()


def test_segment_labels_alone_teach_which_frame_is_abnormal():
    model = train_segment_model([study(0)[0]], TrainingSettings())
    unseen, lesions = study(1)
    scores = read_study(model, unseen.features, unseen.boundaries)
    is_abnormal = unseen.labels == 1
    assert scores.segment_scores[is_abnormal].min() > 0.5
    assert (scores.segment_scores[~is_abnormal] < 0.5).mean() > 0.9
    best_frames = scores.activations.reshape(-1, LENGTH).argmax(1)
    assert best_frames[is_abnormal].tolist() == lesions.tolist()


def test_the_seed_decides_the_model():
    training, _ = study(0)
    assert scores_after_training(training, 1) == scores_after_training(training, 1)
    assert scores_after_training(training, 1) != scores_after_training(training, 2)


def test_unlabelled_segments_play_no_part():
    training, _ = study(0)
    training.labels[30:] = -1
    before = scores_after_training(training, 0)
    training.features[30 * LENGTH :] = 99
    assert scores_after_training(training, 0) == before


@pytest.mark.parametrize(
    ("dropped", "counts"), [(1, "0 abnormal and 54 normal"), (0, "6 abnormal and 0 normal")]
)
def test_too_few_labels_says_what_is_missing(dropped, counts):
    training, _ = study(0)
    training.labels[training.labels == dropped] = -1
    with pytest.raises(InputError, match=counts):
        train_segment_model([training], TrainingSettings())


def test_steps_grow_with_the_labels_up_to_a_bound():
    assert [TrainingSettings().steps(count) for count in (2, 100, 10**6)] == [60, 300, 1500]


def test_a_feature_is_kept_for_its_peaks_in_abnormal_segments_whatever_its_scale():
    random = np.random.default_rng(0)
    abnormal, normal = random.normal(size=(2, 20, LENGTH, 5))
    abnormal[:, 2, [1, 3]] += 5
    scales = np.array([1000, 0.001, 1, 1, 0])
    assert telling_features(abnormal * scales, normal * scales, 2).tolist() == [1, 3]


@pytest.mark.parametrize(("fewest", "kept"), [(2, 6), (8, 8), (99, 16)])
def test_more_abnormal_segments_earn_more_features(fewest, kept):
    settings = TrainingSettings(fewest_features=fewest, most_steps=1)
    assert len(train_segment_model([study(0)[0]], settings).kept) == kept


def test_matching_lengths_keeps_every_abnormal_frame_on_the_abnormal_side():
    random, lengths = np.random.default_rng(0), set()
    for _ in range(20):
        abnormal, normal = match_lengths(np.ones((2, 1)), np.zeros((7, 1)), random)
        assert (abnormal.sum(), normal.sum()) == (2, 0)
        lengths.add((len(abnormal), len(normal)))
    assert lengths == {(2, 2), (7, 7)}


def test_one_frame_of_each_class_is_enough_to_train():
    features = np.array([[0, 1], [0, 2]], np.float16)
    pair = LabelledStudy(features, np.arange(3), np.array([0, 1], np.int8))
    model = train_segment_model([pair], TrainingSettings())
    normal, abnormal = read_study(model, features, pair.boundaries).segment_scores
    assert normal < 0.5 < abnormal
