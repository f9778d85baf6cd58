"""How much label files may hold. Each limit is checked before the memory would be spent."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from endoloop.kit.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_JSON_BYTES = 50 * MEGABYTE
MAX_JSON_CONTAINERS = 2_000_000
MAX_ZIP_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ZIP_FILES = 2000
MAX_LINE_BYTES = MEGABYTE
MAX_ROWS = 2_000_000
MAX_ROWS_IN_ALL = 10_000_000
MAX_COLUMNS = 128
MAX_CELLS = 20_000_000
MAX_LABELS = 500_000
LONGEST_NAME = 255
LONGEST_PATH = LONGEST_MESSAGE = 1000
LONGEST_S = 48 * 3600
MAX_WRITTEN_FRAMES = MAX_ROWS
MAX_WRITTEN_FRAMES_IN_ALL = 20_000_000
MAX_WRITTEN_BYTES = 500 * MEGABYTE
FASTEST_FPS = 1000

_Label = TypeVar("_Label")


def require_size(size: int, most: int, what: str) -> None:
    """`what` opens the message, as in "labels.zip: it unpacks to"."""
    if size > most:
        raise InputError(f"{what} more than {most // MEGABYTE:,} MB, which is the limit.")


def require_count(count: int, most: int, things: str, what: str) -> None:
    if count > most:
        raise InputError(f"{what} more than {most:,} {things}, which is the limit.")


def few(labels: Iterable[_Label], name: str) -> list[_Label]:
    """Refuses before more than the limit have been made."""
    taken = list(islice(labels, MAX_LABELS + 1))
    require_count(len(taken), MAX_LABELS, "labels", f"{name}:")
    return taken


def require_short(name: str, what: str, most: int = LONGEST_NAME) -> None:
    """`what` opens the message, as in "labels.csv, line 3: the rater"."""
    require_count(len(name), most, "characters", f"{what} “{name[:20]}…” has")


def shortened(text: str, most: int = LONGEST_MESSAGE) -> str:
    """For what is only shown. A name that is cut stays too long to be taken."""
    return text if len(text) <= most else f"{text[:most]}…"
