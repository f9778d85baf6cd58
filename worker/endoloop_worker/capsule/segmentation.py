"""Cuts a study where its picture changes: PELT on the principal components of its features."""

from itertools import pairwise
from math import ceil, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ruptures import KernelCPD
from sklearn.utils.extmath import randomized_svd

from endoloop.kit.progress import Progress, ignore_progress
from endoloop_worker.capsule.threads import on_one_thread

MEAN_LENGTH = 19
LONGEST = 64  # The graph layers cost the square of a segment's length.

_COMPONENTS = 32
_FRAMES_FOR_COMPONENTS = 2048
_WINDOW = 1024  # PELT is quadratic where nothing changes, and capsules stall for hours.
_BISECTIONS = 12


def segment_study(
    features: NDArray[np.floating[Any]], report: Progress = ignore_progress
) -> NDArray[np.int64]:
    """Segment boundaries from 0 to frames: (frames, width) -> (segments + 1,)."""
    frames = len(features)
    with on_one_thread(report) as report:
        components = _principal_components(features)
        boundaries = [0]
        while (start := boundaries[-1]) < frames:
            is_last = frames - start < 1.5 * _WINDOW
            window = features[start : frames if is_last else start + _WINDOW].astype(np.float32)
            ends = _segment_window((window - window[0]) @ components.T)
            # The end of a window is no change in the picture, so its last segment opens the next.
            boundaries += [start + end for end in (ends if is_last else ends[:-1])]
            report(boundaries[-1] / frames)
    return np.array(boundaries, dtype=np.int64)


def find_changes(signal: NDArray[np.floating[Any]], penalty: float) -> list[int]:
    """Ends of the segments that minimise squared error plus `penalty` for each one."""
    return [int(end) for end in KernelCPD("linear", min_size=1).fit_predict(signal, pen=penalty)]


def _principal_components(features: NDArray[np.floating[Any]]) -> NDArray[np.float32]:
    """(frames, width) -> (components, width), from frames spread over the study."""
    sample = features[:: ceil(len(features) / _FRAMES_FOR_COMPONENTS)].astype(np.float32)
    count = min(_COMPONENTS, *sample.shape)
    return np.asarray(randomized_svd(sample - sample.mean(0), count, random_state=0)[2])


def _segment_window(signal: NDArray[np.float32]) -> list[int]:
    """Segment ends under the mildest penalty that keeps the mean length at MEAN_LENGTH.

    No fixed penalty would do: every encoder has its own scale, and every gut its own pace.
    """
    allowed = len(signal) // MEAN_LENGTH
    best = _cap_lengths([len(signal)])
    harsh = float(np.square(signal - signal.mean(0)).sum())  # No cut can gain more than this.
    if allowed < 2 or harsh == 0:
        return best

    # A cut that gains less than the usual step between two frames has only found noise.
    usual_step = float(np.median(np.square(np.diff(signal, axis=0)).sum(1)))
    mild = penalty = max(usual_step, harsh * 1e-6)
    for _ in range(_BISECTIONS):
        ends = _cap_lengths(find_changes(signal, penalty))
        if len(ends) > allowed:
            mild = penalty
        elif len(ends) == allowed or penalty == mild:
            return ends
        else:
            harsh, best = penalty, ends
        penalty = sqrt(mild * harsh)
    return best


def _cap_lengths(ends: list[int]) -> list[int]:
    """Splits each segment longer than LONGEST into equal parts."""
    capped = []
    for start, end in pairwise([0, *ends]):
        parts = ceil((end - start) / LONGEST)
        capped += [start + (end - start) * part // parts for part in range(1, parts + 1)]
    return capped
