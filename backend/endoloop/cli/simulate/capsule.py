"""`endoloop simulate capsule`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from endoloop.cli.options import load_settings
from endoloop.cli.output import JsonFlag, print_result, progress_bar
from endoloop.cli.simulate.options import (
    DEFAULT_CACHE,
    CacheOption,
    EncoderOption,
    MaxStepsOption,
    SeedOption,
    ThoroughFlag,
    check_max_steps,
    prepare_output,
)
from endoloop.methods.encoders import EncoderSpec

_PAPER_ENCODER = "vgg19.tv_in1k"

_paper_option = partial(typer.Option, rich_help_panel="The paper's options")


def simulate_capsule(
    train: Annotated[
        Path, typer.Option(help="Studies (frame folders, zips or videos) and their findings.csv.")
    ],
    test: Annotated[
        Path, typer.Option(help="The same; its findings are optional, and only score.")
    ],
    out: Annotated[Path, typer.Option(help="Every test frame is listed in OUT/frames.csv.")],
    seed: SeedOption = 0,
    encoder: EncoderOption = None,
    aggregation: Annotated[
        Literal["lstm", "gru", "mean", "max"],
        _paper_option(help="How a frame gathers its neighbours."),
    ] = "lstm",
    edges: Annotated[
        Literal["cosine", "correlation", "euclidean", "nearest"],
        _paper_option(help="How strongly two frames are joined."),
    ] = "cosine",
    readout: Annotated[
        Literal["attention", "mean", "sum", "max"],
        _paper_option(help="How frames make a segment's score."),
    ] = "attention",
    layers: Annotated[int, _paper_option(min=0, max=8, help="Graph layers; 0 is no graph.")] = 2,
    preset: Annotated[
        Literal["endoloop", "vgg19"],
        _paper_option(help="vgg19 sees the whole last layer of VGG-19, or of --encoder."),
    ] = "endoloop",
    thorough: ThoroughFlag = False,
    max_steps: MaxStepsOption = None,
    cache_dir: CacheOption = DEFAULT_CACHE,
    as_json: JsonFlag = False,
) -> None:
    """Train on the training studies' segment labels, then read the test studies."""
    from endoloop.cli.simulate.overlap import require_apart
    from endoloop_worker.simulation.capsule_studies import open_study_folder

    check_max_steps(max_steps, thorough)
    training_studies, test_studies = open_study_folder(train), open_study_folder(test)
    training_studies.require_a_finding()
    require_apart(training_studies.sources.values(), test_studies.sources.values())
    prepare_output(out)

    # Only now, so that a mistake in the input is reported before torch has loaded.
    from endoloop_worker.capsule.architecture import Architecture
    from endoloop_worker.capsule.encoder import DEFAULT_SPEC
    from endoloop_worker.capsule.finetuning import finetune_on_studies
    from endoloop_worker.capsule.training import TrainingSettings
    from endoloop_worker.encoders.encoder import Encoder
    from endoloop_worker.simulation import capsule
    from endoloop_worker.training.schedule import Schedule

    architecture = Architecture(
        aggregation=aggregation, edges=edges, readout=readout, layers=layers
    )
    settings = TrainingSettings(seed, architecture)
    whole_network = preset == "vgg19"
    encoder = encoder or (_PAPER_ENCODER if whole_network else DEFAULT_SPEC.name)
    spec = EncoderSpec(name=encoder) if whole_network else DEFAULT_SPEC
    spec = spec.but(name=encoder, precision=load_settings().precision)
    network = Encoder(spec)
    if whole_network:
        settings = replace(settings, fewest_features=network.width)
    if thorough:
        with progress_bar("Segmenting") as report:
            examples = capsule.with_stills(training_studies, network, cache_dir, report)
        with progress_bar("Fine-tuning") as report:
            finetune_on_studies(
                encoder,
                examples,
                Schedule(seed, most_steps=max_steps),
                checkpoints=out,
                out=out / "encoder",
                report=report,
                whole_network=whole_network,
            )
        network = Encoder(spec.but(name=str(out / "encoder")))
    with progress_bar("Encoding, training and reading") as report:
        read = capsule.simulate_reading(
            training_studies, test_studies, network, cache_dir, settings, report
        )
    capsule.write_frames(read, out / "frames.csv")
    studies = list(read.values())
    measured = {} if test_studies.findings is None else capsule.measure(studies)
    learned = {"lesion_types": training_studies.lesion_types()}
    print_result({"out": str(out), **learned, **capsule.describe(studies), **measured}, as_json)
