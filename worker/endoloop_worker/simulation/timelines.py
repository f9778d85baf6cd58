"""Questions and spreading replayed on known timelines, with no pictures and no model."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from math import ceil
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.spelling import phase_key
from endoloop.formats.tables.intervals import Interval
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.methods.metrics.phases import score_video
from endoloop.methods.runs import runs_of
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.priors import learn_priors
from endoloop.methods.spreading.timeline import spread
from endoloop.methods.strategies.base import Operation
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName
from endoloop_worker.simulation.timelines_surgeon import Errors, Surgeon


@dataclass(frozen=True)
class Trial:
    strategy: StrategyName = "boundary"
    answers: int | None = None  # for each operation; None lets the search stop by itself
    error_rate: float = 0.0
    errors: Errors = "uniform"
    priors: bool = True  # learned from the other operations
    seed: int = 0

    def __post_init__(self) -> None:
        strategy = STRATEGIES[self.strategy]
        if strategy.score and not strategy.follows_up:
            raise InputError(
                f"{self.strategy} picks by a model's scores, and timelines have no pictures to "
                "score. Try it with `endoloop simulate phases`."
            )
        if self.answers is None and not strategy.follows_up:
            raise InputError(f"{self.strategy} never stops by itself. Give it --answers.")


@dataclass(frozen=True)
class Outcome:
    accuracy: float
    jaccard: float
    confidence: float  # the accuracy that the timeline claims for itself
    answers: float
    wrong_answers: float


def mean_outcome(outcomes: Sequence[Outcome]) -> Outcome:
    """A long operation counts no more than a short one."""
    return Outcome(*map(fmean, zip(*map(astuple, outcomes), strict=True)))


def sample_timelines(
    videos: Mapping[str, Sequence[Interval]], name: str
) -> dict[str, NDArray[np.int64]]:
    """Each video's phase at every whole second. Seconds that no interval covers are left out."""
    if not videos:
        raise InputError(f"{name}: no intervals below the header.")
    keys = sorted({phase_key(each.phase) for intervals in videos.values() for each in intervals})
    timelines = {}
    for video in sorted(videos):
        intervals = videos[video]
        timelines[video] = np.repeat(
            [keys.index(phase_key(each.phase)) for each in intervals],
            [ceil(each.end_s) - ceil(each.start_s) for each in intervals],
        )
        if not len(timelines[video]):
            raise InputError(f"{name}, line {intervals[0].line}: {video} is under a second long.")
    return timelines


def replay(
    timelines: Mapping[str, NDArray[np.int64]], trial: Trial, report: Progress = ignore_progress
) -> dict[str, Outcome]:
    """Label each operation from scratch, and score the result against its timeline."""
    phase_count = max(int(truth.max()) for truth in timelines.values()) + 1
    runs = [runs_of(truth) for truth in timelines.values()]
    outcomes = {}
    for index, (video, truth) in enumerate(timelines.items()):
        others = runs[:index] + runs[index + 1 :] if trial.priors else []
        evidence = Evidence(len(truth), phase_count, priors=learn_priors(others, phase_count))
        random = np.random.default_rng([trial.seed, index])
        surgeon = Surgeon(truth, phase_count, trial.error_rate, trial.errors, random)
        evidence = _interview(evidence, surgeon, trial, seed=int(random.integers(2**32)))
        outcomes[video] = _score(evidence, truth)
        report((index + 1) / len(timelines))
    return outcomes


def _interview(evidence: Evidence, surgeon: Surgeon, trial: Trial, seed: int) -> Evidence:
    strategy = STRATEGIES[trial.strategy]
    if not strategy.follows_up:
        nothing = np.zeros(evidence.samples, bool)
        picks = strategy.open(
            [Operation(nothing, nothing)],
            trial.answers or 0,
            clip_length=1,
            avoid_overlap=False,
            seed=seed,
        )
        answers = tuple(Answer(sample, surgeon.answer(sample)) for _, sample in picks)
        return replace(evidence, answers=answers)

    # With no model to choose an opening, guided is boundary search from its first question.
    while len(evidence.answers) != trial.answers and (
        question := strategy.follow_up(evidence, stop=trial.answers is None)
    ):
        phase = surgeon.answer(question.sample)
        evidence = evidence.with_answer(
            Answer(question.sample, phase, question.reason == "spot_check")
        )
    return evidence


def _score(evidence: Evidence, truth: NDArray[np.int64]) -> Outcome:
    timeline = spread(evidence)
    scores = score_video(truth, timeline.phases)
    return Outcome(
        scores.accuracy,
        scores.jaccard,
        confidence=float(timeline.confidence.mean()),
        answers=len(evidence.answers),
        wrong_answers=sum(int(answer.phase != truth[answer.sample]) for answer in evidence.answers),
    )
