"""A study's verdicts, and on request its flags."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from endoloop.capsule.exchange.imports import UNTYPED_NAMES
from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import get_reading
from endoloop.capsule.reader.service import study_status
from endoloop.core.exchange.exports import STATED
from endoloop.core.exchange.schemas import Source
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Span
from endoloop.kit.db import Transaction
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in


def spans(db: Transaction, video: VideoRow, sources: Collection[Source]) -> Sequence[Span]:
    listed = [span for span in _verdicts(StudyLabels(db, video)) if span.source in sources]
    status = study_status(db, video) if "predicted" in sources else None
    if status and not status.model_hidden:
        reading = get_reading(db, video, status.reading_id)
        found = readings.load(db, reading)
        edges = found.boundaries.tolist()
        listed += [
            Span(edges[place], edges[place + 1], UNTYPED_NAMES["lesion"], "predicted")
            for place in np.flatnonzero(found.flags(reading.model))
        ]
    return sorted(listed, key=lambda span: (span.start, span.end))


def _verdicts(labels: StudyLabels) -> Iterator[Span]:
    """Normal frames are listed too, so that the file never needs to be called complete."""
    not_normal = frames_in(labels.ranges("lesion") + labels.ranges("not_assessable"), labels.frames)
    for source in STATED:
        own = [
            each
            for each in labels.verdicts
            if (each.source == "imported") == (source == "imported")
        ]
        for each in own:
            if each.kind == "finding":
                yield Span(each.start_frame, each.end_frame, each.type_name, source)
        for kind in ("normal", "not_assessable"):
            ranges = [(each.start_frame, each.end_frame) for each in own if each.kind == kind]
            frames = frames_in(ranges, labels.frames)
            for start, end in ranges_where(frames & ~not_normal if kind == "normal" else frames):
                yield Span(start, end, UNTYPED_NAMES[kind], source)
