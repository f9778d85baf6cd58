"""What the `endoloop simulate` commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from endoloop.kit.errors import InputError
from endoloop.kit.folders import cache_folder

DEFAULT_CACHE = cache_folder()

SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Makes a run repeatable.")]
ErrorRateOption = Annotated[
    float, typer.Option(min=0, max=1, help="The share of answers that are wrong.")
]
ErrorsOption = Annotated[
    Literal["uniform", "near-boundaries"], typer.Option(help="Where wrong answers fall.")
]
CacheOption = Annotated[Path, typer.Option(help="Keeps features and stills between runs.")]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        envvar="ENDOLOOP_ENCODER",
        help="A timm or hf-hub: name, a timm folder or a file of weights.",
        show_default="DINOv2-S",
    ),
]
ThoroughFlag = Annotated[
    bool,
    typer.Option(
        "--thorough",
        help="Fine-tune the encoder too: hours on a CPU. Run it again to resume.",
        rich_help_panel="Fine-tuning",
    ),
]
MaxStepsOption = Annotated[
    int | None,
    typer.Option(min=2, help="Shortens each fine-tuning to this.", rich_help_panel="Fine-tuning"),
]


def check_max_steps(max_steps: int | None, finetunes: bool) -> None:
    if max_steps and not finetunes:
        raise InputError("--max-steps shortens fine-tuning, so it needs --thorough.")


def prepare_output(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot write here: {error.strerror}.") from error
    return folder
