"""An operation's labels on every track, each with how it came about and who made it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from sqlalchemy import select

from endoloop.core.accounts.service import distinct_names
from endoloop.core.accounts.tables import UserRow
from endoloop.core.exchange.exports import track_of
from endoloop.core.exchange.schemas import Source
from endoloop.core.projects.tables import TrackRow
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Span
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Origin
from endoloop.methods.ranges import ranges_where
from endoloop.methods.runs import stretches
from endoloop.methods.segments import frames_in
from endoloop.surgical.labels import chances
from endoloop.surgical.labels.blindness import blind_video_ids
from endoloop.surgical.labels.marks import TrackMarks
from endoloop.surgical.labels.predictions import is_guided, load
from endoloop.surgical.labels.service import TrackLabels
from endoloop.surgical.labels.tables import RatingRow, StatementRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.labels.values import TrackValues
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.raters.agreement import COUNTS

_EXPORTED_AS: dict[Origin, Source] = {
    "answered": "answered",
    "adjudicated": "answered",
    "edited": "answered",
    "confirmed": "answered",
    "imported": "imported",
    "spread": "spread",
    "predicted": "predicted",
}


def hidden_from(db: Transaction, user: UserRow | None) -> set[int]:
    return blind_video_ids(db, user)


def spans(
    db: Transaction, videos: Sequence[VideoRow], sources: Collection[Source]
) -> Iterator[list[Span]]:
    """The project's own, track by track. With `rated`, each rater's timelines follow."""
    if not videos:
        return
    people = distinct_names(db)
    tracks = [_Track(db, x, videos, people) for x in videos[0].project.tracks if not x.retired]
    ratings = _ratings(db, videos if "rated" in sources else (), people)
    for video in videos:
        found = [span for track in tracks for span in track.spans(video, None, sources)]
        for name, rating in ratings[video.id].items():
            found += (
                replace(span, source="rated", rater=name)
                for track in tracks
                for span in track.spans(video, rating, ("answered", "imported"))
            )
        yield found


def _ratings(
    db: Transaction, videos: Sequence[VideoRow], people: Mapping[int, str]
) -> defaultdict[int, dict[str, RatingRow]]:
    """By video id, those handed in, by names that tell namesakes apart."""
    theirs = select(RatingRow).where(COUNTS, among(RatingRow.video_id, [x.id for x in videos]))
    found: defaultdict[int, dict[str, RatingRow]] = defaultdict(dict)
    for row in db.scalars(theirs.order_by(RatingRow.id)):
        named, name = found[row.video_id], people[row.rater_id] if row.rater_id else row.rater_name
        named[f"{name} ({row.id})" if name in named else name] = row
    return found


class _Track:
    """All that was said on one, loaded at once."""

    def __init__(
        self, db: Transaction, row: TrackRow, videos: Sequence[VideoRow], people: Mapping[int, str]
    ) -> None:
        self._db, self._row, self._track, self._people = db, row, track_of(row), people
        self._videos, self._model = videos, active_model(db, row.project_id, row.id)

    def spans(
        self, video: VideoRow, rating: RatingRow | None, sources: Collection[Source]
    ) -> list[Span]:
        tier = Tier(video, self._row, rating)
        model = self._model if "predicted" in sources and is_guided(tier) else None
        if self._row.kind == "exclusive":
            found = self._phases(tier, sources, model)
        else:
            found = (
                self._marks(tier, model) if self._row.kind == "overlapping" else self._value(tier)
            )
        return sorted((span for span in found if span.source in sources), key=lambda x: x.start)

    @cached_property
    def _all_labels(self) -> TrackLabels:
        return TrackLabels(self._db, self._row, self._videos)

    @cached_property
    def _all_marks(self) -> TrackMarks:
        return TrackMarks(self._db, self._row, self._videos)

    @cached_property
    def _all_values(self) -> TrackValues:
        return TrackValues(self._db, self._row, self._videos)

    def _phases(
        self, tier: Tier, sources: Collection[Source], model: ModelRow | None
    ) -> Iterator[Span]:
        """What is too unsure to train on comes only with the model's guesses."""
        origins = {origin: source for origin, source in _EXPORTED_AS.items() if source in sources}
        if "spread" in sources and "predicted" in sources:
            origins["guessed"] = "spread"
        predictions = load(self._db, tier.video, model)
        predicted = predictions.whole_video if predictions else None
        track, labels, people = self._track, self._all_labels.of(tier), self._people
        authors = np.full(tier.video.frames or 0, UNKNOWN)
        for row in labels.answers:
            if row.phase_id:
                authors[row.start_frame : row.end_frame] = row.author_id or UNKNOWN
        for start, end, place in labels.resolved.holding():
            authors[start:end] = labels.rows[place].author_id or UNKNOWN
        for start, end, phase, source in labels.resolved.spans(origins, predicted):
            if source != "answered":
                yield Span(start, end, track.labels[phase], source, track=track)
                continue
            for first, last in stretches(authors[start:end]):
                rater = people.get(int(authors[start + first]))
                yield Span(start + first, start + last, track.labels[phase], source, rater, track)

    def _marks(self, tier: Tier, model: ModelRow | None) -> Iterator[Span]:
        db, track, marks = self._db, self._track, self._all_marks.of(tier)
        for name, held in zip(track.labels, marks.resolved.holding, strict=True):
            for start, end, place in held:
                row = marks.rows[place]
                credit = _credit(row, self._people)
                yield Span(start, end, name, *credit, track, row.attributes, bool(row.is_present))
        if (guesses := chances.load(db, tier.video, model)) is not None:
            index = frame_index(db.storage, tier.video)
            reviewed = [
                frames_in([x[:2] for x in held], index.frames) for held in marks.resolved.holding
            ]
            for start, end, label, _ in chances.pre_labels(guesses, index):
                for first, last in ranges_where(~reviewed[label][start:end]):
                    yield Span(
                        start + first, start + last, track.labels[label], "predicted", None, track
                    )

    def _value(self, tier: Tier) -> Iterator[Span]:
        if (row := self._all_values.of(tier)) and row.phase_id:
            name = get_phase(tier.track, row.phase_id).name
            credit = _credit(row, self._people)
            yield Span(0, tier.video.frames or 0, name, *credit, self._track)


def _credit(row: StatementRow, people: Mapping[int, str]) -> tuple[Source, str | None]:
    """Its source and its maker. Whoever imports a label has not made it."""
    if row.source == "imported":
        return "imported", None
    return "answered", people[row.author_id] if row.author_id else None
