"""What commands print. Only results go to standard output, so that they can be piped."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress as ProgressDisplay

from endoloop.kit.progress import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_result(result: Mapping[str, object], as_json: bool) -> None:
    print(json.dumps(result) if as_json else "\n".join(_outline(result)))


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    with ProgressDisplay(console=console, transient=True, disable=not console.is_terminal) as bars:
        bar = bars.add_task(escape(description), total=1)
        yield lambda share: bars.update(bar, completed=share)


def _outline(result: Mapping[str, object], indent: str = "") -> Iterator[str]:
    for name, value in result.items():
        if isinstance(value, Mapping):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        else:
            yield f"{indent}{name}: {round(value, 4) if isinstance(value, float) else value}"
