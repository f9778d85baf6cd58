"""Where Endoloop keeps things by default, and that no other user of the machine may open them."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from endoloop.kit import keys

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def default_data_folder() -> Path:
    """Before 0.4.0 it lay in the current folder, and an installation that is there stays."""
    earlier = Path("endoloop-data")
    is_there = any((earlier / key).exists() for key in (keys.INSTALLATION_ID, keys.MOVED_ID))
    return earlier if is_there else platformdirs.user_data_path("endoloop")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("endoloop")


@contextmanager
def writing_privately() -> Iterator[None]:
    """Around a whole command. It holds for libraries and child processes too."""
    _close(cache_folder())
    mask = os.umask(_OTHERS)
    try:
        yield
    finally:
        os.umask(mask)


def close_data_folder(folder: Path) -> None:
    """Also what an earlier release left open. A folder that has other uses stays as it is."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    entries = [path for path in folder.iterdir() if path.name != "lost+found"]
    own = [path for path in entries if any(map(path.match, keys.TOP_LEVEL))]
    is_shared = len(own) < len(entries) or folder.stat().st_mode & stat.S_ISVTX
    for path in own if is_shared else [*own, folder]:
        _close(path)


def _close(path: Path) -> None:
    # A mount may belong to another user. What is written in it is closed all the same.
    with suppress(OSError):
        if (mode := path.stat().st_mode) & _OTHERS:
            path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
