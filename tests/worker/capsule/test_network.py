from typing import get_args

import numpy as np
import pytest
import torch

from endoloop_worker.capsule.architecture import Aggregation, Architecture, Edges, Readout
from endoloop_worker.capsule.graph import EDGES, NEAREST, GraphSageLayer
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.reading import read_study
from endoloop_worker.capsule.readout import READOUTS

VARIANTS = [
    Architecture(width=8, **{option: choice})
    for option, choices in {
        "aggregation": get_args(Aggregation),
        "edges": get_args(Edges)[1:],
        "readout": get_args(Readout)[1:],
        "layers": [0],
    }.items()
    for choice in choices
]


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def plain_edge(kind, features, i, j):
    first, second = features[i], features[j]
    if kind == "cosine":
        return max(first @ second / np.sqrt((first @ first) * (second @ second)), 0)
    if kind == "correlation":
        return max(np.corrcoef(first, second)[0, 1], 0)
    frames = range(len(features))
    apart = {(a, b): np.linalg.norm(features[a] - features[b]) for a in frames for b in frames}
    if kind == "euclidean":
        return np.exp(-apart[i, j] / np.mean([apart[a, b] for a, b in apart if a != b]))
    return sum(apart[i, other] < apart[i, j] for other in frames if other != i) < NEAREST


@pytest.mark.parametrize("frames", [2, 9])
@pytest.mark.parametrize("kind", get_args(Edges))
def test_edges_match_a_plain_loop(kind, frames):
    features = np.random.default_rng(0).normal(0.5, size=(frames, 4))
    edges = EDGES[kind](torch.tensor(features))
    for i, j in np.argwhere(~np.eye(frames, dtype=bool)):
        assert edges[i, j].item() == pytest.approx(float(plain_edge(kind, features, i, j)))


def plain_aggregate(kind, aggregate, messages, width):
    hidden = cell = torch.zeros(width)
    for count, message in enumerate(messages):
        if kind == "mean":
            hidden = hidden + message / len(messages)
        elif kind == "max":
            hidden = torch.maximum(hidden, message) if count else message
        else:
            weights = aggregate.recurrence
            new = weights.weight_ih_l0 @ message + weights.bias_ih_l0
            old = weights.weight_hh_l0 @ hidden + weights.bias_hh_l0
            if kind == "lstm":
                admit, keep, candidate, emit = (new + old).chunk(4)
                cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
                hidden = emit.sigmoid() * cell.tanh()
            else:
                reset, keep, _ = (new + old).sigmoid().chunk(3)
                candidate = (new[-width:] + reset * old[-width:]).tanh()
                hidden = keep * hidden + (1 - keep) * candidate
    return hidden


@pytest.mark.parametrize("frames", [1, 2, 7])
@pytest.mark.parametrize("kind", get_args(Aggregation))
def test_graph_layer_matches_a_plain_loop(kind, frames):
    layer = GraphSageLayer(6, kind)
    edges, nodes = torch.rand(frames, frames), torch.randn(frames, 6)
    for i, updated in enumerate(layer(nodes, edges)):
        messages = [edges[i, j] * nodes[j] for j in range(frames) if j != i]
        both = torch.cat([nodes[i], plain_aggregate(kind, layer.aggregate, messages, 6)])
        expected = layer.combine.weight @ both + layer.combine.bias
        torch.testing.assert_close(updated, expected.clamp(min=0))


def test_attention_matches_a_plain_loop():
    readout, nodes = READOUTS["attention"](6), torch.randn(5, 6)
    v, w = readout.relevance[0].weight, readout.relevance[2].weight[0]
    weights = [(w @ (v @ node).tanh()).exp() for node in nodes]
    expected = sum(weight * node for weight, node in zip(weights, nodes, strict=True))
    torch.testing.assert_close(readout(nodes), expected / sum(weights))


@pytest.mark.parametrize(("kind", "expected"), [("mean", [2, 1]), ("sum", [6, 3]), ("max", [4, 5])])
def test_the_other_readouts_pool_over_frames(kind, expected):
    nodes = torch.tensor([[1.0, 5.0], [4.0, -2.0], [1.0, 0.0]])
    assert READOUTS[kind](2)(nodes).tolist() == expected


def test_a_blank_frame_has_no_edges():
    edges = EDGES["cosine"](torch.tensor([[0.0, 0.0], [3.0, 4.0]]))
    torch.testing.assert_close(edges, torch.tensor([[0.0, 0.0], [0.0, 1.0]]))


@pytest.mark.parametrize("architecture", VARIANTS)
def test_a_lone_frame_and_a_stall_get_scores(architecture):
    scores = read_study(
        SegmentClassifier(range(4), architecture), np.ones((9, 4)), np.array([0, 1, 9])
    )
    assert np.isfinite([*scores.segment_scores, *scores.activations]).all()


def test_a_segment_scores_the_same_whatever_is_read_with_it():
    model = SegmentClassifier(range(12), Architecture())
    features = np.random.default_rng(0).normal(size=(75, 12)).astype(np.float16)
    together = read_study(model, features, np.array([0, 1, 6, 70, 75]))
    assert len(set(together.segment_scores)) == 4
    for segment, (start, end) in enumerate([(0, 1), (1, 6), (6, 70), (70, 75)]):
        alone = read_study(model, features[start:end], np.array([0, end - start]))
        assert alone.segment_scores[0] == pytest.approx(together.segment_scores[segment], abs=1e-7)
        np.testing.assert_allclose(alone.activations, together.activations[start:end], atol=1e-6)


@pytest.mark.parametrize("architecture", VARIANTS)
def test_a_saved_model_gives_the_same_logits(architecture, tmp_path):
    model = SegmentClassifier([1, 4, 5, 11], architecture).eval()
    features = torch.randn(9, 12) * 5 + 3
    model.standardise(normal=features[:6], abnormal=features[6:])
    model.save(tmp_path / "model.safetensors")
    loaded = SegmentClassifier.load(tmp_path / "model.safetensors")
    torch.testing.assert_close(loaded(features), model(features))
