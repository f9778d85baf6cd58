"""Showing a model's flags for the start of a study, while the rest is still being encoded."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from endoloop.capsule.reader import readings
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos import chunks
from endoloop.core.videos.tables import VideoRow
from endoloop.methods.breaks import Breaks, within
from endoloop.methods.ranges import Range
from endoloop.methods.segments import Segmentation, joined
from endoloop_worker.jobs.features import Features
from endoloop_worker.runtime.job import RunningJob

Read = Callable[[Features, list[Range], Breaks], Segmentation]
"""From features, with the blanks and breaks among them."""

# Each reading is stored and sent in full, so their number must not grow with the study's length.
_MOST_READINGS = 20


class FirstFlags:
    """Reads each chunk once and alone. The whole reading is made anew, and owes them nothing."""

    def __init__(
        self,
        job: RunningJob,
        video: VideoRow,
        model: ModelRow,
        read: Read,
    ) -> None:
        self._job, self._video, self._model, self._read = job, video, model, read
        self._parts: list[Segmentation] = []
        self._parts_shown = 0
        assert model.encoder_version, "Its features were made before it was."
        with job.reading() as db:
            self._chunks = chunks.keys_of(db, db.get_one(VideoRow, video.id), model.encoder_version)

    def catch_up(self) -> None:
        """With the stored chunks, up to a missing one. The last one is left to the end."""
        # A chunk is also missing once another job has joined them all.
        with suppress(FileNotFoundError):
            for key in self._chunks[len(self._parts) : -1]:
                self._read_next(self._job.storage.path(key))
        step = len(self._chunks) / _MOST_READINGS if self._parts_shown else 1
        if len(self._parts) >= self._parts_shown + step:
            self._show(joined(self._parts))
            self._parts_shown = len(self._parts)

    def _read_next(self, chunk: Path) -> None:
        first = sum(part.frames for part in self._parts)
        blanks = [(max(start - first, 0), max(end - first, 0)) for start, end in self._video.blanks]
        features = np.load(chunk, mmap_mode="r")
        breaks = [each - first for each in within(first, first + len(features), self._video.breaks)]
        self._parts.append(self._read(features, blanks, breaks))

    def _show(self, reading: Segmentation) -> None:
        with self._job.writing() as db:
            video, model = (
                db.get_one(VideoRow, self._video.id),
                db.get_one(ModelRow, self._model.id),
            )
            shown = readings.best_reading(db, video)
            # A job that starts again finds as much shown already.
            if not (shown and shown.model is model and (shown.frames_read or 0) >= reading.frames):
                readings.save(db, video, model, reading)
