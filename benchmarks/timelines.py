"""Boundary search beside even and random questions on known timelines, as a Markdown table.

python benchmarks/timelines.py CSV --answers 20 --answers 30 [--noisy-answers 40]

Each cell is the share of seconds labelled right. In brackets is the same for every second
operation alone: on the published files, the half that had no say in the constants.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from endoloop.formats.tables.intervals import read_intervals
from endoloop.methods.labels import Phases
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName
from endoloop_worker.simulation.project import Plan
from endoloop_worker.simulation.timelines import mean_outcome, replay, sample_timelines

ERROR_RATE = 0.05
COLUMNS: dict[str, tuple[StrategyName, bool | None]] = {
    "guided": ("guided", None),
    "guided, no priors": ("guided", False),
    "even": ("even", None),
    "random": ("random", None),
}


def cell(
    timelines: Mapping[str, Phases], plan: Plan, answers: int | None, priors: bool | None
) -> str:
    outcomes = list(replay(timelines, plan, answers, priors).values())
    whole, held_out = mean_outcome(outcomes), mean_outcome(outcomes[1::2] or outcomes)
    text = f"{100 * whole.accuracy:.1f} ({100 * held_out.accuracy:.1f})"
    if answers is None:
        return f"{text} after {whole.answers:.0f}, claims {100 * whole.confidence:.1f}"
    return text


def main(
    table: Path, answers: Annotated[list[int], typer.Option()], noisy_answers: int = 40
) -> None:
    timelines = sample_timelines(read_intervals(table.read_bytes(), str(table)), str(table))
    noisy = Plan(error_rate=ERROR_RATE)
    rows = [
        *((str(count), Plan(), count) for count in answers),
        (f"{noisy_answers}, {ERROR_RATE:.0%} wrong", noisy, noisy_answers),
        (
            f"{noisy_answers}, wrong near boundaries",
            replace(noisy, errors="near-boundaries"),
            noisy_answers,
        ),
        ("until it stops", Plan(), None),
    ]
    print(f"| Answers | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for title, plan, count in rows:
        cells = [
            cell(timelines, replace(plan, strategy=strategy), count, priors)
            if count or STRATEGIES[strategy].follows_up
            else ""
            for strategy, priors in COLUMNS.values()
        ]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
