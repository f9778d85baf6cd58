"""The capsule loop on folders: train on one folder's segment labels, then read another's."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods.calibration import UNCALIBRATED_THRESHOLD
from endoloop.methods.metrics.detection import RankedStudy, coverage_at, recall_at, score_segments
from endoloop.methods.segments import Segmentation, label_segments, segment_of_frames
from endoloop_worker.capsule.duplicates import near_duplicate_runs
from endoloop_worker.capsule.network import SegmentClassifier
from endoloop_worker.capsule.reading import read_study
from endoloop_worker.capsule.segmentation import segment_study
from endoloop_worker.capsule.training import LabelledStudy, TrainingSettings, train_segment_model
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.simulation.cache import cached_features
from endoloop_worker.simulation.capsule_studies import StudyFolder

_COLUMNS = ("study", "frame", "segment", "segment_score", "rank_in_segment", "reading_order")


@dataclass(frozen=True)
class SegmentedStudy:
    name: str
    features: NDArray[np.float16]
    boundaries: NDArray[np.int64]
    findings: list[tuple[int, int]]

    @property
    def labels(self) -> NDArray[np.int8]:
        """The findings are complete, so every other frame is normal."""
        return label_segments(self.boundaries, self.findings, normal=[(0, len(self.features))])


@dataclass(frozen=True)
class Reading:
    study: SegmentedStudy
    segment_scores: NDArray[np.float64]
    ranking: RankedStudy


def simulate_reading(
    train: StudyFolder,
    test: StudyFolder,
    encoder: Encoder,
    cache: Path,
    settings: TrainingSettings,
    report: Progress = ignore_progress,
) -> list[Reading]:
    """The model is finished before any test study is opened."""
    train.require_a_finding()
    studies = list(segment_folder(train, encoder, cache, part_of(report, 0, 0.45)))
    model = train_on(studies, settings, part_of(report, 0.45, 0.55))
    return read_all(model, segment_folder(test, encoder, cache, part_of(report, 0.55, 1)))


def train_on(
    studies: Iterable[SegmentedStudy],
    settings: TrainingSettings,
    report: Progress = ignore_progress,
) -> SegmentClassifier:
    labelled = [LabelledStudy(study.features, study.boundaries, study.labels) for study in studies]
    return train_segment_model(labelled, settings, report)


def read_all(model: SegmentClassifier, studies: Iterable[SegmentedStudy]) -> list[Reading]:
    return [_read(model, study) for study in studies]


def write_frames(readings: Sequence[Reading], path: Path) -> None:
    try:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(_COLUMNS)
            for reading in readings:
                writer.writerows(_frame_rows(reading))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def describe(readings: Sequence[Reading]) -> dict[str, object]:
    frames = sum(len(reading.study.features) for reading in readings)
    segments = sum(len(reading.segment_scores) for reading in readings)
    return {
        "studies": len(readings),
        "frames": frames,
        "segments": segments,
        "mean_segment_length": frames / segments,
    }


def measure(readings: Sequence[Reading]) -> dict[str, object]:
    """Pooled over the studies, against their findings."""
    labels = np.concatenate([reading.study.labels for reading in readings])
    scores = np.concatenate([reading.segment_scores for reading in readings])
    segments = score_segments(labels, scores, UNCALIBRATED_THRESHOLD)
    rankings = [reading.ranking for reading in readings]
    return {
        "findings": sum(len(ranking.findings) for ranking in rankings),
        "abnormal_segments": segments.abnormal,
        "auc": segments.auc,
        "sensitivity": segments.sensitivity,
        "specificity": segments.specificity,
        **{f"coverage_at_{k}": asdict(coverage_at(k, rankings)) for k in (1, 3, 9)},
        "recall_at_5_percent": asdict(recall_at(5, rankings)),
    }


def segment_folder(
    folder: StudyFolder, encoder: Encoder, cache: Path, report: Progress = ignore_progress
) -> Iterator[SegmentedStudy]:
    count = len(folder.sources)
    for done, (name, source) in enumerate(folder.sources.items()):
        encoding = part_of(report, done / count, (done + 1) / count)
        _, features = cached_features(source, encoder, None, cache, encoding)
        findings = folder.abnormal_ranges(name, len(features))
        yield SegmentedStudy(name, features, segment_study(features), findings)


def _read(model: SegmentClassifier, study: SegmentedStudy) -> Reading:
    boundaries = study.boundaries
    scores = read_study(model, study.features, boundaries)
    look_alikes = near_duplicate_runs(study.features)
    found = Segmentation(boundaries, look_alikes, scores.segment_scores, scores.activations)
    ranks, order = found.ranks(), found.reading_order().argsort() + 1
    ranking = RankedStudy(boundaries, ranks, order, study.findings)
    return Reading(study, scores.segment_scores, ranking)


def _frame_rows(reading: Reading) -> Iterator[tuple[object, ...]]:
    ranking = reading.ranking
    segments = segment_of_frames(ranking.boundaries)
    columns = segments, reading.segment_scores[segments], ranking.ranks, ranking.reading_order
    for frame, cells in enumerate(zip(*columns, strict=True)):
        yield reading.study.name, frame, *cells
