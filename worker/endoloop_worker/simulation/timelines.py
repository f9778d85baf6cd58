"""Questions and spreading replayed on known timelines, with no pictures and no model."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from math import ceil
from statistics import fmean

import numpy as np

from endoloop.formats.spelling import phase_key
from endoloop.formats.tables.intervals import Interval
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.methods import loop
from endoloop.methods.labels import Phases, Resolution
from endoloop.methods.metrics.phases import score_video
from endoloop.methods.runs import runs_of
from endoloop_worker.simulation.project import Plan, Project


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


def sample_timelines(videos: Mapping[str, Sequence[Interval]], name: str) -> dict[str, Phases]:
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
    timelines: Mapping[str, Phases],
    plan: Plan,
    answers: int | None = None,
    priors: bool | None = None,
    report: Progress = ignore_progress,
) -> dict[str, Outcome]:
    """Label the operations in turn, each with that many `answers` or until its search stops.

    As in a new project, priors come from the operations that are finished. With `priors`, they
    come from all the others' true timelines, as if imported; with False, there are none.
    """
    phase_count = max(int(truth.max()) for truth in timelines.values()) + 1
    project = Project(timelines, phase_count + len(loop.LABELS_BESIDE_PHASES), plan)
    searches = project.strategy.follows_up
    if project.strategy.score and not searches:
        raise InputError(
            f"{plan.strategy} picks by a model's scores, and timelines have no pictures to "
            "score. Try it with `endoloop simulate phases`."
        )
    if answers is None and not searches:
        raise InputError(f"{plan.strategy} never stops by itself. Give it --answers.")
    if priors is not None:
        project.priors_from = {key: runs_of(each) for key, each in timelines.items() if priors}
    for done, video in enumerate(timelines, 1):
        project.add(video, loop.OPENING_CLIPS if searches or answers is None else answers)
        project.label(video, answers)
        report(done / len(timelines))
    return {video: _score(project.labels(video), truth) for video, truth in timelines.items()}


def _score(labels: Resolution, truth: Phases) -> Outcome:
    scores = score_video(truth, labels.likeliest)
    return Outcome(
        scores.accuracy,
        scores.jaccard,
        confidence=float(labels.spread.confidence.mean()),
        answers=len(labels.labels),
        wrong_answers=sum(int(each.phase != truth[each.start]) for each in labels.labels),
    )
