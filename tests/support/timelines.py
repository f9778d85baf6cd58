"""Made-up operations, and a search run against one."""

import numpy as np

from endoloop.methods.runs import runs_of
from endoloop.methods.spreading.evidence import Answer
from endoloop.methods.spreading.priors import learn_priors
from endoloop.methods.spreading.timeline import spread
from endoloop.methods.strategies.boundary import next_question

PHASES = 7
_TYPICAL_SECONDS = np.array([120, 900, 170, 800, 100, 180, 90])


def orderly_operation(seed):
    """Every phase once, in order."""
    lengths = _TYPICAL_SECONDS * np.random.default_rng(seed).lognormal(0, 0.35, PHASES)
    return np.arange(PHASES).repeat(lengths.astype(int))


def restless_operation(seed, runs=25):
    """Any phase after any other."""
    random = np.random.default_rng(seed)
    phases = random.integers(1, PHASES, runs).cumsum() % PHASES
    return phases.repeat(random.integers(20, 200, runs))


def priors_from(operations):
    return learn_priors([runs_of(each) for each in operations], PHASES)


def search(evidence, truth, budget=None):
    """Answers truly until the budget is spent or, without one, until the search stops."""
    while len(evidence.answers) != budget and (
        question := next_question(evidence, stop=budget is None)
    ):
        is_spot_check = question.reason == "spot_check"
        evidence = evidence.with_answer(
            Answer(question.sample, int(truth[question.sample]), is_spot_check)
        )
    return evidence


def accuracy(evidence, truth):
    return np.mean(spread(evidence).phases == truth)
