"""Options shared by the commands that work on an installation."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from endoloop.kit.errors import InputError
from endoloop.kit.settings import Settings

DataDir = Annotated[
    Path | None,
    typer.Option(help="Where videos and the embedded database live.", file_okay=False),
]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]
EncoderName = Annotated[
    str | None,
    typer.Option(
        "--encoder", help="For new projects: a timm name, or a folder or file of weights."
    ),
]
ProjectName = Annotated[str, typer.Argument(metavar="PROJECT", help="The project's name.")]


def load_settings(**options: object) -> Settings:
    """Options that were given override the environment."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"ENDOLOOP_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from error
