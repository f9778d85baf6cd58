"""The logistic regression on single frames that NL-RCNet starts from."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

_PENALTY = 0.3  # on the squared weights, in operations: the more there are, the less it matters
_BIAS_PENALTY = 0.1  # of that; it keeps the bias of a phase without labels finite
_ITERATIONS = 40


def fit_linear(layer: nn.Linear, frames: Sequence[Tensor], phases: Sequence[Tensor]) -> None:
    """In place, from each operation's (examples, components) and (examples,).

    Each phase of each operation weighs the same, as its frames are much alike.
    """
    weights = [1 / each.bincount()[each] for each in phases]
    features, labels = _without_patients(frames, phases, weights), torch.cat([*phases])
    shares = functional.normalize(torch.cat(weights), p=1, dim=0)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    optimiser = torch.optim.LBFGS(
        layer.parameters(), max_iter=_ITERATIONS, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        size = layer.weight.square().sum() + _BIAS_PENALTY * layer.bias.square().sum()
        errors = functional.cross_entropy(layer(features), labels, reduction="none")
        total = shares @ errors + _PENALTY / len(frames) * size / 2
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]


def _without_patients(
    frames: Sequence[Tensor], phases: Sequence[Tensor], weights: Sequence[Tensor]
) -> Tensor:
    """All the frames, less what sets their operation apart from the others in the same phases."""
    members = functional.one_hot(torch.cat([*phases])).T * torch.cat([*weights])
    means = functional.normalize(members, p=1) @ torch.cat([*frames])
    return torch.cat(
        [
            own - weight @ (own - means[labels]) / weight.sum()
            for own, labels, weight in zip(frames, phases, weights, strict=True)
        ]
    )
