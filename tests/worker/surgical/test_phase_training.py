from dataclasses import replace

import numpy as np
import pytest
import torch

from endoloop.kit.errors import InputError
from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.scoring import score_clips
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings, train_phase_model

QUICK = TrainingSettings(min_steps=30, max_steps=30, batch_size=16, clip_length=4)
UNTRAINED = replace(QUICK, min_steps=1, max_steps=1)
LOOKS = np.random.default_rng(0).normal(size=(3, 24))


def operation(seed, phases=None, labelled=slice(None)):
    phases = np.repeat([0, 1, 2], 30) if phases is None else phases
    noise = np.random.default_rng(seed).normal(scale=0.5, size=(len(phases), 24))
    labels = np.full(len(phases), UNKNOWN)
    labels[labelled] = phases[labelled]
    return LabelledOperation((100 + 20 * (LOOKS[phases] + noise)).astype(np.float16), labels)


def accuracy(model, unseen):
    return np.mean(score_clips(model, unseen.features).probabilities.argmax(1) == unseen.phases)


def test_ten_labels_teach_the_phases_of_an_unseen_operation():
    training = [operation(1, labelled=slice(0)), operation(2, labelled=slice(4, None, 9))]
    progress = []
    model = train_phase_model(training, 5, QUICK, progress.append)
    assert accuracy(model, operation(3)) > 0.9
    assert model.shape.phase_count == 5
    assert progress == sorted(progress)
    assert progress[-1] == 1


def test_a_clip_takes_the_phase_of_its_last_frame():
    shuffled = [
        operation(seed, np.random.default_rng(seed).integers(3, size=90)) for seed in range(3)
    ]
    model = train_phase_model(shuffled[:2], 3, replace(QUICK, min_steps=60, max_steps=60))
    assert accuracy(model, shuffled[2]) > 0.9


def test_only_the_seed_decides_the_model():
    def weights(seed):
        torch.rand(1)
        state = torch.get_rng_state()
        model = train_phase_model([operation(1)], 3, replace(UNTRAINED, seed=seed))
        assert torch.equal(torch.get_rng_state(), state)
        return model.lstm.weight_ih_l0

    assert torch.equal(weights(1), weights(1))
    assert not torch.equal(weights(1), weights(2))


def test_steps_are_bounded_however_many_labels_there_are():
    steps = []
    long = operation(1, np.arange(86_000) % 3)
    train_phase_model([long], 3, replace(UNTRAINED, max_steps=3), steps.append)
    assert len(steps) == 3


def test_many_labels_get_larger_batches_and_are_still_all_drawn():
    schedules = [TrainingSettings().schedule(clips) for clips in (10, 3000, 20_000, 86_000, 10**6)]
    assert schedules == [(80, 16), (187, 16), (625, 32), (671, 128), (700, 128)]
    model = train_phase_model([operation(1), operation(2)], 3, replace(QUICK, batch_size=48))
    assert accuracy(model, operation(3)) > 0.9


def test_a_frozen_picture_trains_to_finite_scores():
    frozen = LabelledOperation(np.ones((2, 24), np.float16), np.array([0, 1]))
    model = train_phase_model([frozen], 2, UNTRAINED)
    assert np.isfinite(score_clips(model, frozen.features).probabilities).all()


@pytest.mark.parametrize(
    ("operations", "message"),
    [
        ([], "No clip"),
        ([operation(1, labelled=slice(0))], "No clip"),
        ([operation(1, labelled=slice(12))], "only one phase, on 12 .* second phase"),
    ],
)
def test_too_few_labels_say_what_is_missing(operations, message):
    with pytest.raises(InputError, match=message):
        train_phase_model(operations, 3, QUICK)
