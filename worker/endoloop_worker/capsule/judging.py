"""How good a model's readings are, pooled over studies that it has not learned."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from endoloop.methods import UNKNOWN
from endoloop.methods.calibration import finding_score, flag_threshold, threshold_for
from endoloop.methods.metrics.detection import (
    HitRate,
    RankedStudy,
    SegmentMetrics,
    coverage_at,
    recall_at,
    score_segments,
)
from endoloop_worker.capsule.loop import Study

_LARGEST_K = 10


@dataclass(frozen=True)
class Judgement:
    segments: SegmentMetrics
    roc: list[tuple[float, float]]  # false positive rate, sensitivity
    coverage: dict[int, HitRate]  # by k
    recall_at_5_percent: HitRate
    flagged: dict[str, list[bool]]  # whether each lesion is, by type, the commonest type first


def calibrate(studies: Sequence[Study], sensitivity: float) -> float | None:
    return threshold_for(sensitivity, [score for _, score in _lesion_scores(studies)])


def judge(studies: Sequence[Study], threshold: float | None) -> Judgement:
    threshold = flag_threshold(threshold)
    labels, scores = _pooled(studies)
    segments = score_segments(labels, scores, threshold)
    roc = zip(*roc_curve(labels, scores)[:2], strict=True) if segments.auc is not None else []
    ranked = [_ranked(study) for study in studies]
    flagged = defaultdict(list)
    for name, score in _lesion_scores(studies):
        flagged[name].append(score >= threshold)
    return Judgement(
        segments,
        list(roc),
        {k: coverage_at(k, ranked) for k in range(1, _LARGEST_K + 1)},
        recall_at(5, ranked),
        dict(sorted(flagged.items(), key=lambda each: -len(each[1]))),
    )


def auc(studies: Sequence[Study]) -> float | None:
    """What two models are compared by. None without both a normal and an abnormal segment."""
    return score_segments(*_pooled(studies), threshold=0).auc if studies else None


def _pooled(studies: Sequence[Study]) -> tuple[NDArray[np.int8], NDArray[np.floating]]:
    """The label and score of every segment that has a label."""
    labels = np.concatenate([study.labels for study in studies])
    scores = np.concatenate([np.asarray(study.reading.scores) for study in studies])
    return labels[labels != UNKNOWN], scores[labels != UNKNOWN]


def _lesion_scores(studies: Sequence[Study]) -> list[tuple[str, float]]:
    return [
        (name, finding_score(study.boundaries, np.asarray(study.reading.scores), start, end))
        for study in studies
        for start, end, _, _, name in study.frame_labels.lesions
    ]


def _ranked(study: Study) -> RankedStudy:
    lesions = [(each.start, each.end) for each in study.frame_labels.lesions]
    return RankedStudy(study.boundaries, study.reading.ranks(), study.reading.turns(), lesions)
