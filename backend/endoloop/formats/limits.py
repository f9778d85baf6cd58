"""How much a label file may hold. Anything larger is refused before it is parsed."""

from endoloop.kit.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_JSON_BYTES = 50 * MEGABYTE
MAX_ZIP_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ZIP_FILES = 2000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 128
LONGEST_S = 48 * 3600
MAX_WRITTEN_FRAMES = MAX_ROWS
FASTEST_FPS = 1000


def require_size(size: int, most: int, what: str) -> None:
    """`what` opens the message, as in "labels.zip: it unpacks to"."""
    if size > most:
        raise InputError(f"{what} more than {most // MEGABYTE:,} MB, which is the limit.")
