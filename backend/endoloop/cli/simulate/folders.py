"""The folders that `endoloop simulate phases` reads and writes."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from endoloop.cli.evaluate import score_files
from endoloop.cli.options import load_settings
from endoloop.cli.output import progress_bar
from endoloop.cli.simulate.options import prepare_output
from endoloop.cli.simulate.overlap import require_apart
from endoloop.formats.cholec80.folders import (
    PHASE_FILE_ENDING,
    find_phase_files,
    find_videos,
    read_phase_file,
)
from endoloop.formats.cholec80.phases import PhaseRows, write_phase_rows
from endoloop.kit.errors import InputError
from endoloop.media.index import FrameIndex
from endoloop.media.sources.opening import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from endoloop_worker.simulation.phases import Simulation, Videos
    from endoloop_worker.surgical.predictor import PhasePredictor

_PREDICTIONS = ("online", "offline", "elapsed_time")


class Folders:
    """Checks all that can be checked before torch has loaded."""

    def __init__(self, train: Path, test: Path, out: Path, sample_rate: float, cache: Path) -> None:
        self.labels, self.test_videos = training_labels(train), _videos(test)
        require_apart(self.labels, self.test_videos.values())
        self.videos = [*self.labels, *self.test_videos.values()]
        self.out, self.sample_rate = out, sample_rate
        self._test, self._cache = test, cache
        for kind in _PREDICTIONS:
            prepare_output(out / kind)

    def keep_stills(self, encoder: str) -> dict[Path, FrameIndex]:
        from endoloop_worker.encoders.weights import load_pretrained
        from endoloop_worker.simulation.cache import cached_stills

        load_pretrained(encoder)  # A mistyped name should not wait for hours of decoding.
        indices = {}
        for video in self.videos:
            with progress_bar(f"Decoding {video.name}") as report:
                indices[video], _ = cached_stills(video, self.sample_rate, self._cache, report)
        return indices

    def encode(self, encoder: str, videos: Iterable[Path]) -> "Videos":
        return encode_videos(encoder, videos, self.sample_rate, self._cache)

    def predict(
        self, simulation: "Simulation", predictor: "PhasePredictor", videos: "Videos", out: Path
    ) -> dict[str, dict[str, object] | None]:
        """Writes each kind of prediction, and only then reads the test labels to score it."""
        folders = [prepare_output(out / kind) for kind in _PREDICTIONS]
        for name, video in self.test_videos.items():
            predictions = simulation.predict(predictor, videos[video])
            for folder, rows in zip(folders, predictions, strict=True):
                _phase_file(folder, name).write_text(write_phase_rows(rows), encoding="utf-8")
        return {folder.name: _scores(self._test, folder, self.test_videos) for folder in folders}


def _videos(folder: Path) -> dict[str, Path]:
    if not (videos := find_videos(folder, VIDEO_SUFFIXES)):
        raise InputError(f"{folder}: no videos. Expected files like videos/video01.mp4.")
    return videos


def training_labels(folder: Path) -> dict[Path, PhaseRows]:
    videos, files = _videos(folder), find_phase_files(folder)
    for name, video in videos.items():
        if name not in files:
            raise InputError(f"{video}: no labels at phase_annotations/{name}{PHASE_FILE_ENDING}.")
    return {video: read_phase_file(files[name]) for name, video in videos.items()}


def encode_videos(name: str, videos: Iterable[Path], sample_rate: float, cache: Path) -> "Videos":
    """Every encoding of a simulation is done here, so that all are of one precision."""
    from endoloop_worker.encoders.encoder import Encoder
    from endoloop_worker.simulation.cache import cached_features
    from endoloop_worker.surgical.encoder import DEFAULT_SPEC

    encoder, encoded = Encoder(DEFAULT_SPEC.but(name=name, precision=load_settings().precision)), {}
    for video in videos:
        with progress_bar(f"Encoding {video.name}") as report:
            encoded[video] = cached_features(video, encoder, sample_rate, cache, report)
    return encoded


def _phase_file(folder: Path, video: str) -> Path:
    return folder / f"{video}{PHASE_FILE_ENDING}"


def _scores(test: Path, folder: Path, videos: Iterable[str]) -> dict[str, object] | None:
    truths = find_phase_files(test)
    predictions = {video: _phase_file(folder, video) for video in videos if video in truths}
    return score_files(truths, predictions) if predictions else None
