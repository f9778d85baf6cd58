"""Rounds of questions, answered from labels that the model is not otherwise shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods import UNKNOWN
from endoloop.methods.runs import Run, runs_of
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.priors import Priors, learn_priors
from endoloop.methods.spreading.timeline import spread
from endoloop.methods.strategies.base import Operation, Strategy
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName
from endoloop_worker.simulation.timelines_surgeon import Errors, Surgeon
from endoloop_worker.surgical.network import NLRCNet
from endoloop_worker.surgical.scoring import score_clips
from endoloop_worker.surgical.selection import selection_scores
from endoloop_worker.surgical.training import (
    LabelledOperation,
    TrainingSettings,
    missing_labels,
    train_phase_model,
)

_OPENING_CLIPS = 5


@dataclass(frozen=True)
class Plan:
    strategy: StrategyName | Literal["all"]
    answers: int
    """In all, over every round and operation."""
    rounds: int = 5
    avoid_overlap: bool = True
    spread: bool = False
    """Spreads the answers of a strategy that would train on them alone."""
    error_rate: float = 0.0
    errors: Errors = "uniform"
    training: TrainingSettings = field(default_factory=TrainingSettings)


@dataclass(frozen=True)
class Labelling:
    operations: list[LabelledOperation]
    """With only the labels to train on."""
    answers: int


def label_operations(
    truth: Sequence[LabelledOperation],
    phase_count: int,
    plan: Plan,
    report: Progress = ignore_progress,
) -> Labelling:
    """Let a surgeon who knows the `truth` answer the questions of the plan's strategy."""
    if plan.strategy == "all":
        return Labelling(list(truth), sum(int((each.phases != UNKNOWN).sum()) for each in truth))
    project = _Project(truth, phase_count, STRATEGIES[plan.strategy], plan)
    if project.strategy.follows_up:
        project.label_one_by_one(report)
    else:
        project.label_picks(report)
    return Labelling(project.labelled(), project.answers)


class _Interview:
    """One operation's questions. Only the surgeon holds its truth."""

    def __init__(self, truth: LabelledOperation, phase_count: int, plan: Plan, place: int) -> None:
        self.features = truth.features
        self.runs: list[Run] = []  # once it is finished
        self._unanswerable = truth.phases == UNKNOWN
        skipped = frozenset(np.flatnonzero(self._unanswerable).tolist())
        self.evidence = Evidence(len(truth.phases), phase_count, skipped=skipped)
        # The surgeon counts only the samples that the label file reaches.
        self._places = np.cumsum(~self._unanswerable) - 1
        answerable = truth.phases[~self._unanswerable].astype(np.int64)
        random = np.random.default_rng([plan.training.seed, place])
        self._surgeon = Surgeon(answerable, phase_count, plan.error_rate, plan.errors, random)

    def ask(self, sample: int, is_spot_check: bool = False) -> None:
        phase = self._surgeon.answer(int(self._places[sample]))
        self.evidence = self.evidence.with_answer(Answer(sample, phase, is_spot_check))

    def follow_up(self, strategy: Strategy, answers: int) -> None:
        """Until the operation has that many `answers`, or nothing is left to ask."""
        while len(self.evidence.answers) < answers and (
            question := strategy.follow_up(self.evidence, stop=False)
        ):
            self.ask(question.sample, question.reason == "spot_check")

    def candidates(self, scores: NDArray[np.float32] | None) -> Operation:
        return Operation(self.answered() != UNKNOWN, self._unanswerable, scores)

    def answered(self) -> NDArray[np.int64]:
        phases = np.full(self.evidence.samples, UNKNOWN)
        for answer in self.evidence.answers:
            phases[answer.sample] = answer.phase
        return phases

    def trusted(self, priors: Priors) -> NDArray[np.int64]:
        """Without predictions, or a model would be trained on its own guesses."""
        phases = spread(replace(self.evidence, priors=priors, predictions=None)).trusted()
        return np.where(self._unanswerable, UNKNOWN, phases)


class _Project:
    def __init__(
        self, truth: Sequence[LabelledOperation], phase_count: int, strategy: Strategy, plan: Plan
    ) -> None:
        self.strategy, self._plan, self._phase_count = strategy, plan, phase_count
        self._interviews = [
            _Interview(each, phase_count, plan, place)
            for place, each in enumerate(truth)
            if (each.phases != UNKNOWN).any()
        ]

    @property
    def answers(self) -> int:
        return sum(len(each.evidence.answers) for each in self._interviews)

    def label_picks(self, report: Progress) -> None:
        """The paper's protocol: each round picks its share of the answers from all operations."""
        rounds = min(self._plan.rounds, self._plan.answers) if self.strategy.score else 1
        for done, budget in enumerate(_shares(self._plan.answers, rounds)):
            model = self._model(part_of(report, done / rounds, (done + 1) / rounds))
            self._open(self._interviews, budget, model)

    def label_one_by_one(self, report: Progress) -> None:
        """Each round finishes its share of the operations, helped by what the earlier ones gave."""
        waiting = list(self._interviews)
        rounds = min(self._plan.rounds, len(waiting))
        for done, operations in enumerate(_shares(len(waiting), rounds)):
            model = self._model(part_of(report, done / rounds, (done + 1) / rounds))
            for _ in range(operations):
                budget = _shares(self._plan.answers - self.answers, len(waiting))[0]
                self._finish(waiting.pop(0), budget, model)

    def labelled(self) -> list[LabelledOperation]:
        spreads = self.strategy.follows_up or self._plan.spread
        return [
            LabelledOperation(
                each.features, each.trusted(self._priors_for(each)) if spreads else each.answered()
            )
            for each in self._interviews
        ]

    def _finish(self, interview: _Interview, budget: int, model: NLRCNet | None) -> None:
        self._open([interview], min(_OPENING_CLIPS, budget), model)
        hints = score_clips(model, interview.features).probabilities if model else None
        priors = self._priors_for(interview)
        interview.evidence = replace(interview.evidence, priors=priors, predictions=hints)
        interview.follow_up(self.strategy, budget)
        interview.runs = runs_of(interview.trusted(priors))

    def _open(self, interviews: Sequence[_Interview], budget: int, model: NLRCNet | None) -> None:
        kind, settings = self.strategy.score, self._plan.training
        scores = [
            selection_scores(kind, model, each.features, settings.seed) if kind and model else None
            for each in interviews
        ]
        # Once every clip overlaps an answer, the rest of the budget goes by the paper's rule.
        for avoid_overlap in (self._plan.avoid_overlap, False):
            picks = self.strategy.open(
                list(map(_Interview.candidates, interviews, scores)),
                budget,
                clip_length=settings.clip_length,
                avoid_overlap=avoid_overlap,
                seed=settings.seed,
            )
            for operation, sample in picks:
                interviews[operation].ask(sample)
            budget -= len(picks)

    def _model(self, report: Progress) -> NLRCNet | None:
        labelled = self.labelled()
        if missing_labels(labelled):
            return None
        return train_phase_model(labelled, self._phase_count, self._plan.training, report)

    def _priors_for(self, interview: _Interview) -> Priors:
        others = [each.runs for each in self._interviews if each is not interview]
        return learn_priors(others, self._phase_count)


def _shares(total: int, parts: int) -> list[int]:
    """As equal as can be, the larger first."""
    return [total // parts + (part < total % parts) for part in range(parts)]
