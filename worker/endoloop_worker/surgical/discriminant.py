"""A linear reading of each frame against the rest of its own operation.

Patients and cameras differ more than phases do. Subtracting an operation's mean removes much of
that, and takes the whole operation, so the online network cannot do it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_CHUNK_SIZE = 4096


@dataclass(frozen=True)
class Discriminant:
    weights: NDArray[np.float64]
    """(width, phases)"""
    bias: NDArray[np.float64]
    """(phases,)"""

    @classmethod
    def fit(
        cls,
        frames: Sequence[NDArray[np.floating[Any]]],
        phases: Sequence[NDArray[np.integer[Any]]],
        phase_count: int,
    ) -> Self:
        """Linear discriminant analysis of each operation's centred (labels, width) frames."""
        features, labels = np.concatenate(frames, dtype=np.float64), np.concatenate(phases)
        members = np.eye(phase_count)[labels]
        means = members.T @ features / members.sum(0).clip(min=1)[:, None]
        residuals = features - means[labels]
        covariance = residuals.T @ residuals / len(residuals)
        # Neighbouring frames repeat each other, so the covariance is only half believed.
        spherical = (covariance.diagonal().mean() + 1e-3) * np.eye(len(covariance))
        weights = np.linalg.solve((covariance + spherical) / 2, means.T).astype(np.float64)
        return cls(weights, bias=-(means.T * weights).sum(0) / 2)

    def log_likelihoods(self, features: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
        """One whole operation's (samples, width), maybe a memory map -> (samples, phases)."""
        chunks = np.array_split(features, len(features) // _CHUNK_SIZE + 1)
        scores: NDArray[np.float64] = np.concatenate([chunk @ self.weights for chunk in chunks])
        scores += self.bias - scores.mean(0)
        return scores
