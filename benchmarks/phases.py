"""What each strategy's answers teach a model, leaving out each labelled operation in turn.

python benchmarks/phases.py FOLDER [--sample-fps F] [--row NAME]...
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from endoloop.cli.simulate.folders import encode_videos, training_labels
from endoloop.cli.simulate.options import DEFAULT_CACHE, CacheOption, EncoderOption
from endoloop.methods import UNKNOWN
from endoloop.methods.encoders import RESNET_50
from endoloop.methods.metrics.phases import score_video
from endoloop_worker.simulation.phases import Simulation, Truth, Videos
from endoloop_worker.simulation.project import Plan

ROWS = {
    "all": Plan("all"),
    "guided": Plan("guided"),
    "random": Plan("random"),
    "lrtd": Plan("lrtd"),
    "even": Plan("even"),
    "guided-errors": Plan("guided", error_rate=0.05, errors="near-boundaries"),
    "random-spread": Plan("random", spread=True),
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


def trial(truth: Truth, videos: Videos, left_out: Path, plan: Plan) -> list[float]:
    training = {video: phases for video, phases in truth.phases.items() if video != left_out}
    simulation = Simulation(replace(truth, phases=training), plan)
    simulation.label(videos)
    labelled = simulation.project.training_set()
    made = simulation.train(labelled, videos).predict(videos[left_out][1])
    online, whole_video, by_time = (
        score_video(truth.phases[left_out], each)
        for each in (made.online, made.whole_video, made.by_elapsed_time)
    )
    given, true = (
        np.concatenate([part[each] for each in labelled]) for part in (labelled, training)
    )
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
    answers_each: int = 30,
    row: Annotated[list[str] | None, typer.Option(help=", ".join(ROWS))] = None,
    encoder: EncoderOption = None,
    cache_dir: CacheOption = DEFAULT_CACHE,
) -> None:
    labels = training_labels(folder)
    videos = encode_videos(encoder or RESNET_50, labels, sample_fps, cache_dir)
    truth = Truth.read(labels, lambda video: videos[video][0])
    answers = answers_each * (len(truth.phases) - 1)
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for name in row or ROWS:
        plan = replace(ROWS[name], answers=answers, rounds=rounds)
        results = 100 * np.array(
            [
                [trial(truth, videos, each, replace(plan, seed=seed)) for each in truth.phases]
                for seed in range(seeds)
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
