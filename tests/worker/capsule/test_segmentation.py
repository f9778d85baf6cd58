from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from endoloop_worker.capsule import segmentation
from endoloop_worker.capsule.segmentation import find_changes, segment_study


def scenes(lengths, width=48, noise=0.05, seed=0):
    random = np.random.default_rng(seed)
    levels = np.repeat(random.normal(size=(len(lengths), width)), lengths, axis=0)
    return levels + random.normal(scale=noise, size=levels.shape)


def drift(frames, width=48):
    return np.random.default_rng(0).normal(size=(frames, width)).cumsum(0)


@given(st.integers(2, 9), st.sampled_from([0.1, 1, 3, 10]), st.integers(0, 1000))
def test_pelt_matches_brute_force(frames, penalty, seed):
    signal = np.random.default_rng(seed).normal(size=(frames, 2))

    def cost(ends):
        parts = [signal[start:end] for start, end in pairwise([0, *ends])]
        return sum(((part - part.mean(0)) ** 2).sum() + penalty for part in parts)

    every_way = [
        [*cuts, frames] for count in range(frames) for cuts in combinations(range(1, frames), count)
    ]
    assert find_changes(signal, penalty) == min(every_way, key=cost)


def test_cuts_fall_on_the_changes_and_not_on_the_seams_of_windows():
    lengths = [40, 1, 55, 30, 3, 47] * 25
    assert segment_study(scenes(lengths)).tolist() == [0, *np.cumsum(lengths)]


@pytest.mark.parametrize("scale", [1e-3, 1, 100])
def test_mean_length_does_not_depend_on_the_encoders_scale(scale):
    features = (drift(3000) * scale).astype(np.float16)
    assert np.diff(segment_study(features)).mean() == pytest.approx(19, abs=1)


@pytest.mark.parametrize("frames", [1, 2, 19, 37, 38, 64, 65, 1024, 1535, 1536, 1537, 2600])
@pytest.mark.parametrize("width", [1, 48])
def test_any_length_is_covered_by_segments_within_the_limits(frames, width):
    boundaries = segment_study(drift(frames, width))
    lengths = np.diff(boundaries)
    assert (boundaries[0], boundaries[-1]) == (0, frames)
    assert 1 <= lengths.min() <= lengths.max() <= 64
    assert lengths.mean() >= min(frames, 18)


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_stall_gives_long_segments_and_linear_work(noise, monkeypatch):
    searched = []

    def recording(signal, penalty):
        searched.append(len(signal))
        return find_changes(signal, penalty)

    monkeypatch.setattr(segmentation, "find_changes", recording)
    lengths = np.diff(segment_study(scenes([20_000, 2, 5000], noise=noise)))
    assert lengths.max() <= 64
    assert lengths.mean() > 55
    assert {20_000, 20_002} <= set(lengths.cumsum())
    assert max(searched) <= 1536
    assert sum(searched) < 2 * lengths.sum()
