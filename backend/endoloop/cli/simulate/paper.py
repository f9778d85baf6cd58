"""`endoloop simulate phases --preset paper`: the published protocol, and its table."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rich.console import Console
from rich.table import Column, Table

from endoloop.cli.output import progress_bar
from endoloop.cli.simulate.folders import Folders
from endoloop.methods.strategies.registry import StrategyName

if TYPE_CHECKING:
    from endoloop_worker.simulation.thorough import Finetuning

Row = Mapping[str, object]

_METRICS = ("accuracy", "precision", "recall", "jaccard")


def follow_paper(
    folders: Folders,
    strategy: StrategyName | Literal["all"],
    answers: int | None,
    finetuning: "Finetuning",
    clip_length: int,
) -> tuple[dict[str, object], list[Row]]:
    """The last round's scores, and a row of the table for each round."""
    from endoloop_worker.simulation.phases_paper import PaperProtocol

    folders.keep_stills(finetuning.pretrained)
    protocol = PaperProtocol(
        folders.labels, strategy, answers, finetuning, folders.sample_rate, clip_length
    )
    table: list[Row] = []
    with progress_bar(f"Fine-tuning in {len(protocol.totals)} rounds") as report:
        for finished in protocol.rounds(report):
            project = finished.project
            videos = folders.encode(finished.finetuning.result, folders.test_videos.values())
            online = folders.predict(project, videos, finished.finetuning.out)["online"]
            metrics = {name: online[name] if online else None for name in _METRICS}
            share = project.answers / protocol.clips
            table.append({"share": share, "answers": project.answers, **metrics})
            _write_table(table, folders.out / "rounds.csv")
    return {"answers": project.answers, **folders.predict(project, videos, folders.out)}, table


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
