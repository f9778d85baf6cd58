"""The `endoloop` command."""

import sys

import typer

from endoloop.cli.add import add
from endoloop.cli.backup import backup, move_to_bucket, restore
from endoloop.cli.convert import convert
from endoloop.cli.evaluate import evaluate
from endoloop.cli.exchange import export_labels, import_labels
from endoloop.cli.export_dataset import export_dataset
from endoloop.cli.invite import invite
from endoloop.cli.openapi import openapi
from endoloop.cli.predict import predict
from endoloop.cli.probe import probe
from endoloop.cli.processes.serve import demo, migrate, serve
from endoloop.cli.processes.worker import worker
from endoloop.cli.round import run_round
from endoloop.cli.simulate.capsule import simulate_capsule
from endoloop.cli.simulate.phases import simulate_phases
from endoloop.cli.simulate.timelines import simulate_timelines
from endoloop.cli.simulate.tools import simulate_tools
from endoloop.kit.errors import EndoloopError
from endoloop.kit.folders import writing_privately

app = typer.Typer(
    help="A self-hosted annotation assistant for endoscopic video.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
simulate = typer.Typer(help="Would this have worked on my data?", no_args_is_help=True)
app.add_typer(simulate, name="simulate")
for command in (serve, demo, worker, migrate, backup, restore, move_to_bucket, add, invite):
    app.command()(command)
app.command("import")(import_labels)
app.command("export")(export_labels)
app.command("round")(run_round)
app.command()(export_dataset)
app.command()(convert)
app.command()(evaluate)
app.command()(predict)
simulate.command("timelines")(simulate_timelines)
simulate.command("phases")(simulate_phases)
simulate.command("tools")(simulate_tools)
simulate.command("capsule")(simulate_capsule)
app.command()(probe)
app.command()(openapi)


def main(arguments: list[str] | None = None) -> None:
    try:
        with writing_privately():
            app(arguments, prog_name="endoloop")
    except EndoloopError as error:
        sys.stderr.write(f"{error}\n")
        sys.exit(1)
