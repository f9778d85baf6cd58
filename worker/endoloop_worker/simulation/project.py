"""A project in memory. It stands in for the database, the admin and one surgeon.

What to ask and what to learn is decided by `methods.loop`, as in the service.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.breaks import Breaks
from endoloop.methods.labels import Label, Phases, Resolution, resolve
from endoloop.methods.loop import Key
from endoloop.methods.runs import Run, runs_of
from endoloop.methods.spreading.priors import Priors, learn_priors
from endoloop.methods.strategies.base import Question, Strategy
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName
from endoloop_worker.simulation.surgeon import Errors, Surgeon


@dataclass(frozen=True)
class Plan:
    strategy: StrategyName | Literal["all"] = loop.STRATEGY
    answers: int | None = None
    """Exactly this many in all. By default, all that the project asks for."""
    rounds: int = 1
    """Of labelling, with a new model between them."""
    avoid_overlap: bool = True
    spread: bool = False
    """Spreads the answers of a strategy that would train on them alone."""
    error_rate: float = 0.0
    errors: Errors = "uniform"
    clip_length: int = loop.CLIP_LENGTH
    seed: int = 0


class Opinion(NamedTuple):
    """All that the loop needs to know of a model, for one operation."""

    probabilities: NDArray[np.floating]  # (samples, phases)
    scores: NDArray[np.floating] | None  # (samples,) of the strategy's kind


Learner = Callable[[Mapping[Key, Phases], Progress], Callable[[Key], Opinion]]
"""From a training set to a model."""


class Project(Generic[Key]):
    """Only its surgeons see the true phases. Samples without one count as blanked."""

    def __init__(
        self,
        truth: Mapping[Key, Phases],
        phase_count: int,
        plan: Plan,
        breaks: Mapping[Key, Breaks] | None = None,
    ) -> None:
        self.breaks = breaks or dict.fromkeys(truth, ())
        self.plan, self._truth, self._phase_count = plan, truth, phase_count
        self.strategy = STRATEGIES["random" if plan.strategy == "all" else plan.strategy]
        self.opinions: dict[Key, Opinion] = {}
        self._finished: dict[Key, list[Run]] = {}
        self.priors_from: Mapping[Key, Sequence[Run]] = self._finished
        self._labels: dict[Key, list[Label]] = {key: [] for key in truth}
        self._queue: dict[Key, list[int]] = {}  # openings, by operation in the order of asking
        self._latest: Key | None = None
        used = 1 + max(int(phases.max()) for phases in truth.values())
        self._surgeons = {
            key: Surgeon(phases, used, plan.error_rate, plan.errors, [plan.seed, place])
            for place, (key, phases) in enumerate(truth.items())
        }

    @property
    def answers(self) -> int:
        return sum(each.end - each.start for labels in self._labels.values() for each in labels)

    @property
    def unfinished(self) -> list[Key]:
        return [key for key in self._truth if key not in self._finished]

    def labels(self, key: Key) -> Resolution:
        return self._resolve(key, self._priors(key))

    def training_set(self) -> dict[Key, Phases]:
        labels = {key: self.labels(key) for key in self._truth}
        return loop.training_set(self.strategy, labels, always_spread=self.plan.spread)

    def run(self, learn: Learner[Key], report: Progress = ignore_progress) -> None:
        """Every operation is added, and then the plan's rounds are answered."""
        if self.plan.strategy == "all":
            for key, phases in self._truth.items():
                self._labels[key] = [Label(*run, "imported") for run in runs_of(phases)]
        elif self.strategy.follows_up:
            self._search_in_rounds(learn, report)
        else:
            self._pick_in_rounds(learn, report)

    def add(self, key: Key, openings: int = loop.OPENING_CLIPS) -> None:
        self._open([key], openings, self.strategy, self.plan.seed + list(self._truth).index(key))

    def pick(self, budget: int, strategy: Strategy) -> None:
        """Exactly that many answers, if there are as many clips: overlapping ones if need be."""
        total = self.answers + budget
        for avoid_overlap in (self.plan.avoid_overlap, False):
            self._open(list(self._truth), total - self.answers, strategy, None, avoid_overlap)
            self._answer_all()

    def label(self, key: Key, answers: int | None = None) -> None:
        """Answer an operation's questions until it has no more, or exactly that many."""
        for sample in self._queue.pop(key)[:answers]:
            self.ask(key, sample)
        priors, opinion = self._priors(key), self.opinions.get(key)

        def search() -> Question | None:
            if len(self._labels[key]) == answers:
                return None
            evidence = loop.search_evidence(labels, opinion.probabilities if opinion else None)
            return self.strategy.follow_up(evidence, stop=answers is None)

        while True:
            labels = self._resolve(key, priors)
            question, is_finished = loop.next_step(self.strategy, labels, search, is_opening=False)
            if question is None:
                break
            self.ask(key, question.sample, question.reason == "spot_check")
        if is_finished:
            self._finished[key] = runs_of(labels.likeliest)

    def ask(self, key: Key, sample: int, is_spot_check: bool = False) -> None:
        phase, self._latest = self._surgeons[key].answer(sample), key
        self._labels[key].append(Label(sample, sample + 1, phase, "answered", is_spot_check))

    def _search_in_rounds(self, learn: Learner[Key], report: Progress) -> None:
        """Each round finishes its share of the operations."""
        total, operations = self.plan.answers, len(self._truth)
        for key in self._truth:
            self.add(key)
        rounds = min(self.plan.rounds, operations)
        for done, count in enumerate(_shares(operations, rounds)):
            if done and self._retrain(learn, part_of(report, done / rounds, (done + 1) / rounds)):
                budget = loop.ROUND_BUDGET
                if total is not None:  # Or the last operation's picks would use up its answers.
                    budget = min(budget, loop.OPENING_CLIPS * len(self.unfinished))
                self._open(self.unfinished, budget, self.strategy)
            for _ in range(count):
                left = None if total is None else _shares(total - self.answers, len(self._queue))[0]
                self.label(next(iter(self._queue)), left)

    def _pick_in_rounds(self, learn: Learner[Key], report: Progress) -> None:
        total, rounds = self.plan.answers, self.plan.rounds
        if total is not None:
            rounds = min(rounds, total) if self.strategy.score else 1
        for done in range(rounds):
            if done and self.strategy.score:
                self._retrain(learn, part_of(report, done / rounds, (done + 1) / rounds))
            if total is not None:
                self.pick(_shares(total, rounds)[done], self.strategy)
            elif done:
                self._open(self.unfinished, loop.ROUND_BUDGET, self.strategy)
            else:
                for key in self._truth:
                    self.add(key)
            self._answer_all()

    def _retrain(self, learn: Learner[Key], report: Progress) -> bool:
        """With no validation video to judge it by, a new model always becomes the active one."""
        if loop.too_few_labels(loop.count_stated(map(self.labels, self._truth))):
            return False
        model = learn(self.training_set(), report)
        self.opinions = {key: model(key) for key in self.unfinished}
        return True

    def _open(
        self,
        pool: Sequence[Key],
        budget: int,
        strategy: Strategy,
        seed: int | None = None,
        avoid_overlap: bool = True,
    ) -> None:
        scores = {key: opinion.scores for key, opinion in self.opinions.items()}
        picks = loop.choose_openings(
            strategy,
            [loop.Candidate(self._resolve(key, None), scores.get(key)) for key in pool],
            budget,
            clip_length=self.plan.clip_length,
            avoid_overlap=avoid_overlap and self.plan.avoid_overlap,
            seed=self.plan.seed if seed is None else seed,
        )
        openings: dict[Key, list[int]] = {}
        for place, sample in picks:
            openings.setdefault(pool[place], []).append(sample)
        # As the service's queue has it: a follow-up ranks with the best pick, and is younger.
        searched = [key for key in pool if key not in openings]
        for key in [*list(openings)[:1], *searched, *list(openings)[1:]]:
            self._queue.pop(key, None)
            self._queue[key] = openings.get(key, [])

    def _answer_all(self) -> None:
        """A surgeon stays in the operation that they were in."""
        for key in sorted(self._queue, key=lambda each: each != self._latest):
            self.label(key)

    def _priors(self, key: Key) -> Priors:
        others = [self.priors_from.get(each, ()) for each in self._truth if each != key]
        return learn_priors(others, self._phase_count)

    def _resolve(self, key: Key, priors: Priors | None) -> Resolution:
        blanked = self._truth[key] == UNKNOWN
        labels = tuple(self._labels[key])
        return resolve(
            labels,
            len(blanked),
            self._phase_count,
            blanked=blanked,
            priors=priors,
            breaks=self.breaks[key],
        )


def _shares(total: int, parts: int) -> list[int]:
    """As equal as can be, the larger first."""
    return [total // parts + (part < total % parts) for part in range(parts)]
