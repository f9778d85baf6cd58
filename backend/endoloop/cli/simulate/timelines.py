"""`endoloop simulate timelines`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from endoloop.cli.output import JsonFlag, print_result, progress_bar
from endoloop.cli.simulate.options import ErrorRateOption, ErrorsOption, SeedOption
from endoloop.formats.tables.intervals import read_intervals
from endoloop.kit.errors import InputError
from endoloop.methods import loop
from endoloop.methods.strategies.registry import StrategyName


def simulate_timelines(
    table: Annotated[
        Path, typer.Argument(metavar="CSV", help="A row for each video, start, end and phase.")
    ],
    answers: Annotated[
        int | None,
        typer.Option(min=1, help="For each operation.", show_default="until the search stops"),
    ] = None,
    error_rate: ErrorRateOption = 0.0,
    errors: ErrorsOption = "uniform",
    strategy: Annotated[
        StrategyName, typer.Option(help="lrtd, embedding and entropy need `simulate phases`.")
    ] = loop.STRATEGY,
    priors: Annotated[
        bool | None,
        typer.Option(
            help="Learn order and durations from the other operations' true timelines, or never.",
            show_default="from the answers to finished operations",
        ),
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Let known timelines answer a strategy's questions, and score what the answers spread to."""
    from endoloop_worker.simulation.project import Plan
    from endoloop_worker.simulation.timelines import mean_outcome, replay, sample_timelines

    plan = Plan(strategy, error_rate=error_rate, errors=errors, seed=seed)
    try:
        data = table.read_bytes()
    except OSError as error:
        raise InputError(f"{table}: cannot be read: {error.strerror}.") from error
    timelines = sample_timelines(read_intervals(data, str(table)), str(table))
    with progress_bar("Answering") as report:
        outcomes = replay(timelines, plan, answers, priors, report)

    mean = mean_outcome(list(outcomes.values()))
    result = {"strategy": strategy, "operations": len(outcomes), **asdict(mean)}
    if as_json:
        result["videos"] = {video: asdict(outcome) for video, outcome in outcomes.items()}
    print_result(result, as_json)
