"""An operation as a hidden Markov model: a run of a phase passes through three states."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from endoloop.methods.spreading.forward_backward import Chain, Floats, forward_backward
from endoloop_worker.surgical.course import Course

_STAGES = 3
"""With one, the likeliest run would be the shortest; with three, its length varies by about 60%
of its mean."""
_LEAST_LIKELIHOOD = 1e-12


@dataclass(frozen=True)
class MarkovModel:
    """Evidence is (samples, phases) log-likelihoods, taken as independent."""

    start: Floats  # (states,)
    moves: Floats  # (states, states)
    end: Floats  # (states,)
    is_possible: Floats  # (states,) 0 for a phase that was never labelled

    @classmethod
    def of(
        cls, course: Course, samples: float, first: Floats | None = None, last: Floats | None = None
    ) -> Self:
        """For an operation of that many samples.

        An excerpt gives the (phases,) chances at its `first` sample, and likelihoods at its `last`.
        """
        phase_count = len(course.durations)
        leaving = (_STAGES / (course.durations * samples).clip(min=_STAGES + 1)).repeat(_STAGES)
        firsts = np.arange(phase_count) * _STAGES
        lasts = firsts + _STAGES - 1
        onward = np.eye(phase_count * _STAGES, k=1)
        onward[lasts] = 0
        onward[np.ix_(lasts, firsts)] = course.transitions[:-1, :-1]
        # A recording may start or stop at any stage of a run.
        ending = course.transitions[:-1, -1].repeat(_STAGES) * leaving
        return cls(
            start=(course.transitions[-1, :-1] if first is None else first).repeat(_STAGES),
            moves=np.diag(1 - leaving) + leaving[:, None] * onward,
            end=ending if last is None else last.repeat(_STAGES),
            is_possible=np.sign(course.durations).repeat(_STAGES),
        )

    def filter(self, evidence: Floats) -> Floats:
        """(samples, phases) chances, each given the evidence up to its sample."""
        return _by_phase(self._sweep(evidence, end=1).forward[:, 0, 0])

    def smooth(self, evidence: Floats) -> Floats:
        """(samples, phases) chances, given all the evidence."""
        return _by_phase(self._sweep(evidence, self.end).chances())

    def fit(self, evidence: Floats) -> float:
        """The evidence's log-likelihood, given that the recording ends where it does."""
        seen, unseen = (self._sweep(each, self.end) for each in (evidence, 0 * evidence))
        return float((seen.log_likelihoods - unseen.log_likelihoods).item())

    def _sweep(self, evidence: Floats, end: Floats | float) -> Chain:
        seen = softmax(evidence, axis=1).clip(min=_LEAST_LIKELIHOOD).repeat(_STAGES, axis=1)
        seen *= self.is_possible
        seen[-1] *= end
        steps = np.broadcast_to(self.moves, (len(seen) - 1, 1, *self.moves.shape))
        return forward_backward(self.start[None], steps, seen[:, None])


def _by_phase(states: Floats) -> Floats:
    phases: Floats = states.reshape(len(states), -1, _STAGES).sum(2)
    phases /= phases.sum(1, keepdims=True)
    return phases
