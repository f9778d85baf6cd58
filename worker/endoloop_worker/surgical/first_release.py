"""The decoder in models that release 0.1.0 trained. They predict as they did; none is made anew."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from endoloop.methods.spreading.forward_backward import Floats
from endoloop_worker.surgical.course import Course
from endoloop_worker.surgical.decoding import MarkovModel

_LOOKS_AT_THE_CLOCK, _WIDEST_SPREAD, _DOUBT, _CHUNK_SIZE = 2, 2, 0.05, 4096


@dataclass(frozen=True)
class FirstDecoder:
    """Weighs the network, a linear discriminant and the elapsed time. It has no online filter."""

    course: Course
    weights: Floats  # (width, phases)
    bias: Floats
    looks_at_pictures: float
    network_share: float

    def online(self, clips: NDArray[np.float32]) -> NDArray[np.floating[Any]]:
        return clips

    def whole_video(
        self, clips: NDArray[np.float32], features: NDArray[np.floating[Any]]
    ) -> tuple[Floats, Floats]:
        chunks = np.array_split(features, len(features) // _CHUNK_SIZE + 1)
        scores = np.concatenate([chunk @ self.weights for chunk in chunks])
        usual, samples = _log(self.course.timing.mean(0)), len(features)
        pictures = self._doubt(scores + self.bias - scores.mean(0))
        pictures += self.network_share * (self._doubt(_log(clips) - usual / 2) - pictures)
        clock = _log(self.course.by_elapsed_time(samples)) - usual
        evidence = self.looks_at_pictures * pictures + _LOOKS_AT_THE_CLOCK * clock
        phases = MarkovModel.of(self.course, samples).smooth(evidence * self.course.runs / samples)
        return phases, clips.astype(np.float64)

    def _doubt(self, scores: Floats) -> Floats:
        is_labelled = self.course.durations > 0
        excess = max(float(scores[:, is_labelled].var(1).mean()) ** 0.5 / _WIDEST_SPREAD, 1)
        chances = softmax(np.where(is_labelled, scores / excess, -np.inf), axis=1)
        return np.asarray(np.log(chances + _DOUBT))


def _log(probabilities: NDArray[np.floating[Any]]) -> Floats:
    return np.log(probabilities.astype(np.float64) + 1e-3)
