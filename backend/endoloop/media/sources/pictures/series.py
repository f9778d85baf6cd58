"""Which files of a folder or zip are its frames."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import IO, NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError  # noqa: N812

from endoloop.kit.errors import FootageError
from endoloop.media.frames import RULES
from endoloop.media.limits import MAX_PICTURES
from endoloop.media.sources import frame_names as names
from endoloop.media.sources.dicom.header import discreetly, is_dicom, read_header
from endoloop.media.sources.pictures.pages import count_pages

Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
UNREADABLE = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, ZlibError)

_STRAYS_PER_FRAME = 0.1
"""A series of at most this share of the longest is no rival to it."""
_MOST_NAMED = 20


@dataclass(frozen=True)
class Series:
    paths: Sequence[str]
    numbers: Sequence[int]
    left_out: Sequence[str] = ()
    """The other pictures, in words."""


class _Candidate(NamedTuple):
    paths: list[str]
    frames: int
    numbers: Sequence[int] | None = None

    @property
    def folder(self) -> tuple[str, ...]:
        return names.parse(self.paths[0]).parts[:-1]

    @property
    def rank(self) -> tuple[int, int]:
        return names.companion_words(self.paths[0]), len(self.folder)

    def __str__(self) -> str:
        first, last, count = self.paths[0], self.paths[-1], len(self.paths)
        return first if count == 1 else f"{first} to {last} ({count:,} files)"


class _Instance(NamedTuple):
    series: str
    number: int
    frames: int


def choose_series(paths: Iterable[str], name: str, open_file: Opener, rules: int = RULES) -> Series:
    """The one that is plausible: long enough, in the topmost folder, and not called masks."""
    pictures, others = [], []
    for count, path in enumerate(paths, 1):
        if count > MAX_PICTURES:
            raise FootageError(name, f"holds more files than the limit of {MAX_PICTURES:,}")
        if path.endswith(("/", "\\")) or any(map(names.is_clutter, names.parse(path).parts)):
            continue
        if names.is_picture(path):
            pictures.append(path)
        elif names.may_be_dicom(path):
            others.append(path)
    if rules == 1 and pictures:
        return _by_first_rules(pictures)
    found = _picture_series(sorted(pictures), open_file) + _dicom_series(others, name, open_file)
    if not found:
        raise FootageError(name, "holds no frames (JPEG, PNG, BMP, TIFF, WebP or DICOM files)")
    chosen, *rivals = _plausible(found)
    if rivals:
        discreet = "it holds several series of frames; add each recording on its own"
        raise FootageError(name, _question([chosen, *rivals]), discreet)
    left_out = [str(each) for each in found if each is not chosen]
    if len(left_out) > _MOST_NAMED:
        left_out[_MOST_NAMED:] = [f"{len(left_out) - _MOST_NAMED:,} more"]
    return Series(chosen.paths, chosen.numbers or names.source_numbers(chosen.paths), left_out)


def _plausible(found: list[_Candidate]) -> list[_Candidate]:
    longest = max(each.frames for each in found)
    too_few = max(_STRAYS_PER_FRAME * longest, min(longest - 1, 1))
    best = min((each for each in found if each.frames > too_few), key=lambda each: each.rank)
    # However short, a series in a folder of its own was put there as a recording.
    return [
        each
        for each in found
        if each.rank == best.rank
        and (each.frames > too_few or (each.frames > 1 and each.folder != best.folder))
    ]


def _question(rivals: list[_Candidate]) -> str:
    """They may well be different patients."""
    folders = sorted({"/".join(each.folder) for each in rivals})
    if len(folders) > 1:
        return (
            f"holds frames in {len(folders)} folders, such as {folders[0]} and {folders[1]}; "
            "add each recording on its own"
        )
    first, second, *more = sorted(rivals, key=lambda each: -each.frames)
    return (
        f"holds {len(rivals):,} series of frames{', such as' if more else ':'} {first}, and "
        f"{second}. Which is the recording? Put it in a folder of its own, and add that. "
        "If they are parts of one, give each a folder, and join them"
    )


def _picture_series(paths: list[str], open_file: Opener) -> list[_Candidate]:
    """A TIFF file of several pages is a series by itself."""
    stacks = {}
    for path in filter(names.is_named_tiff, paths):
        with suppress(*UNREADABLE), open_file(path) as file:
            if (pages := count_pages(file)) > 1:
                stacks[path] = _Candidate([path], pages)
    single = (path for path in paths if path not in stacks)
    return [
        _Candidate(series, len(series))
        for folder in names.grouped(single, lambda path: names.parse(path).parent)
        for series in names.series_by_name(folder)
    ] + list(stacks.values())


def _dicom_series(paths: list[str], name: str, open_file: Opener) -> list[_Candidate]:
    """By their tags, as an archive's file names tell nothing. A cine is a series by itself."""
    instances = {}
    for path in sorted(paths, key=names.natural_order):
        try:
            with open_file(path) as file:
                if is_dicom(file) or names.parse(path).suffix.lower() in names.DICOM_SUFFIXES:
                    instances[path] = _instance(file, path)
        except UNREADABLE as error:
            discreet = "one of its files cannot be read"
            raise FootageError(name, f"cannot read {path}: {error}", discreet) from error
    with_pictures = (path for path, each in instances.items() if each.frames)
    found = []
    for files in names.grouped(with_pictures, lambda path: instances[path].series):
        files.sort(key=lambda path: instances[path].number)
        numbers = names.rising_numbers([str(instances[path].number) for path in files])
        found.append(_Candidate(files, sum(instances[path].frames for path in files), numbers))
    return found


def _instance(file: IO[bytes], path: str) -> _Instance:
    header = read_header(file)
    with discreetly():
        series = path if header.is_cine else str(header.tags.get("SeriesInstanceUID"))
        return _Instance(series, max(int(header.tags.get("InstanceNumber") or 0), 0), header.frames)


def _by_first_rules(pictures: list[str]) -> Series:
    """All pictures of the topmost folder; only the numbered ones, where those are most."""
    numbered = list(filter(names.is_numbered, pictures))
    folders = names.grouped(
        numbered if 2 * len(numbered) > len(pictures) else pictures,
        lambda path: names.parse(path).parent,
    )
    topmost = min(folders, key=lambda folder: len(names.parse(folder[0]).parts))
    paths = sorted(topmost, key=names.natural_order)
    return Series(paths, names.rising_numbers([names.parse(path).stem for path in paths]))
