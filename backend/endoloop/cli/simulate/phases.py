"""`endoloop simulate phases`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from endoloop.cli.options import load_settings
from endoloop.cli.output import JsonFlag, print_result, progress_bar
from endoloop.cli.simulate.folders import Folders
from endoloop.cli.simulate.options import (
    DEFAULT_CACHE,
    CacheOption,
    EncoderOption,
    ErrorRateOption,
    ErrorsOption,
    MaxStepsOption,
    SeedOption,
    ThoroughFlag,
    check_max_steps,
)
from endoloop.cli.simulate.paper import follow_paper, print_table
from endoloop.kit.errors import InputError
from endoloop.methods import loop
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName

if TYPE_CHECKING:
    from endoloop_worker.simulation.phases import Finetuning
    from endoloop_worker.simulation.project import Plan

_ROUNDS = 5


def simulate_phases(
    train: Annotated[Path, typer.Option(help="Folder with videos/ and phase_annotations/.")],
    test: Annotated[Path, typer.Option(help="The same; its labels are optional, and only score.")],
    out: Annotated[Path, typer.Option(help="Gets online/, offline/ and model/.")],
    strategy: Annotated[
        Literal[StrategyName, "all"] | None,
        typer.Option(
            help="How clips are chosen.", show_default=f"{loop.STRATEGY}; for the paper, lrtd"
        ),
    ] = None,
    answers: Annotated[
        int | None,
        typer.Option(min=2, help="In all.", show_default="all that a project asks for"),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, help="Each but the first has a new model.", show_default=f"{_ROUNDS}"),
    ] = None,
    avoid_overlap: Annotated[
        bool | None,
        typer.Option(
            "--avoid-overlap/--allow-overlap", help="The paper allows it.", show_default="avoid"
        ),
    ] = None,
    spread: Annotated[
        bool, typer.Option("--spread", help="Spread any strategy's answers, as guided does.")
    ] = False,
    error_rate: ErrorRateOption = 0.0,
    errors: ErrorsOption = "uniform",
    sample_fps: Annotated[
        float, typer.Option(min=0.001, help="Samples a second.")
    ] = loop.SAMPLE_RATE,
    clip_length: Annotated[int, typer.Option(min=1, help="Samples a clip.")] = loop.CLIP_LENGTH,
    seed: SeedOption = 0,
    encoder: EncoderOption = None,
    thorough: ThoroughFlag = False,
    preset: Annotated[
        Literal["endoloop", "paper"],
        typer.Option(
            help="paper: 10% of the clips a round, up to 50% or --answers, fine-tuning each time.",
            rich_help_panel="Fine-tuning",
        ),
    ] = "endoloop",
    max_steps: MaxStepsOption = None,
    cache_dir: CacheOption = DEFAULT_CACHE,
    as_json: JsonFlag = False,
) -> None:
    """Let the training labels answer a strategy's questions, then predict the test videos."""
    paper = preset == "paper"
    strategy = strategy or ("lrtd" if paper else loop.STRATEGY)
    check_max_steps(max_steps, thorough or paper)
    if strategy == "all" and error_rate:
        raise InputError("--strategy all asks no questions, so it takes no --error-rate.")
    departures = {
        f"--strategy {strategy}": strategy != "all" and STRATEGIES[strategy].follows_up,
        "--rounds": rounds,
        "--avoid-overlap": avoid_overlap,
        "--spread": spread,
        "--error-rate": error_rate,
    }
    if paper and (given := [option for option, value in departures.items() if value]):
        raise InputError(f"--preset paper is a fixed protocol, so it takes no {given[0]}.")
    folders = Folders(train, test, out, sample_fps, cache_dir)

    from endoloop_worker.simulation.phases import Finetuning
    from endoloop_worker.simulation.project import Plan
    from endoloop_worker.surgical.encoder import DEFAULT_SPEC
    from endoloop_worker.training.schedule import Schedule

    spec = EncoderSpec(name=RESNET_50) if paper else DEFAULT_SPEC
    spec = spec.but(name=encoder or spec.name, precision=load_settings().precision)
    finetuning = Finetuning(spec, Schedule(seed, most_steps=max_steps), out, cache_dir)
    plan = Plan(
        strategy,
        answers,
        rounds or _ROUNDS,
        avoid_overlap=not paper and avoid_overlap is not False,
        spread=spread,
        error_rate=error_rate,
        errors=errors,
        clip_length=clip_length,
        seed=seed,
    )
    result = {"strategy": strategy, "out": str(out)}
    if not paper:
        print_result({**result, **_follow_plan(folders, plan, finetuning, thorough)}, as_json)
        return
    scores, table = follow_paper(folders, plan, finetuning)
    if as_json:
        print_result({**result, **scores, "rounds": table}, as_json)
    else:
        print_table(table)


def _follow_plan(
    folders: Folders, plan: "Plan", finetuning: "Finetuning", thorough: bool
) -> dict[str, object]:
    from endoloop_worker.simulation.phases import Simulation, Truth

    # Every video is read before training, so that an unreadable one stops the run early.
    if thorough:
        folders.keep_stills(finetuning.pretrained)
    videos = folders.encode(finetuning.pretrained, folders.labels if thorough else folders.videos)
    simulation = Simulation(Truth.read(folders.labels, lambda video: videos[video][0]), plan)
    with progress_bar("Labelling") as report:
        simulation.label(videos, report)
    if thorough:
        with progress_bar("Fine-tuning") as report:
            simulation.finetune(finetuning, folders.sample_rate, report)
        videos = folders.encode(finetuning.result, folders.videos)
    with progress_bar("Training") as report:
        predictor = simulation.train(simulation.project.training_set(), videos, report)
    scores = folders.predict(simulation, predictor, videos, folders.out)
    spec = finetuning.result if thorough else finetuning.pretrained
    folders.write_model(simulation, predictor, spec, tuned=thorough)
    return {"answers": simulation.project.answers, **scores}
