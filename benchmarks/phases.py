"""What each strategy's answers teach a model, leaving out each labelled operation in turn.

python benchmarks/phases.py FOLDER [--sample-fps F] [--row NAME]...

The row `all` also shows what each part adds, excerpts, and the answers that a new operation takes.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from endoloop.cli.options import load_settings
from endoloop.cli.simulate.folders import encode_videos, training_labels
from endoloop.cli.simulate.options import DEFAULT_CACHE, CacheOption, EncoderOption
from endoloop.methods.labels import Phases, resolve
from endoloop.methods.metrics.phases import score_video
from endoloop.methods.runs import runs_of
from endoloop.methods.spreading.priors import learn_priors
from endoloop_worker.simulation.cache import calibrated_encoder
from endoloop_worker.simulation.phases import Simulation, Truth, Videos, examples
from endoloop_worker.simulation.project import Plan, Project
from endoloop_worker.surgical.decoder import Decoder
from endoloop_worker.surgical.encoder import DEFAULT_SPEC
from endoloop_worker.surgical.predictor import PhasePredictor

ROWS = {
    "all": Plan("all"),
    "guided": Plan("guided"),
    "random": Plan("random"),
    "lrtd": Plan("lrtd"),
    "even": Plan("even"),
    "guided-errors": Plan("guided", error_rate=0.05, errors="near-boundaries"),
    "random-spread": Plan("random", spread=True),
}
LABELLED, MOST_ANSWERS = 0.99, 50

Figures = Iterator[tuple[str, float]]


def trial(truth: Truth, videos: Videos, left_out: Path, plan: Plan) -> Figures:
    training = {video: phases for video, phases in truth.phases.items() if video != left_out}
    simulation = Simulation(replace(truth, phases=training), plan)
    simulation.label(videos)
    labelled = simulation.project.training_set()
    predictor = simulation.train(labelled, videos)
    features, true = videos[left_out][1], truth.phases[left_out]

    def scored(name: str, model: PhasePredictor) -> Figures:
        made = model.predict(features)
        clips = made.clips.probabilities.argmax(1)
        tracks = {"clips alone": clips, "online": made.online, "whole video": made.whole_video}
        for track, phases in tracks.items():
            scores = score_video(true, phases)
            yield f"{name}{track}", 100 * scores.accuracy
            yield f"{name}{track}, Jaccard", 100 * scores.jaccard

    yield from scored("", predictor)
    if plan.strategy != "all":
        return
    linear = deepcopy(predictor.network)
    for parameter in linear.classifier.parameters():
        parameter.data.zero_()
    decoder = Decoder.learn(examples(labelled, videos), linear)
    yield from scored("linear classifier only: ", PhasePredictor(linear, decoder))
    by_time = predictor.decoder.course.by_elapsed_time(len(true)).argmax(1)
    yield "elapsed time alone", 100 * score_video(true, by_time).accuracy
    for name, count in {"halves": 2, "thirds": 3}.items():
        parts = [predictor.predict(part) for part in np.array_split(features, count)]
        for track in ("online", "whole_video", "by_elapsed_time"):
            joined = np.concatenate([getattr(part, track) for part in parts])
            yield f"{name}: {track.replace('_', ' ')}", 100 * score_video(true, joined).accuracy

    phase_count = len(simulation.names)
    runs = {video: runs_of(phases) for video, phases in training.items()}
    priors = learn_priors(list(runs.values()), phase_count)
    for name in ("with", "without"):
        project = Project(truth.phases, phase_count, Plan(seed=plan.seed))
        project.priors_from = runs
        if name == "with":
            simulation.project = project
            project.opinions[left_out] = simulation.opinion(predictor, videos, left_out)
        project.add(left_out)
        project.label(left_out, MOST_ANSWERS)
        answers = project.labels(left_out).labels
        timelines = (
            resolve(answers[:count], len(true), phase_count, priors=priors).likeliest
            for count in range(1, MOST_ANSWERS)
        )
        yield f"answers until {LABELLED:.0%} is right, {name} the model", needed(true, timelines)


def needed(true: Phases, timelines: Iterator[Phases]) -> int:
    """`timelines` are those after one answer, after two, and so on."""
    accuracies = enumerate((score_video(true, each).accuracy for each in timelines), 1)
    return next((count for count, accuracy in accuracies if accuracy >= LABELLED), MOST_ANSWERS)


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
    spec = DEFAULT_SPEC.but(name=encoder or DEFAULT_SPEC.name, precision=load_settings().precision)
    network = calibrated_encoder(spec, next(iter(labels)), sample_fps, cache_dir)
    videos = encode_videos(network, labels, sample_fps, cache_dir)
    truth = Truth.read(labels, lambda video: videos[video][0])
    answers = answers_each * (len(truth.phases) - 1)
    print(
        network.version, "\n\n| Row | Figure | Mean | By seed | By operation |\n" + "|---" * 5 + "|"
    )
    for name in row or ROWS:
        figures = defaultdict(list)
        for seed in range(seeds):
            plan = replace(ROWS[name], answers=answers, rounds=rounds, seed=seed)
            for left_out in truth.phases:
                for figure, value in trial(truth, videos, left_out, plan):
                    figures[figure].append(value)
        for figure, values in figures.items():
            table = np.reshape(values, (seeds, -1))
            cells = [table.mean()], table.mean(1), table.mean(0)
            texts = [", ".join(f"{value:.1f}" for value in cell) for cell in cells]
            print("|", " | ".join([name, figure, *texts]), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
