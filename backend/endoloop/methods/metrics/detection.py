"""How well lesions were found. A rate is None when there is nothing to measure it on."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, prod
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from endoloop.methods.segments import ABNORMAL, NORMAL, frames_in


@dataclass(frozen=True)
class SegmentMetrics:
    auc: float | None
    sensitivity: float | None
    specificity: float | None
    abnormal: int
    normal: int


@dataclass(frozen=True)
class RankedStudy:
    """How a study's frames were ranked, beside where its findings really are."""

    boundaries: NDArray[np.int64]  # (segments + 1,)
    ranks: NDArray[np.int64]  # (frames,) in the segment, from 1
    reading_order: NDArray[np.int64]  # (frames,) in the study, from 1
    findings: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class HitRate:
    model: float | None
    random: float | None  # the exact expectation for as many frames drawn at random


def score_segments(
    labels: NDArray[np.integer[Any]],
    scores: NDArray[np.floating[Any]],
    threshold: float | NDArray[np.float64],
) -> SegmentMetrics:
    """A segment is flagged at or above its threshold. Those of unknown label are left out."""
    flagged = scores >= threshold
    abnormal, normal = scores[labels == ABNORMAL], np.sort(scores[labels == NORMAL])
    # The AUC is the share of (abnormal, normal) pairs in the right order; a tie counts half.
    beaten = (normal.searchsorted(abnormal, "left") + normal.searchsorted(abnormal, "right")) / 2
    return SegmentMetrics(
        auc=_mean((beaten / len(normal)).tolist()) if len(normal) else None,
        sensitivity=_mean(flagged[labels == ABNORMAL].tolist()),
        specificity=_mean((~flagged[labels == NORMAL]).tolist()),
        abnormal=len(abnormal),
        normal=len(normal),
    )


def coverage_at(k: int, studies: Sequence[RankedStudy]) -> HitRate:
    """The share of truly abnormal segments whose top k frames hold an abnormal one."""
    hits, chances = [], []
    for study in studies:
        cuts = study.boundaries[1:-1]
        is_abnormal = frames_in(study.findings, len(study.ranks))
        segments = zip(np.split(study.ranks, cuts), np.split(is_abnormal, cuts), strict=True)
        for ranks, abnormal in segments:
            if abnormal.any():
                hits.append(ranks[abnormal].min() <= k)
                chances.append(_chance_of_hit(len(ranks), int(abnormal.sum()), shown=k))
    return HitRate(_mean(hits), _mean(chances))


def recall_at(percent: int, studies: Sequence[RankedStudy]) -> HitRate:
    """The share of findings with a frame in the first `percent` of their study's reading order.

    Unlike coverage, this counts the segments that the classifier missed.
    """
    hits, chances = [], []
    for study in studies:
        frames = len(study.reading_order)
        shown = ceil(frames * percent / 100)
        for start, end in study.findings:
            hits.append(study.reading_order[start:end].min() <= shown)
            chances.append(_chance_of_hit(frames, end - start, shown))
    return HitRate(_mean(hits), _mean(chances))


def _chance_of_hit(frames: int, abnormal: int, shown: int) -> float:
    """That `shown` frames, drawn without replacement, include an abnormal one."""
    return 1 - prod(max(frames - shown - n, 0) / (frames - n) for n in range(abnormal))


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
