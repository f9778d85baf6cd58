"""What is wrong with single rows: collected, so that one look shows all that needs fixing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from endoloop.kit.errors import InputError

_MOST_SHOWN = 10


@dataclass(frozen=True)
class Problem:
    """An unreadable row is missing from the file's labels. Both rows of an overlap are there."""

    line: int
    message: str  # a sentence that names neither the file nor its own line
    kind: Literal["unreadable", "overlap"] = "unreadable"
    video: str | None = None


class RowError(Exception):
    """Becomes a Problem, where the row's line is known."""


def refuse(problems: Sequence[Problem], name: str, row: str = "line") -> None:
    """For callers that have no preview in which to show problems."""
    if not problems:
        return
    in_order = sorted(problems, key=lambda problem: problem.line)
    lines = [f"{name}, {row} {each.line}: {each.message}" for each in in_order[:_MOST_SHOWN]]
    if len(problems) > _MOST_SHOWN:
        lines.append(f"{name}: and {len(problems) - _MOST_SHOWN:,} more.")
    raise InputError("\n".join(lines))
