"""The surgical loop on Cholec80-layout folders: answer, train, predict the test videos."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.cholec80.phases import PhaseRows
from endoloop.formats.phase_names import PhaseNames
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.index import FrameIndex
from endoloop.methods import UNKNOWN
from endoloop_worker.simulation.phases_rounds import Plan, label_operations
from endoloop_worker.surgical.predictor import PhasePredictor, train_predictor
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings

EncodedVideo = tuple[FrameIndex, NDArray[np.float16]]

# Published label files often count a frame or two more than their video decodes to.
_TOLERATED_OVERHANG = 1.02


@dataclass(frozen=True)
class SimulatedProject:
    predictor: PhasePredictor
    phase_names: list[str]
    answers: int

    def predict(self, index: FrameIndex, features: NDArray[np.float16]) -> list[PhaseRows]:
        """A row per sample: online, from the whole video, and by elapsed time alone."""
        made = self.predictor.predict(features)
        return [
            PhaseRows(index.samples, [self.phase_names[phase] for phase in phases])
            for phases in (made.online, made.whole_video, made.by_elapsed_time)
        ]


@dataclass(frozen=True)
class Labels:
    """What a project may train on."""

    phases: dict[Path, NDArray[np.integer[Any]]]
    """By video: (samples,) UNKNOWN where there is no label."""
    phase_names: list[str]
    answers: int

    def with_features(self, videos: Mapping[Path, EncodedVideo]) -> list[LabelledOperation]:
        return [LabelledOperation(videos[video][1], each) for video, each in self.phases.items()]


def label_project(
    labels: Mapping[Path, PhaseRows],
    videos: Mapping[Path, EncodedVideo],
    plan: Plan,
    report: Progress = ignore_progress,
) -> Labels:
    """Ask about the videos in `labels`. Test videos never come in here."""
    names = PhaseNames()
    truth = dict(zip(labels, true_operations(labels, videos, names), strict=True))
    truth = {video: each for video, each in truth.items() if (each.phases != UNKNOWN).any()}
    labelling = label_operations(list(truth.values()), len(names.names), plan, report)
    phases = {video: each.phases for video, each in zip(truth, labelling.operations, strict=True)}
    return Labels(phases, names.names, labelling.answers)


def train_project(
    labels: Labels,
    videos: Mapping[Path, EncodedVideo],
    settings: TrainingSettings,
    report: Progress = ignore_progress,
) -> SimulatedProject:
    operations = labels.with_features(videos)
    predictor = train_predictor(operations, len(labels.phase_names), settings, report)
    return SimulatedProject(predictor, labels.phase_names, labels.answers)


def true_operations(
    labels: Mapping[Path, PhaseRows], videos: Mapping[Path, EncodedVideo], names: PhaseNames
) -> list[LabelledOperation]:
    return [
        LabelledOperation(videos[video][1], true_phases(video, rows, videos[video][0], names))
        for video, rows in labels.items()
    ]


def true_phases(
    video: Path, rows: PhaseRows, index: FrameIndex, names: PhaseNames
) -> NDArray[np.int64]:
    if (last := int(rows.frames[-1])) > index.frames * _TOLERATED_OVERHANG + 1:
        raise InputError(
            f"{video}: it has {index.frames} frames, but its phase file goes up to frame {last}. "
            "The labels seem to be for another video or another frame rate."
        )
    return names.phases_at(rows, index.samples)
