"""A study's verdicts, and on request its flags."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import Studies, StudyLabels
from endoloop.capsule.reader.reviews import kept_reading
from endoloop.capsule.reader.service import is_model_hidden
from endoloop.capsule.reader.tables import ReadingRow
from endoloop.core.accounts.service import distinct_names
from endoloop.core.accounts.tables import UserRow
from endoloop.core.exchange.schemas import Source
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Span
from endoloop.formats.vocabulary import UNTYPED_NAMES
from endoloop.kit.db import Transaction
from endoloop.methods.ranges import ranges_where
from endoloop.methods.verdicts import resolve

_NOBODY = 0


def hidden_from(db: Transaction, user: UserRow | None) -> set[int]:
    """Nobody reads a study blind to its verdicts."""
    return set()


def spans(
    db: Transaction, videos: Sequence[VideoRow], sources: Collection[Source]
) -> Iterator[Sequence[Span]]:
    studies, people = Studies(db, videos), distinct_names(db)
    best = readings.best_readings(db, videos) if "predicted" in sources else {}
    for study in studies:
        listed = [span for span in _verdicts(study, people) if span.source in sources]
        reading = best.get(study.video.id)
        reading = reading and (kept_reading(study.review) or reading)
        if reading and reading.is_whole and not is_model_hidden(study.video, study.review):
            listed += _flags(db, reading)
        yield sorted(listed, key=lambda span: (span.start, span.end))


def _flags(db: Transaction, reading: ReadingRow) -> Iterator[Span]:
    found = readings.load(db, reading)
    edges = found.boundaries.tolist()
    for place in np.flatnonzero(found.flags(reading.model)):
        yield Span(edges[place], edges[place + 1], UNTYPED_NAMES["lesion"], "predicted")


def _verdicts(study: StudyLabels, people: Mapping[int, str]) -> Iterator[Span]:
    """Normal frames are listed too, so that the file never needs to be called complete."""
    labels = study.resolved()
    for row in study.findings:
        start, is_own = row.start_frame, row.source != "imported"
        rater = people.get(row.author_id or _NOBODY) if is_own else None
        word = "answered" if is_own else "imported"
        for first, last in ranges_where(~labels.blanked[start : row.end_frame]):
            yield Span(start + first, start + last, row.type_name, word, rater)
    # Without the findings, which have rows of their own.
    others = resolve([each for each in study.stated if not each.finding], study.frames)
    is_imported = others.come_from("imported")
    for meaning in ("normal", "not_assessable"):
        name, holds = UNTYPED_NAMES[meaning], others.are(meaning) & labels.are(meaning)
        authors = _authors(study, meaning)
        for author in np.unique(authors).tolist():
            for start, end in ranges_where(holds & ~is_imported & (authors == author)):
                yield Span(start, end, name, "answered", people.get(author))
        for start, end in ranges_where(holds & is_imported):
            yield Span(start, end, name, "imported")


def _authors(study: StudyLabels, meaning: str) -> NDArray[np.int64]:
    """(frames,) who last said so of each. A dismissal counts before a signature."""
    authors = np.full(study.frames, _NOBODY)
    own = [row for row in study.verdicts if row.kind == meaning and row.source != "imported"]
    for row in sorted(own, key=lambda row: (row.source == "reviewed", row.id)):
        authors[row.start_frame : row.end_frame] = row.author_id or _NOBODY
    return authors
