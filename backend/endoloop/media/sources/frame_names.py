"""Which files of a folder or zip are its frames, in what order, and under what numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from endoloop.kit.errors import InputError
from endoloop.media.limits import MAX_PICTURES

PICTURE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"})
_NUMBER = re.compile(r"([0-9]{1,255})")
_CLUTTER = (".", "__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")
_Folders = dict[tuple[str, ...], list[str]]


def choose_frames(paths: Iterable[str], name: str) -> list[str]:
    """The pictures of the topmost folder that has any, with 2 before 10."""
    folders: _Folders = defaultdict(list)
    for count, path in enumerate(paths, 1):
        if count > MAX_PICTURES:
            raise InputError(f"{name}: holds more files than the limit of {MAX_PICTURES:,}")
        parts = _parse(path).parts
        if is_picture(path) and not any(map(is_clutter, parts)):
            folders[parts[:-1]].append(path)
    if not folders:
        raise InputError(f"{name}: holds no frames (JPEG, PNG, BMP, TIFF or WebP files)")
    folders = _without_covers(folders)
    depth = min(map(len, folders))
    topmost = sorted(folder for folder in folders if len(folder) == depth)
    if len(topmost) > 1:
        # They may well be different patients.
        first, second = ("/".join(folder) for folder in topmost[:2])
        raise InputError(
            f"{name}: holds frames in {len(topmost)} folders, such as {first} and {second}; "
            "add each recording on its own"
        )
    return sorted(folders[topmost[0]], key=natural_order)


def is_picture(path: str) -> bool:
    return _parse(path).suffix.lower() in PICTURE_SUFFIXES


def is_clutter(name: str) -> bool:
    """Whether an operating system or a file server made this file or folder for itself."""
    return name.startswith(_CLUTTER)


def source_numbers(frames: Sequence[str]) -> Sequence[int]:
    """The last number in the names that rises from each frame to the next, else a count."""
    numbers = [_NUMBER.findall(_parse(frame).stem)[::-1] for frame in frames]
    for column in zip(*numbers, strict=False):
        values = [int(digits) for digits in column]
        if values[-1] < 2**63 and all(earlier < later for earlier, later in pairwise(values)):
            return values
    return range(len(frames))


def _without_covers(folders: _Folders) -> _Folders:
    """Among numbered frames, a picture such as logo.png is not one of them."""
    numbered = {
        folder: kept
        for folder, paths in folders.items()
        if (kept := [path for path in paths if _NUMBER.search(_parse(path).stem)])
    }
    are_most = 2 * sum(map(len, numbered.values())) > sum(map(len, folders.values()))
    return numbered if are_most else folders


def _parse(path: str) -> PurePosixPath:
    # Some Windows tools write zips with backslashes.
    return PurePosixPath(path.replace("\\", "/"))


def natural_order(path: str) -> tuple[list[str | int], str]:
    parts = _NUMBER.split(_parse(path).stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path
