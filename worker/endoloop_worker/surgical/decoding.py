"""Each sample's phase given the whole operation: a hidden Markov model, read in both directions."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from endoloop_worker.surgical.course import Course

_STAGES = 3
"""A run passes through this many states. With one, the likeliest run would be the shortest; with
three, its length varies by about 60% of its mean."""
_LEAST_LIKELIHOOD = 1e-12


def decode(log_likelihoods: NDArray[np.float64], course: Course) -> NDArray[np.float64]:
    """(samples, phases) evidence, taken as independent -> (samples, phases) probabilities."""
    samples, phase_count = log_likelihoods.shape
    start, moves, end = _chain(course, samples)
    likelihoods = softmax(log_likelihoods, axis=1).clip(min=_LEAST_LIKELIHOOD)
    likelihoods = likelihoods.repeat(_STAGES, axis=1)
    beliefs = np.empty_like(likelihoods)
    expected = start
    for sample in range(samples):
        belief = expected * likelihoods[sample]
        beliefs[sample] = belief / belief.sum()
        expected = beliefs[sample] @ moves
    future = end
    for sample in reversed(range(samples)):
        beliefs[sample] *= future
        future = moves @ (future * likelihoods[sample])
        future /= future.sum()
    by_phase: NDArray[np.float64] = beliefs.reshape(samples, phase_count, _STAGES).sum(2)
    by_phase /= by_phase.sum(1, keepdims=True)
    return by_phase


def _chain(course: Course, samples: int) -> tuple[NDArray[np.float64], ...]:
    """The chances of starting in each state, of moving between states, and of ending in each."""
    phase_count = len(course.durations)
    leaving = (_STAGES / (course.durations * samples).clip(min=_STAGES + 1)).repeat(_STAGES)
    firsts = np.arange(phase_count) * _STAGES
    lasts = firsts + _STAGES - 1
    onward = np.eye(phase_count * _STAGES, k=1)
    onward[lasts] = 0
    onward[np.ix_(lasts, firsts)] = course.transitions[:-1, :-1]
    moves = np.diag(1 - leaving) + leaving[:, None] * onward
    # A recording may start or stop at any stage of a run.
    start = course.transitions[-1, :-1].repeat(_STAGES)
    end = course.transitions[:-1, -1].repeat(_STAGES) * leaving
    return start, moves, end
