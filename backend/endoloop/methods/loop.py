"""The surgical loop's decisions. The service and every simulation take them here.

An operation opens with a few clips, and is then searched until no question is left. A round trains
on the labels so far, and its model's picks replace the openings that are still waiting.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Phases, Resolution
from endoloop.methods.spreading.evidence import Evidence
from endoloop.methods.strategies.base import Operation, Strategy
from endoloop.methods.strategies.registry import StrategyName

# What a new project gets.
STRATEGY: StrategyName = "guided"
SAMPLE_RATE = 1.0
CLIP_LENGTH = 10
OPENING_CLIPS = 5
ROUND_BUDGET = 20
LABELS_BESIDE_PHASES = ("No phase", "Out of body")

_FEWEST_CLIPS = 10

Key = TypeVar("Key")
Asked = TypeVar("Asked")


class Candidate(NamedTuple):
    """An unfinished operation."""

    labels: Resolution
    scores: NDArray[np.floating] | None = None  # (samples,) a model's, of the strategy's kind
    held: Collection[int] = ()  # samples that a surgeon is being asked about


def choose_openings(
    strategy: Strategy,
    pool: Sequence[Candidate],
    budget: int,
    *,
    clip_length: int,
    avoid_overlap: bool,
    seed: int,
) -> list[tuple[int, int]]:
    """At most `budget` of (place in the pool, sample), the most wanted first."""
    operations = []
    for labels, scores, held in pool:
        evidence, asked = labels.evidence, np.zeros_like(labels.blanked)
        asked[[*held, *evidence.skipped, *(answer.sample for answer in evidence.answers)]] = True
        known = labels.is_decided | labels.blanked
        operations.append(Operation(asked, known, scores, evidence.breaks))
    return strategy.open(
        operations, budget, clip_length=clip_length, avoid_overlap=avoid_overlap, seed=seed
    )


def next_step(
    strategy: Strategy, labels: Resolution, search: Callable[[], Asked | None], *, is_opening: bool
) -> tuple[Asked | None, bool]:
    """An operation's follow-up, if one is due, and whether the operation is finished.

    A finished operation's likeliest phases teach the others their priors.
    """
    if (labels.definite != UNKNOWN).all():
        return None, True
    if is_opening or not strategy.follows_up:
        return None, False
    follow_up = search()
    return follow_up, follow_up is None


def search_evidence(labels: Resolution, predictions: NDArray[np.floating] | None) -> Evidence:
    """Predictions help to choose a question, but never enter the labels that are trained on."""
    return replace(labels.evidence, predictions=predictions)


def training_set(
    strategy: Strategy, operations: Mapping[Key, Resolution], *, always_spread: bool = False
) -> dict[Key, Phases]:
    """Each sample's phase to learn or UNKNOWN, for the operations that have any."""
    spreads = strategy.follows_up or always_spread
    phases = {key: labels.to_learn(spreads=spreads) for key, labels in operations.items()}
    return {key: each for key, each in phases.items() if (each != UNKNOWN).any()}


def count_stated(operations: Iterable[Resolution], phase_count: int = 0) -> NDArray[np.int64]:
    """(phases,) the samples to learn from that someone labelled themselves."""
    phases = np.concatenate([labels.to_learn(spreads=False) for labels in operations])
    return np.bincount(phases[phases != UNKNOWN], minlength=phase_count)


def too_few_labels(stated: NDArray[np.int64]) -> str | None:
    """Why a round cannot start, if so, by `count_stated`."""
    clips, distinct = int(stated.sum()), np.count_nonzero(stated)
    if clips >= _FEWEST_CLIPS and distinct >= 2:
        return None
    return (
        f"A round needs {_FEWEST_CLIPS} labelled clips from at least 2 phases; the training videos "
        f"have {clips} from {distinct}. Answer queued clips or import phase files."
    )
