import cv2
import numpy as np
import pytest

from endoloop_worker.capsule.duplicates import near_duplicate_runs
from endoloop_worker.capsule.encoder import DEFAULT_SPEC
from endoloop_worker.encoders.encoder import Encoder


def stall(frames):
    random = np.random.default_rng(0)
    return random.uniform(0.5, 1, 600) + random.normal(0, 0.002, (frames, 600))


@pytest.mark.parametrize(("frames", "expected"), [(0, [0]), (1, [0, 1]), (500, [0, 500])])
def test_a_stall_is_one_run(frames, expected):
    assert near_duplicate_runs(stall(frames).astype(np.float16)).tolist() == expected
    assert near_duplicate_runs(np.zeros((frames, 3))).tolist() == expected


def test_a_small_change_in_one_feature_starts_a_run():
    features = stall(9)
    features[4:6, 17] += 0.05
    assert near_duplicate_runs(features).tolist() == [0, 4, 6, 9]


def test_a_slow_drift_ends_runs():
    features = 1 + 0.0035 * np.arange(12)[:, None] * np.ones(8)
    assert near_duplicate_runs(features).tolist() == [0, 5, 10, 12]


@pytest.mark.parametrize("colour", [(150, 20, 20), (230, 220, 190)])
@pytest.mark.parametrize("place", [(90, 130), (112, 14)])
def test_a_small_spot_on_a_real_frame_is_never_folded_away(
    sample_data, tiny_encoder, colour, place
):
    paths = sorted((sample_data / "capsule-frames/train/normal").glob("*/*.jpg"))[::200]
    encoder = Encoder(DEFAULT_SPEC.but(name=str(tiny_encoder)))
    for path in paths:
        frame = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
        spotted = cv2.circle(frame.copy(), place, 5, colour, cv2.FILLED)
        features = encoder.encode([frame, frame, spotted, frame])
        assert near_duplicate_runs(features).tolist() == [0, 2, 3, 4]
