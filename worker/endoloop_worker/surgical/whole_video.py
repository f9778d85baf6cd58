"""Phases in hindsight: the pictures, the elapsed time and the usual course, weighed together.

Neighbouring samples make the same mistakes, so a run of one phase counts as a few independent
looks however many samples it has. That also makes the result independent of the sample rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from endoloop.kit.progress import Progress, ignore_progress
from endoloop.methods import UNKNOWN
from endoloop_worker.surgical.course import Course, fill_from_nearest
from endoloop_worker.surgical.decoding import decode
from endoloop_worker.surgical.discriminant import Discriminant
from endoloop_worker.surgical.subspace import Subspace
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings, seeded

_LOOKS_AT_THE_CLOCK = 2
_LOOKS_AT_PICTURES = (8, 16, 32, 64)
"""What training chooses from. Holding out one of a few operations understates what the pictures
are worth, so the choice only goes up from the first."""
_WIDEST_SPREAD = 2  # of a classifier's log-likelihoods between phases
_DOUBT = 0.05
_FOLDS = 4
_SAMPLES_KEPT = 512  # of an operation


@dataclass(frozen=True)
class WholeVideoModel:
    course: Course
    discriminant: Discriminant
    looks_at_pictures: float
    network_share: float
    """Of the pictures' evidence. The discriminant has the rest."""

    @classmethod
    def learn(
        cls,
        operations: Sequence[LabelledOperation],
        phase_count: int,
        settings: TrainingSettings,
        report: Progress = ignore_progress,
    ) -> Self:
        operations = [each for each in operations if (each.phases != UNKNOWN).any()]
        with seeded(settings.seed):
            subspace = Subspace.fit([each.features for each in operations], settings.components)
        digests = [_Digest.of(each, subspace) for each in operations]
        model = cls._fit(digests, phase_count)
        weights = subspace.projection.numpy() @ model.discriminant.weights
        return replace(
            model,
            discriminant=replace(model.discriminant, weights=weights),
            looks_at_pictures=cls._best_looks(digests, phase_count, report),
            # From few operations the network learns their patients; it grows to an equal say.
            network_share=0.5 * len(operations) / (len(operations) + 4),
        )

    def probabilities(
        self, features: NDArray[np.floating[Any]], online: NDArray[np.float32] | None = None
    ) -> NDArray[np.float64]:
        """(samples, width), and the network's (samples, phases) -> (samples, phases)."""
        if not len(features):
            return np.empty((0, len(self.course.durations)))
        usual = _log(self.course.timing.mean(0))
        pictures = self._doubt(self.discriminant.log_likelihoods(features))
        if online is not None:
            # Training draws each phase by the root of its share, which is the network's prior.
            network = self._doubt(_log(online) - usual / 2)
            pictures += self.network_share * (network - pictures)
        clock = _log(self.course.by_elapsed_time(len(features))) - usual
        evidence = self.looks_at_pictures * pictures + _LOOKS_AT_THE_CLOCK * clock
        return decode(evidence * self.course.runs / len(features), self.course)

    def _doubt(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """Takes away overconfidence, and caps what one picture can say against a phase."""
        is_labelled = self.course.durations > 0
        excess = max(float(scores[:, is_labelled].var(1).mean()) ** 0.5 / _WIDEST_SPREAD, 1)
        chances = softmax(np.where(is_labelled, scores / excess, -np.inf), axis=1)
        return np.asarray(np.log(chances + _DOUBT))

    @classmethod
    def _fit(cls, digests: Sequence["_Digest"], phase_count: int) -> Self:
        course = Course.learn([each.phases for each in digests], phase_count)
        frames, labels = [each.labelled for each in digests], [each.labels for each in digests]
        discriminant = Discriminant.fit(frames, labels, phase_count)
        return cls(course, discriminant, _LOOKS_AT_PICTURES[0], network_share=0)

    @classmethod
    def _best_looks(cls, digests: Sequence["_Digest"], phase_count: int, report: Progress) -> int:
        """The weight with the least Brier score on training operations held out in turn."""
        errors = dict.fromkeys(_LOOKS_AT_PICTURES, 0.0)
        folds = min(_FOLDS, len(digests)) if len(digests) > 1 else 0
        for fold in range(folds):
            others = [each for index, each in enumerate(digests) if index % folds != fold]
            model = cls._fit(others, phase_count)
            for held_out in digests[fold::folds]:
                truth = np.eye(phase_count)[_thin(held_out.phases)]
                for looks in errors:
                    guess = replace(model, looks_at_pictures=looks).probabilities(held_out.frames)
                    errors[looks] += np.square(guess - truth).mean()
            report((fold + 1) / folds)
        report(1)
        return min(errors, key=errors.__getitem__)


@dataclass(frozen=True)
class _Digest:
    """An operation cut down to what learning needs. Frames are projected and centred."""

    phases: NDArray[np.int64]
    """(samples,) With its holes filled."""
    frames: NDArray[np.float32]
    """(kept, components) From all along it."""
    labelled: NDArray[np.float32]
    """(labels kept, components)"""
    labels: NDArray[np.integer[Any]]

    @classmethod
    def of(cls, operation: LabelledOperation, subspace: Subspace) -> Self:
        features, phases = operation.features, operation.phases
        frames = subspace.project(_thin(features)).numpy()
        # The first label of each phase is kept too, lest thinning lose a short one.
        samples = np.union1d(
            _thin(np.flatnonzero(phases != UNKNOWN)), np.unique(phases, return_index=True)[1]
        )
        samples = samples[phases[samples] != UNKNOWN]
        labelled = subspace.project(features[samples]).numpy()
        centre = frames.mean(0)
        return cls(fill_from_nearest(phases), frames - centre, labelled - centre, phases[samples])


def _thin(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:: -(-len(rows) // _SAMPLES_KEPT)]


def _log(probabilities: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    return np.log(probabilities.astype(np.float64) + 1e-3)
