"""Features and stills of videos and frame folders, kept between simulations."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.media.index import FrameIndex
from endoloop.media.ingest import INDEX, STILLS, ingest
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills

_FEATURES = "features.npy"
_KEPT_STILLS = "stills"
_DECODING_SHARE = 0.2


def cached_features(
    source: Path,
    encoder: Encoder,
    sample_rate: float | None,
    cache: Path,
    report: Progress = ignore_progress,
) -> tuple[FrameIndex, NDArray[np.float16]]:
    """The source's index and its memory-mapped (samples, width) features.

    Keyed by content, so a source may be moved or renamed, and an edited one is encoded anew.
    """
    key = _key(source, sample_rate)
    entry, decoded = (cache.expanduser() / kind / key for kind in (encoder.version, _KEPT_STILLS))
    if not (entry / _FEATURES).exists():
        with _filling(entry, _FEATURES) as scratch:
            if (stills := decoded / STILLS).exists():
                shutil.copyfile(decoded / INDEX, scratch / INDEX)
            else:
                decoding = part_of(report, 0, _DECODING_SHARE)
                ingest(source, scratch, sample_rate=sample_rate, playable=False, report=decoding)
                stills = scratch / STILLS
            encoding = part_of(report, _DECODING_SHARE, 1)
            encode_stills(encoder, stills, scratch / _FEATURES, encoding)
    report(1)
    return FrameIndex.load(entry / INDEX), np.load(entry / _FEATURES, mmap_mode="r")


def cached_stills(
    source: Path, sample_rate: float | None, cache: Path, report: Progress = ignore_progress
) -> tuple[FrameIndex, Path]:
    """The source's index and its pack of stills, which are large: only fine-tuning keeps them."""
    entry = cache.expanduser() / _KEPT_STILLS / _key(source, sample_rate)
    if not (entry / STILLS).exists():
        with _filling(entry, STILLS) as scratch:
            ingest(source, scratch, sample_rate=sample_rate, playable=False, report=report)
    report(1)
    return FrameIndex.load(entry / INDEX), entry / STILLS


@contextmanager
def _filling(entry: Path, content: str) -> Iterator[Path]:
    """A folder in which to make an index and the file `content`."""
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{entry.parent}: cannot cache features: {error.strerror}.") from error
    with TemporaryDirectory(dir=entry.parent, prefix="unfinished-") as folder:
        yield Path(folder)
        entry.mkdir(exist_ok=True)
        for name in (INDEX, content):  # The content comes last: it marks the entry as whole.
            Path(folder, name).replace(entry / name)


def _key(source: Path, sample_rate: float | None) -> str:
    rate = "every-frame" if sample_rate is None else f"{float(sample_rate)}fps"
    return f"{_content_digest(source)}-{rate}"


def _content_digest(source: Path) -> str:
    digest = hashlib.sha256()
    files = sorted(filter(Path.is_file, source.rglob("*"))) if source.is_dir() else [source]
    for path in files:
        # Inside a folder, names give the frames their order and numbers.
        digest.update(bytes(path.relative_to(source)))
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from error
    return digest.hexdigest()[:32]
