from dataclasses import replace

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.predictor import PhasePredictor, train_predictor
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings
from endoloop_worker.surgical.whole_video import WholeVideoModel

QUICK = TrainingSettings(min_steps=30, max_steps=30, batch_size=16, clip_length=2)
LOOKS = np.random.default_rng(0).normal(size=(4, 24))
ORDER = [2, 0, 3, 0, 1]


def operation(seed, order=ORDER, noise=3, labelled=slice(None)):
    random = np.random.default_rng(seed)
    phases = np.repeat(order, random.integers(30, 70, len(order)))
    features = LOOKS[phases] + random.normal(scale=noise, size=(len(phases), 24))
    labels = np.full(len(phases), UNKNOWN)
    labels[labelled] = phases[labelled]
    return LabelledOperation(features.astype(np.float16), labels)


@pytest.fixture(scope="module")
def predictor():
    return train_predictor([operation(seed) for seed in range(3)], 5, QUICK)


def test_the_whole_video_beats_both_single_clips_and_elapsed_time(predictor):
    unseen = operation(9)
    prediction = predictor.predict(unseen.features)
    online, whole_video, by_elapsed_time = (
        np.mean(phases == unseen.phases)
        for phases in (prediction.online, prediction.whole_video, prediction.by_elapsed_time)
    )
    assert whole_video > 0.93
    assert whole_video > max(online, by_elapsed_time)


def test_clear_pictures_overrule_the_learned_order(predictor):
    unseen = operation(9, order=[1, 3, 2, 1, 0, 2], noise=0.5)
    assert np.mean(predictor.predict(unseen.features).whole_video == unseen.phases) > 0.93


def test_single_answers_and_unlabelled_operations_are_enough():
    training = [operation(seed, noise=2, labelled=slice(7, None, 20)) for seed in range(3)]
    predictor = train_predictor([*training, operation(3, labelled=slice(0))], 4, QUICK)
    unseen = operation(9, noise=2)
    assert np.mean(predictor.predict(unseen.features).whole_video == unseen.phases) > 0.9


def test_online_predictions_do_not_see_the_future(predictor):
    features = operation(9).features
    whole, first_part = predictor.predict(features), predictor.predict(features[:100])
    np.testing.assert_array_equal(first_part.online, whole.online[:100])


@pytest.mark.parametrize("samples", [0, 1, 2, 5])
def test_a_very_short_video_gets_only_phases_that_were_labelled(predictor, samples):
    prediction = predictor.predict(operation(9).features[:samples])
    assert prediction.whole_video.shape == prediction.by_elapsed_time.shape == (samples,)
    assert 4 not in prediction.whole_video


def test_two_labels_on_a_frozen_picture_make_a_predictor():
    frozen = LabelledOperation(np.ones((2, 24), np.float16), np.array([2, 1]))
    predictor = train_predictor([frozen], 3, replace(QUICK, min_steps=1, max_steps=1))
    assert predictor.predict(np.ones((40, 24), np.float16)).whole_video[[0, -1]].tolist() == [2, 1]


def test_one_file_holds_all_that_was_learned(predictor, tmp_path):
    predictor.save(tmp_path / "model")
    features = operation(9, noise=8).features
    expected = predictor.predict(features)
    loaded = PhasePredictor.load(tmp_path / "model").predict(features)
    np.testing.assert_array_equal(loaded.clips.probabilities, expected.clips.probabilities)
    np.testing.assert_array_equal(loaded.whole_video, expected.whole_video)
    np.testing.assert_array_equal(loaded.by_elapsed_time, expected.by_elapsed_time)


def test_another_cameras_colour_cast_does_not_mislead_the_whole_video(predictor):
    unseen = operation(9)
    prediction = predictor.predict(unseen.features + 2 * LOOKS[1])
    assert np.mean(prediction.online == unseen.phases) < 0.6
    assert np.mean(prediction.whole_video == unseen.phases) > 0.9


def test_pictures_weigh_less_when_they_fail_on_held_out_operations():
    def looks(operations):
        return WholeVideoModel.learn(operations, 4, QUICK).looks_at_pictures

    alike = [operation(seed) for seed in range(3)]
    unlike = [
        replace(each, features=np.roll(each.features, 5 * place, axis=1))
        for place, each in enumerate(alike)
    ]
    assert looks(unlike) < looks(alike)
