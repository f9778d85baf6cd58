"""`endoloop evaluate`."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from endoloop.cli.output import JsonFlag, print_result
from endoloop.formats.cholec80.folders import PHASE_FILE_ENDING, find_phase_files, read_phase_file
from endoloop.formats.phase_names import PhaseNames
from endoloop.kit.errors import InputError
from endoloop.methods import UNKNOWN
from endoloop.methods.metrics.phases import VideoScores, score_video, summarise


def evaluate(
    truth: Annotated[Path, typer.Argument(help="Folder of true NAME-phase.txt files.")],
    predicted: Annotated[Path, typer.Argument(help="Folder of predictions with the same names.")],
    as_json: JsonFlag = False,
) -> None:
    """Score each predicted row against the true phase at its frame."""
    truths, predictions = find_phase_files(truth), find_phase_files(predicted)
    if not predictions:
        raise InputError(f"{predicted}: no files named like video01{PHASE_FILE_ENDING}.")
    for video, path in predictions.items():
        if video not in truths:
            raise InputError(f"{path}: {truth} has no file of that name to score it against.")
    for video, path in truths.items():
        if video not in predictions:
            _warn(f"{path}: left out, because {predicted} has no prediction for it.")
    print_result(score_files(truths, predictions), as_json)


def score_files(truths: Mapping[str, Path], predictions: Mapping[str, Path]) -> dict[str, object]:
    """The metrics of the videos that have both files: overall, per video and per phase."""
    phases = PhaseNames()
    videos = {
        video: _score_file(truths[video], path, phases)
        for video, path in predictions.items()
        if video in truths
    }
    summary = summarise(list(videos.values()))
    return {
        **_means(summary),
        "videos": {video: _means(scores) for video, scores in videos.items()},
        "phases": {phases.names[phase]: asdict(each) for phase, each in summary.phases.items()},
    }


def _score_file(truth: Path, prediction: Path, phases: PhaseNames) -> VideoScores:
    true_rows, rows = read_phase_file(truth), read_phase_file(prediction)
    if all(map(str.isdigit, true_rows.phases)) != all(map(str.isdigit, rows.phases)):
        raise InputError(f"{prediction} and {truth}: one numbers its phases, the other names them.")
    true_phases = phases.phases_at(true_rows, rows.frames)
    unlabelled = int((true_phases == UNKNOWN).sum())
    labelled_range = f"{truth} labels only frames {true_rows.frames[0]} to {true_rows.end - 1}"
    if unlabelled == len(rows.frames):
        raise InputError(f"{prediction}: no row can be scored, because {labelled_range}.")
    if unlabelled:
        _warn(f"{prediction}: {unlabelled} of its rows left out, because {labelled_range}.")
    return score_video(true_phases, phases.phases_at(rows, rows.frames))


def _means(scores: VideoScores) -> dict[str, float]:
    return {name: value for name, value in asdict(scores).items() if name != "phases"}


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
