"""What each strategy's answers teach a model, leaving out each labelled operation in turn.

python benchmarks/phases.py FOLDER [--sample-fps F] [--row NAME]...
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from endoloop.cli.simulate.folders import encoding, training_labels
from endoloop.cli.simulate.options import DEFAULT_CACHE, CacheOption, EncoderOption
from endoloop.cli.simulate.phases import ANSWERS_PER_OPERATION
from endoloop.formats.phase_names import PhaseNames
from endoloop.methods import UNKNOWN
from endoloop.methods.metrics.phases import score_video
from endoloop_worker.simulation.phases import true_operations
from endoloop_worker.simulation.phases_rounds import Plan, label_operations
from endoloop_worker.surgical.predictor import train_predictor
from endoloop_worker.surgical.training import LabelledOperation, TrainingSettings

ROWS = {
    "all": Plan("all", 0),
    "guided": Plan("guided", 0),
    "random": Plan("random", 0),
    "lrtd": Plan("lrtd", 0),
    "even": Plan("even", 0),
    "guided-errors": Plan("guided", 0, error_rate=0.05, errors="near-boundaries"),
    "random-spread": Plan("random", 0, spread=True),
}
HEADINGS = (
    "Row",
    "Online",
    "By seed",
    "Whole video",
    "By seed",
    "By operation",
    "Elapsed time alone",
    "Jaccard online, whole video",
    "Samples labelled, of which right",
)


def trial(truth: list[LabelledOperation], left_out: int, phases: int, plan: Plan) -> list[float]:
    training, test = truth[:left_out] + truth[left_out + 1 :], truth[left_out]
    labelled = label_operations(training, phases, plan).operations
    made = train_predictor(labelled, phases, plan.training).predict(test.features)
    online, whole_video, by_time = (
        score_video(test.phases, each)
        for each in (made.online, made.whole_video, made.by_elapsed_time)
    )
    given, true = (np.concatenate([each.phases for each in part]) for part in (labelled, training))
    return [
        *(online.accuracy, whole_video.accuracy, by_time.accuracy),
        *(online.jaccard, whole_video.jaccard),
        *(np.mean(given != UNKNOWN), np.mean((given == true)[given != UNKNOWN])),
    ]


def main(
    folder: Path,
    sample_fps: float = 1.0,
    seeds: int = 3,
    rounds: int = 3,
    row: Annotated[list[str] | None, typer.Option(help=", ".join(ROWS))] = None,
    encoder: EncoderOption = None,
    cache_dir: CacheOption = DEFAULT_CACHE,
) -> None:
    labels, names = training_labels(folder), PhaseNames()
    encode = encoding(encoder, sample_fps, cache_dir)
    truth = true_operations(labels, {video: encode(video) for video in labels}, names)
    answers = ANSWERS_PER_OPERATION * (len(truth) - 1)
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for name in row or ROWS:
        plans = [
            replace(
                ROWS[name], answers=answers, rounds=rounds, training=TrainingSettings(seed=seed)
            )
            for seed in range(seeds)
        ]
        results = 100 * np.array(
            [
                [trial(truth, left_out, len(names.names), plan) for left_out in range(len(truth))]
                for plan in plans
            ]
        )
        mean, by_seed, by_operation = results.mean((0, 1)), results.mean(1).T, results.mean(0).T
        cells = (
            *(mean[:1], by_seed[0], mean[1:2], by_seed[1], by_operation[1]),
            *(mean[2:3], mean[3:5], mean[5:]),
        )
        figures = [", ".join(f"{value:.1f}" for value in cell) for cell in cells]
        print("|", " | ".join([name, *figures]), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
