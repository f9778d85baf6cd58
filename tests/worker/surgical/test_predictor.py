import tarfile
from dataclasses import replace

import numpy as np
import pytest

from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.decoder import Decoder
from endoloop_worker.surgical.predictor import PhasePredictor, train_predictor
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings
from tests.releases.stored_folder import STORED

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


def test_the_filter_beats_single_clips_and_the_whole_video_beats_all(predictor):
    unseen = operation(9)
    prediction = predictor.predict(unseen.features)
    online, whole_video, by_elapsed_time = (
        np.mean(phases == unseen.phases)
        for phases in (prediction.online, prediction.whole_video, prediction.by_elapsed_time)
    )
    assert whole_video > 0.93
    assert whole_video > online > np.mean(prediction.clips.probabilities.argmax(1) == unseen.phases)
    assert whole_video > by_elapsed_time


def test_clear_pictures_overrule_the_learned_order():
    predictor = train_predictor([operation(seed, noise=0.5) for seed in range(3)], 5, QUICK)
    unseen = operation(9, order=[1, 3, 2, 1, 0, 2], noise=0.5)
    assert np.mean(predictor.predict(unseen.features).whole_video == unseen.phases) > 0.93


def test_single_answers_and_unlabelled_operations_are_enough():
    training = [operation(seed, noise=2, labelled=slice(7, None, 20)) for seed in range(3)]
    predictor = train_predictor([*training, operation(3, labelled=slice(0))], 4, QUICK)
    unseen = operation(9, noise=2)
    assert np.mean(predictor.predict(unseen.features).whole_video == unseen.phases) > 0.9


@pytest.mark.parametrize("cut", [1, 37, 100, 201])
def test_a_video_cut_short_has_the_same_online_predictions(predictor, cut):
    features = operation(9, noise=8).features
    whole, first_part = predictor.predict(features), predictor.predict(features[:cut])
    np.testing.assert_array_equal(first_part.online, whole.online[:cut])
    clips, online = whole.clips.probabilities, predictor.decoder.online
    np.testing.assert_allclose(online(clips[:cut]), online(clips)[:cut], atol=1e-12)


@pytest.mark.parametrize("parts", [2, 3])
def test_an_excerpt_is_not_taken_for_a_whole_operation(parts):
    order = [0, 1, 2, 3]
    predictor = train_predictor([operation(seed, order) for seed in range(3)], 4, QUICK)
    unseen = operation(9, order)
    for part in np.array_split(np.arange(len(unseen.phases)), parts):
        predicted = predictor.predict(unseen.features[part]).whole_video
        assert np.mean(predicted == unseen.phases[part]) > 0.85
        assert set(predicted) <= set(unseen.phases[part])


def test_the_sample_rate_does_not_change_the_phases(predictor):
    clips = predictor.predict(operation(9).features).clips.probabilities
    slow = predictor.decoder
    fast = replace(slow, usual_length=8 * slow.usual_length)
    for decode in (Decoder.online, lambda decoder, clips: decoder.whole_video(clips, None)[0]):
        dense = decode(fast, clips.repeat(8, axis=0))[7::8]
        assert np.mean(dense.argmax(1) == decode(slow, clips).argmax(1)) > 0.97


def test_the_papers_online_prediction_is_the_networks_own(predictor, tmp_path):
    replace(predictor, decoder=replace(predictor.decoder, filters=False)).save(tmp_path / "model")
    prediction = PhasePredictor.load(tmp_path / "model").predict(operation(9).features)
    np.testing.assert_array_equal(prediction.online, prediction.clips.probabilities.argmax(1))


@pytest.mark.parametrize("samples", [0, 1, 2, 5])
def test_a_very_short_video_gets_only_phases_that_were_labelled(predictor, samples):
    prediction = predictor.predict(operation(9).features[:samples])
    assert prediction.whole_video.shape == prediction.by_elapsed_time.shape == (samples,)
    assert 4 not in {*prediction.online, *prediction.whole_video}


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
    np.testing.assert_array_equal(loaded.online, expected.online)
    np.testing.assert_array_equal(loaded.hints, expected.hints)
    np.testing.assert_array_equal(loaded.whole_video, expected.whole_video)
    np.testing.assert_array_equal(loaded.by_elapsed_time, expected.by_elapsed_time)


def test_another_cameras_colour_cast_does_not_mislead_the_whole_video(predictor):
    unseen = operation(9)
    prediction = predictor.predict(unseen.features + 2 * LOOKS[1])
    assert np.mean(prediction.clips.probabilities.argmax(1) == unseen.phases) < 0.6
    assert np.mean(prediction.whole_video == unseen.phases) > 0.9


def test_a_long_blank_changes_no_phase_elsewhere(predictor):
    unseen, cut = operation(9), [100] * 400
    features = np.insert(unseen.features, cut, 9 * LOOKS[3], axis=0)
    blanked = np.insert(np.zeros(len(unseen.phases), np.bool_), cut, True)
    plain, masked = predictor.predict(unseen.features), predictor.predict(features, blanked=blanked)
    assert np.mean(masked.whole_video[~blanked] == plain.whole_video) > 0.98
    assert np.mean(masked.online[~blanked] == plain.online) > 0.95
    assert np.mean(predictor.predict(features).whole_video[~blanked] == plain.whole_video) < 0.9


def test_a_model_of_the_first_release_predicts_what_it_did(tmp_path):
    with tarfile.open(STORED / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    predictor = PhasePredictor.load(tmp_path / "data/models/1.safetensors")
    for video in (tmp_path / "data/videos" / number for number in "123"):
        made = predictor.predict(np.load(next((video / "features").iterdir())))
        with np.load(video / "predictions/1.npz") as stored:
            np.testing.assert_array_equal(made.online, stored["online"])
            np.testing.assert_array_equal(made.whole_video, stored["whole_video"])
