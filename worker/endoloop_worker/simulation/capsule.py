"""The capsule loop on folders: train on one folder's findings, then read another's studies."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods.segments import Segmentation, segment_of_frames
from endoloop_worker.capsule import judging, loop
from endoloop_worker.capsule.loop import Study
from endoloop_worker.capsule.training import TrainingSettings
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.simulation.cache import cached_features, cached_stills
from endoloop_worker.simulation.capsule_studies import StudyFolder
from endoloop_worker.training.examples import StudyStills

_COLUMNS = ("study", "frame", "segment", "segment_score", "rank_in_segment", "reading_order")


def simulate_reading(
    train: StudyFolder,
    test: StudyFolder,
    encoder: Encoder,
    cache: Path,
    settings: TrainingSettings,
    report: Progress = ignore_progress,
) -> dict[str, Study]:
    """The test studies by name. The model is finished before any of them is encoded."""
    studies = list(segment_folder(train, encoder, cache, part_of(report, 0, 0.45)))
    model = loop.train(studies, settings, part_of(report, 0.45, 0.55))
    unread = segment_folder(test, encoder, cache, part_of(report, 0.55, 1))
    return {name: loop.read(model, each) for name, each in zip(test.sources, unread, strict=True)}


def segment_folder(
    folder: StudyFolder, encoder: Encoder, cache: Path, report: Progress = ignore_progress
) -> Iterator[Study]:
    count = len(folder.sources)
    for done, (name, source) in enumerate(folder.sources.items()):
        encoding = part_of(report, done / count, (done + 1) / count)
        _, features = cached_features(source, encoder, None, cache, encoding)
        yield loop.segment(features, folder.labels(name, len(features)))


def with_stills(
    folder: StudyFolder, frozen: Encoder, cache: Path, report: Progress = ignore_progress
) -> list[StudyStills]:
    """To fine-tune on. The `frozen` encoder's features cut the segments."""
    packs = [cached_stills(source, None, cache)[1] for source in folder.sources.values()]
    studies = zip(packs, segment_folder(folder, frozen, cache, report), strict=True)
    return [StudyStills(pack, study.boundaries, study.labels) for pack, study in studies]


def write_frames(studies: Mapping[str, Study], path: Path) -> None:
    try:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(_COLUMNS)
            for name, study in studies.items():
                writer.writerows(_frame_rows(name, study.reading))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def describe(studies: Sequence[Study]) -> dict[str, object]:
    lengths = np.concatenate([np.diff(study.boundaries) for study in studies])
    return {
        "studies": len(studies),
        "frames": int(lengths.sum()),
        "segments": len(lengths),
        "mean_segment_length": float(lengths.mean()),
    }


def measure(studies: Sequence[Study]) -> dict[str, object]:
    """As in a project with no validation study, the flags are uncalibrated."""
    judgement = judging.judge(studies, threshold=None)
    return {
        "findings": sum(map(len, judgement.flagged.values())),
        "abnormal_segments": judgement.segments.abnormal,
        "auc": judgement.segments.auc,
        "sensitivity": judgement.segments.sensitivity,
        "specificity": judgement.segments.specificity,
        **{f"coverage_at_{k}": asdict(judgement.coverage[k]) for k in (1, 3, 9)},
        "recall_at_5_percent": asdict(judgement.recall_at_5_percent),
    }


def _frame_rows(name: str, reading: Segmentation) -> Iterator[tuple[object, ...]]:
    segments = segment_of_frames(reading.boundaries)
    columns = segments, np.asarray(reading.scores)[segments], reading.ranks(), reading.turns()
    for frame, cells in enumerate(zip(*columns, strict=True)):
        yield name, frame, *cells
