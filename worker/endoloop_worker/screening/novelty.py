"""How unlike the inside of its own recording a sample looks to the encoder."""

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.screening import spread

BATCH = 4096
"""Samples whose distances are held at once."""

_MOST_REFERENCES = 256
_SAME_VIEW = 0.05  # This and the next are cosine distances.
_LEAST_USUAL = 0.25  # Else any move would be new in a clip that shows one scene.
_NEAREST_SHARE = 0.3


def unit_vectors(features: NDArray[np.float16]) -> NDArray[np.float32]:
    vectors = features.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    return vectors


def novelty(features: NDArray[np.float16], is_reference: NDArray[np.bool_]) -> NDArray[np.float32]:
    """(samples,) 0 at the references' usual distance from each other, and 1 at twice that.

    The distance is to the nearest three tenths of them, so a few that are outside hide nothing.
    """
    references = _distinct(
        unit_vectors(features[spread(np.flatnonzero(is_reference), _MOST_REFERENCES)])
    )
    distances = np.concatenate(
        [
            _distances(unit_vectors(features[start : start + BATCH]), references)
            for start in range(0, len(features), BATCH)
        ]
    )
    usual = max(float(np.median(_distances(references, references))), _LEAST_USUAL)
    return (distances / usual - 1).clip(min=0)


def _distinct(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """A scope that lies on the patient's skin for minutes counts once."""
    is_repeat = np.tril(1 - vectors @ vectors.T < _SAME_VIEW, -1).any(1)
    return vectors[~is_repeat]


def _distances(
    vectors: NDArray[np.float32], references: NDArray[np.float32]
) -> NDArray[np.float32]:
    return np.asarray(np.quantile(1 - vectors @ references.T, _NEAREST_SHARE, axis=1), np.float32)
