"""A capsule model's record on the validation studies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from endoloop.capsule.reader.labels import StudyLabels
from endoloop.core.training.models.comparison import compare
from endoloop.core.training.models.schemas import (
    CapsuleMetrics,
    Comparison,
    Coverage,
    FindingSensitivity,
    RocPoint,
)
from endoloop.core.training.models.tables import ModelRow
from endoloop.methods import UNKNOWN
from endoloop.methods.calibration import finding_score, flag_threshold, threshold_for
from endoloop.methods.metrics.detection import RankedStudy, coverage_at, score_segments
from endoloop.methods.segments import Segmentation

_LARGEST_K = 10


@dataclass(frozen=True)
class ValidationStudy:
    labels: StudyLabels
    reading: Segmentation
    by_active_model: Segmentation | None


def calibrate(studies: Sequence[ValidationStudy], sensitivity: float) -> float | None:
    return threshold_for(sensitivity, [score for _, score in _lesion_scores(studies)])


def measure(studies: Sequence[ValidationStudy], threshold: float | None) -> CapsuleMetrics | None:
    if not studies:
        return None
    threshold = flag_threshold(threshold)
    labels, scores = _pooled([(study.labels, study.reading) for study in studies])
    overall = score_segments(labels, scores, threshold)
    roc = zip(*roc_curve(labels, scores)[:2], strict=True) if overall.auc is not None else []
    ranked = [_ranked(study) for study in studies]
    lesions = _lesion_scores(studies)
    found = Counter(name for name, score in lesions if score >= threshold)
    return CapsuleMetrics.of(
        overall,
        kind="capsule",
        roc=[RocPoint(false_positive_rate=false, sensitivity=true) for false, true in roc],
        coverage=[
            Coverage.of(coverage_at(k, ranked), k=k) for k in range(1, _LARGEST_K + 1) if lesions
        ],
        by_finding=[
            FindingSensitivity(type_name=name, found=found[name], total=total)
            for name, total in Counter(name for name, _ in lesions).most_common()
        ],
    )


def compare_with(active: ModelRow | None, studies: Sequence[ValidationStudy]) -> Comparison | None:
    """By AUC over all segments, as many studies have no lesion; the paired test is by study."""
    before = [(each.labels, each.by_active_model) for each in studies if each.by_active_model]
    after = [(each.labels, each.reading) for each in studies if each.by_active_model]
    if (
        active is None
        or not before
        or (was := _auc(before)) is None
        or (now := _auc(after)) is None
    ):
        return None
    by_study = [(_auc([old]), _auc([new])) for old, new in zip(before, after, strict=True)]
    pairs = [(old, new) for old, new in by_study if old is not None and new is not None]
    return compare(active, pairs, overall=(was, now))


def _auc(readings: Sequence[tuple[StudyLabels, Segmentation]]) -> float | None:
    return score_segments(*_pooled(readings), threshold=0).auc


def _pooled(
    readings: Sequence[tuple[StudyLabels, Segmentation]],
) -> tuple[NDArray[np.int8], NDArray[np.floating]]:
    """The label and score of every segment that has a label."""
    labels = np.concatenate([labels.of_segments(found.boundaries) for labels, found in readings])
    scores = np.concatenate([np.asarray(found.scores) for _, found in readings])
    return labels[labels != UNKNOWN], scores[labels != UNKNOWN]


def _lesion_scores(studies: Sequence[ValidationStudy]) -> list[tuple[str, float]]:
    return [
        (
            lesion.type_name,
            finding_score(
                study.reading.boundaries,
                np.asarray(study.reading.scores),
                lesion.start_frame,
                lesion.end_frame,
            ),
        )
        for study in studies
        for lesion in study.labels.visible_lesions
    ]


def _ranked(study: ValidationStudy) -> RankedStudy:
    found = study.reading
    ranks, order = found.ranks(), found.reading_order().argsort() + 1
    lesions = [(each.start_frame, each.end_frame) for each in study.labels.visible_lesions]
    return RankedStudy(found.boundaries, ranks, order, lesions)
