"""The forward-backward algorithm, for many hidden Markov models in one sweep."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Rescaling is most of a step's cost, and this many steps cannot underflow.
_RESCALE_EVERY = 8


@dataclass(frozen=True)
class Chain:
    """Messages of (knots, courses, readings, states), scaled so that their products are chances."""

    forward: Floats
    backward: Floats
    arriving: Floats  # the backward message with the knot's own evidence
    steps: Floats
    log_likelihoods: Floats  # (courses, readings)

    def averaged(self, weights: Floats) -> "Chain":
        """Weights are (courses, readings), and sum to one."""
        return replace(self, forward=self.forward * weights[..., None])

    def chances(self) -> Floats:
        """(knots, states) summed over the models."""
        return np.asarray(np.einsum("kcrp,kcrp->kp", self.forward, self.backward))

    def pairs(self) -> Floats:
        """(knots - 1, states, states) joint chances of each knot and the next."""
        ends = self.forward[:-1].swapaxes(2, 3) @ self.arriving[1:]
        return np.asarray(np.einsum("kcpq,kcpq->kpq", ends, self.steps))


def forward_backward(first: Floats, steps: Floats, seen: Floats) -> Chain:
    """Every course under every reading of the evidence.

    first: (courses, states); steps: (knots - 1, courses, from, to);
    seen: (knots, readings, states) likelihoods.
    """
    likelihoods = np.repeat(seen[:, None], len(first), axis=1)
    forward = likelihoods.copy()
    forward[0] *= first[:, None]
    log_likelihoods = np.zeros(forward.shape[1:3])
    last = len(steps)
    for knot, message in enumerate(forward):
        if knot:
            message *= forward[knot - 1] @ steps[knot - 1]
        if (last - knot) % _RESCALE_EVERY == 0:
            scale = message.sum(2, keepdims=True)
            message /= scale
            likelihoods[knot] /= scale
            log_likelihoods += np.log(scale[..., 0])

    backward, arriving = np.ones_like(forward), likelihoods
    reverse_steps = steps.swapaxes(2, 3)
    for knot in range(last, 0, -1):
        arriving[knot - 1] *= np.matmul(arriving[knot], reverse_steps[knot - 1], backward[knot - 1])
    return Chain(forward, backward, arriving, steps, log_likelihoods)
