"""An operation's labels, each with how it came about."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from endoloop.core.exchange.schemas import Source
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Span
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.surgical.labels.predictions import load_for_labellers
from endoloop.surgical.labels.priors import priors_for
from endoloop.surgical.labels.service import OperationLabels, overlay
from endoloop.surgical.labels.spans import for_every_frame, stretches


def spans(db: Transaction, video: VideoRow, sources: Collection[Source]) -> Iterator[Span]:
    layers = [layer for layer in _layers(db, video, sources) if layer[0] in sources]
    if not layers:
        return
    phases = overlay([phases for _, phases in layers])
    names = [source for source, _ in layers]
    origins = overlay(
        [np.where(each != UNKNOWN, names.index(name), UNKNOWN) for name, each in layers]
    )
    phase_names = [phase.name for phase in video.project.phases]
    for start, end in stretches(phases, origins):
        if phases[start] != UNKNOWN:
            yield Span(start, end, phase_names[phases[start]], names[origins[start]])


def _layers(
    db: Transaction, video: VideoRow, sources: Collection[Source]
) -> Iterator[tuple[Source, NDArray[np.integer]]]:
    """Each frame's phase by each source, the weightiest first, as in the editor."""
    labels, index = OperationLabels(db, video), frame_index(db.storage, video)
    top = labels.top_labels(np.arange(index.frames))
    definite = labels.phases_of(top)
    is_imported = np.array([*(each.source == "imported" for each in labels.definite), False])[top]
    yield "imported", np.where(is_imported, definite, UNKNOWN)

    answers = np.full(index.frames, UNKNOWN)
    for answer in labels.evidence().answers:
        answers[index.samples[answer.sample]] = answer.phase
    yield "answered", np.where(is_imported, UNKNOWN, overlay([definite, answers]))

    spread = labels.spread(priors_for(db, video)) if "spread" in sources else None
    if spread:
        yield "spread", for_every_frame(index, spread.trusted())
    if predictions := load_for_labellers(db, video):
        yield "predicted", for_every_frame(index, predictions.whole_video)
    if spread:
        yield "spread", for_every_frame(index, spread.phases)
