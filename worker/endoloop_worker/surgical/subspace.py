"""Training in the principal components of the standardised features.

That is several times cheaper, and leaves a few labels less to overfit. The map is affine, so it
folds into the input weights: the trained network takes the encoder's features as they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from endoloop_worker.surgical.network import NLRCNet

_FITTED_SAMPLES = 4096
_INPUT_LAYERS = [("lstm.weight_ih_l0", "lstm.bias_ih_l0"), ("shortcut.weight", "shortcut.bias")]


@dataclass(frozen=True)
class Subspace:
    mean: Tensor
    """(width,)"""
    projection: Tensor
    """(width, components)"""

    @classmethod
    def fit(cls, operations: Sequence[NDArray[np.floating[Any]]], components: int) -> Self:
        """From each operation's (samples, width) features, labelled or not."""
        share = -(-_FITTED_SAMPLES // len(operations))
        rows = [features[:: -(-len(features) // share)] for features in operations]
        features = torch.from_numpy(np.concatenate(rows, dtype=np.float32))
        deviation, mean = torch.std_mean(features, dim=0, correction=0)
        # Pooled ReLU features are sparse: alone, its deviation would blow up one that rarely fires.
        scale = deviation + deviation.mean() + 1e-6
        standardised = (features - mean) / scale
        directions = torch.svd_lowrank(standardised, q=min(components, *features.shape))[2]
        spread = (standardised @ directions).square().mean().sqrt().clamp(min=1e-3)
        return cls(mean, directions / scale[:, None] / spread)

    @property
    def components(self) -> int:
        return self.projection.shape[1]

    def project(self, features: NDArray[np.floating[Any]]) -> Tensor:
        """(samples, width) -> (samples, components), whose variances average one."""
        return (torch.tensor(features, dtype=torch.float32) - self.mean) @ self.projection

    def fold_into(self, trained: NLRCNet) -> NLRCNet:
        """The network that gives on features what `trained` gives on their projection."""
        weights = {name: tensor.cpu() for name, tensor in trained.state_dict().items()}
        for weight, bias in _INPUT_LAYERS:
            if weight in weights:
                weights[weight] = weights[weight] @ self.projection.T
                weights[bias] = weights[bias] - weights[weight] @ self.mean
        model = NLRCNet(replace(trained.shape, feature_width=len(self.mean)))
        model.load_state_dict(weights)
        return model.eval()
