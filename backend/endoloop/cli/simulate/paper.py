"""`endoloop simulate phases --preset paper`: the published protocol, and its table."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Column, Table

from endoloop.cli.output import progress_bar
from endoloop.cli.simulate.folders import Folders
from endoloop.methods import UNKNOWN

if TYPE_CHECKING:
    from endoloop_worker.simulation.phases import Finetuning
    from endoloop_worker.simulation.project import Plan

Row = Mapping[str, object]

_METRICS = ("accuracy", "precision", "recall", "jaccard")


def follow_paper(
    folders: Folders, plan: "Plan", finetuning: "Finetuning"
) -> tuple[dict[str, object], list[Row]]:
    """The last round's scores, and a row of the table for each round."""
    from endoloop_worker.simulation.paper import answer_totals, paper_rounds
    from endoloop_worker.simulation.phases import Simulation, Truth

    truth = Truth.read(folders.labels, folders.keep_stills(finetuning.pretrained).__getitem__)
    simulation = Simulation(truth, plan, only_phases=True)
    clips = sum(int((phases != UNKNOWN).sum()) for phases in truth.phases.values())
    totals = [clips] if plan.strategy == "all" else answer_totals(clips, plan.answers)
    table: list[Row] = []
    with progress_bar(f"Fine-tuning in {len(totals)} rounds") as report:
        for predictor, tuning in paper_rounds(
            simulation, totals, finetuning, folders.sample_rate, folders.encode, report
        ):
            videos = folders.encode(tuning.result, folders.test_videos.values())
            online = folders.predict(simulation, predictor, videos, tuning.out)["online"]
            metrics = {name: online[name] if online else None for name in _METRICS}
            answers = simulation.project.answers
            table.append({"share": answers / clips, "answers": answers, **metrics})
            _write_table(table, folders.out / "rounds.csv")
    scores = folders.predict(simulation, predictor, videos, folders.out)
    folders.write_model(simulation, predictor, tuning.result, tuned=True)
    return {"answers": answers, **scores}, table


def _write_table(rows: Sequence[Row], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def print_table(rows: Sequence[Row]) -> None:
    table = Table(*(Column(name.capitalize(), justify="right") for name in rows[0]), box=None)
    for row in rows:
        rates = ("no labels" if row[name] is None else f"{row[name]:.2%}" for name in _METRICS)
        table.add_row(f"{row['share']:.0%}", str(row["answers"]), *rates)
    Console().print(table)
