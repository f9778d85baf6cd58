import numpy as np
import pytest
import torch

from endoloop_worker.surgical.network import NetworkShape, NLRCNet
from endoloop_worker.surgical.scoring import score_clips
from endoloop_worker.surgical.selection import selection_scores

FEATURES = np.random.default_rng(0).normal(scale=3, size=(40, 6)).astype(np.float32)


@pytest.fixture
def model():
    torch.manual_seed(0)
    model = NLRCNet(NetworkShape(6, phase_count=3, clip_length=4, hidden_width=16))
    with torch.no_grad():
        model.classifier.weight *= 40
    return model.eval()


def test_dependency_is_the_score_that_prediction_gives(model):
    np.testing.assert_array_equal(
        selection_scores("dependency", model, FEATURES, 0),
        score_clips(model, FEATURES).dependency_scores,
    )


def test_embedding_is_the_top_five_dot_products_of_a_clips_lstm_outputs(model):
    outputs = model.lstm(torch.tensor(FEATURES[17:21]))[0].detach().numpy()
    expected = np.sort(outputs @ outputs.T, axis=None)[-5:].mean()
    assert selection_scores("embedding", model, FEATURES, 0)[20] == pytest.approx(expected, 0.02)


def test_without_dropout_entropy_puts_the_least_sure_clip_first(model):
    model.dropout.p = 0
    probabilities = score_clips(model, FEATURES).probabilities
    expected = (probabilities * np.log(probabilities)).sum(1)
    np.testing.assert_allclose(selection_scores("entropy", model, FEATURES, 0), expected, atol=1e-5)


def test_dropout_is_sampled_from_the_seed_and_leaves_the_model_alone(model):
    before = score_clips(model, FEATURES).probabilities
    first, again, other = (selection_scores("entropy", model, FEATURES, seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other).all()
    assert first.mean() < (before * np.log(before)).sum(1).mean()
    np.testing.assert_array_equal(score_clips(model, FEATURES).probabilities, before)
