"""What is this frame's label? Every screen, question, round and export asks `resolve`.

1. Adjudicated, imported, edited and confirmed labels are definite, and the later one holds.
2. An answer is evidence, which is spread to other frames and which its neighbours can outweigh.
   It crosses no gap in the recording. An adjudication replaces every answer about its frame.
3. An edit changes only the frames that it covers, so that the spread stays still under the pen.
4. An edit that runs to the last frame only says where its phase starts: its author has not got
   further yet. Its tail is a guess, which the next edit completes and a later answer replaces.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from endoloop.methods import UNKNOWN
from endoloop.methods.breaks import Breaks, among, speaking_edges, stretch_of
from endoloop.methods.runs import stretches
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.priors import Priors
from endoloop.methods.spreading.timeline import Timeline, spread

Phases = NDArray[np.int64]
Source = Literal["answered", "adjudicated", "imported", "edited", "confirmed"]
Origin = Source | Literal["spread", "predicted", "guessed"]
"""A spread phase is sure enough to train on. A guessed one is an unsure spread, or a tail."""
Name = TypeVar("Name")

DEFINITE: tuple[Source, ...] = ("adjudicated", "imported", "edited", "confirmed")


class Label(NamedTuple):
    """What someone said about frames. An answer or an adjudication starts on a sample."""

    start: int
    end: int
    phase: int  # UNKNOWN if its author could not tell
    source: Source = "answered"
    is_spot_check: bool = False


@dataclass(frozen=True)
class Resolution:
    """Arrays are (samples,) unless they say otherwise. Nothing is spread until it is asked for."""

    labels: Sequence[Label]
    answers: list[int]
    """The places in `labels` of the answers that no adjudication has overruled."""
    blanked: NDArray[np.bool_]
    _samples: NDArray[np.int64]
    _edges: NDArray[np.int64]  # (pieces + 1,) nothing changes but at a sample or a label's end
    _holders: NDArray[np.int64]  # (pieces,) the place in `labels` of the definite one
    _tail: Phases
    _evidence: Evidence
    _breaks: Breaks

    @property
    def is_confirmed(self) -> bool:
        """An edit opens a confirmed operation again."""
        by_editor = [each.source for each in self.labels if each.source in {"edited", "confirmed"}]
        return by_editor[-1:] == ["confirmed"]

    @property
    def is_vouched_for(self) -> bool:
        """Whether it can measure a model: answers are too sparse, and a draft may be half done."""
        return any(label.source in {"imported", "confirmed"} for label in self.labels)

    @cached_property
    def definite(self) -> Phases:
        return _phases_of(self.labels, self._holders[self._edges.searchsorted(self._samples)])

    @cached_property
    def is_decided(self) -> NDArray[np.bool_]:
        """Where no answer can change the label, or the lack of one."""
        adjudicated = [label.start for label in self.labels if label.source == "adjudicated"]
        return np.asarray((self.definite != UNKNOWN) | np.isin(self._samples, adjudicated))

    @property
    def evidence(self) -> Evidence:
        """To choose a question from: what is spread, with nothing to ask where it is drawn over."""
        closed = self.blanked | ((self.definite != UNKNOWN) & (self._evidence.known == UNKNOWN))
        return replace(self._evidence, blanked=closed)

    @cached_property
    def spread(self) -> Timeline:
        """What the answers imply, under the definite labels too. Without one, only a tail."""
        phases, confidence = np.full(len(self._samples), UNKNOWN), np.zeros(len(self._samples))
        is_adjudicated = any(
            label.source == "adjudicated" and label.phase != UNKNOWN for label in self.labels
        )
        if self._evidence.answers or is_adjudicated:
            implied = spread(self._evidence)
            phases, confidence = implied.phases, implied.confidence
        shown = overlay([self._tail, phases])
        return Timeline(shown, np.where(shown == phases, confidence, 0))

    @cached_property
    def stated(self) -> Phases:
        """Only what someone said about a sample itself."""
        answered = np.full(len(self._samples), UNKNOWN)
        for answer in self._evidence.answers:
            answered[answer.sample] = answer.phase
        answered[answered != overlay([self._tail, answered])] = UNKNOWN
        return overlay([self.definite, answered])

    @property
    def trusted(self) -> Phases:
        """What counts as labelled: definite labels, and answers spread as far as is safe."""
        return overlay([self.definite, self.spread.trusted()])

    @property
    def likeliest(self) -> Phases:
        return overlay([self.definite, self.spread.phases])

    @property
    def labelled_share(self) -> float:
        return float((self.trusted != UNKNOWN).mean())

    def with_labels(self, labels: Sequence[Label]) -> "Resolution":
        """The same operation, if these stood instead."""
        return resolve(
            labels,
            int(self._edges[-1]),
            self._evidence.phase_count,
            samples=self._samples,
            blanked=self.blanked,
            priors=self._evidence.priors,
            breaks=self._breaks,
        )

    def to_learn(self, *, spreads: bool) -> Phases:
        """Labels of blanked samples stand, but no model is trained or measured on black."""
        return np.where(self.blanked, UNKNOWN, self.trusted if spreads else self.stated)

    def to_measure(self) -> Phases:
        return np.where(self.blanked | (not self.is_vouched_for), UNKNOWN, self.definite)

    def holding(self) -> list[tuple[int, int, int]]:
        """What shows of the definite labels: start frame, end frame, and place in `labels`."""
        return [
            (int(self._edges[start]), int(self._edges[end]), int(self._holders[start]))
            for start, end in stretches(self._holders)
            if self._holders[start] != UNKNOWN
        ]

    def spans(
        self, origins: Mapping[Origin, Name], predicted: NDArray[np.integer] | None = None
    ) -> list[tuple[int, int, int, Name]]:
        """Start frame, end frame, phase and origin's name, of the frames that `origins` label.

        A sample speaks for the frames up to the next one; an answer, only for its own frame.
        """
        layers = [layer for layer in self._layers(origins, predicted) if layer[0] in origins]
        if not layers:
            return []
        names = [origins[origin] for origin, _ in layers]
        stack = np.array([phases for _, phases in layers])
        first = (stack != UNKNOWN).argmax(0)
        phases = stack[first, np.arange(len(first))]
        named = np.array([names.index(name) for name in names])[first]
        return [
            (
                int(self._edges[start]),
                int(self._edges[end]),
                int(phases[start]),
                names[named[start]],
            )
            for start, end in stretches(phases, named)
            if phases[start] != UNKNOWN
        ]

    def _layers(
        self, origins: Mapping[Origin, Name], predicted: NDArray[np.integer] | None
    ) -> list[tuple[Origin, NDArray[np.integer]]]:
        """Each piece's phase by each origin, the weightiest first."""
        starts, held = self._edges[:-1], _phases_of(self.labels, self._holders)
        sources = np.array([*(label.source for label in self.labels), ""])[self._holders]
        sample = speaking_edges(self._samples, self._breaks)[1:].searchsorted(starts, side="right")
        is_reached = stretch_of(starts, self._breaks) == stretch_of(
            self._samples[sample], self._breaks
        )

        def uncovered(phases: Phases) -> Phases:
            return np.where((held == UNKNOWN) & is_reached, phases[sample], UNKNOWN)

        answered = np.where(starts == self._samples[sample], uncovered(self.stated), UNKNOWN)
        trusted = uncovered(self.spread.trusted())
        if "spread" in origins:
            answered[answered != trusted] = UNKNOWN
        return [
            *((source, np.where(sources == source, held, UNKNOWN)) for source in DEFINITE),
            ("answered", answered),
            ("spread", trusted),
            ("guessed", uncovered(self._tail)),
            ("predicted", np.full_like(held, UNKNOWN) if predicted is None else predicted[sample]),
            ("guessed", uncovered(self.spread.phases)),
        ]


def resolve(
    labels: Sequence[Label],
    frames: int,
    phase_count: int,
    *,
    samples: NDArray[np.int64] | None = None,
    blanked: NDArray[np.bool_] | None = None,
    priors: Priors | None = None,
    breaks: Breaks = (),
) -> Resolution:
    """The label that holds at each frame of one operation, and its origin.

    `labels` are those that stand, oldest first. `samples` are the ascending frames that models see
    and clips ask about; by default all. `blanked` is (samples,). `breaks` are frames.
    """
    samples = np.arange(frames) if samples is None else samples
    blanked = np.zeros(len(samples), np.bool_) if blanked is None else blanked
    ranges = np.array([label[:2] for label in labels], np.int64).reshape(-1, 2)
    edges = np.unique(np.concatenate([[0, frames, *breaks], samples, ranges.ravel()]))
    pieces = edges.searchsorted(samples)
    holders, anchors, tail = _lay(labels, edges, pieces)
    known = _phases_of(labels, anchors[pieces])

    adjudicated = {label.start for label in labels if label.source == "adjudicated"}
    standing, answers, skipped = [], [], set[int]()
    for place, (start, end) in enumerate(samples.searchsorted(ranges).tolist()):
        label = labels[place]
        if label.phase == UNKNOWN:
            skipped.update(range(start, end))
        if label.source == "answered" and label.start not in adjudicated:
            standing.append(place)
            if label.phase != UNKNOWN and known[start] == UNKNOWN:
                answers.append(Answer(start, label.phase, label.is_spot_check))
    evidence = Evidence(
        len(samples),
        phase_count,
        tuple(answers),
        known,
        frozenset(skipped),
        blanked,
        priors,
        breaks=among(samples, breaks),
    )
    return Resolution(
        labels,
        standing,
        blanked,
        samples,
        edges,
        holders,
        _phases_of(labels, tail[pieces]),
        evidence,
        breaks,
    )


def overlay(layers: Sequence[NDArray[np.integer]]) -> Phases:
    """The first layer that knows each place."""
    return np.select([layer != UNKNOWN for layer in layers], layers, UNKNOWN).astype(np.int64)


def _lay(
    labels: Sequence[Label], edges: NDArray[np.int64], samples: NDArray[np.int64]
) -> NDArray[np.int64]:
    """(3, pieces) places in `labels`: of what holds, of what guides the spread, and of a tail.

    `samples` are their pieces.
    """
    pieces = len(edges) - 1
    holders, anchors, tail = layers = np.full((3, pieces), UNKNOWN)
    # The editor has got as far as `drawn`. That much holds for one sample, and then is `loose`.
    drawn = loose = pieces
    vouched = 0
    for place, label in enumerate(labels):
        if label.phase == UNKNOWN or (label.source == "answered" and loose == pieces):
            continue
        start, end = edges.searchsorted(label[:2]).tolist()
        if label.source == "edited":
            drawn = start if end == pieces and start >= vouched else max(drawn, end)
            following = samples.searchsorted(drawn) + 1
            loose = samples[following] if following < len(samples) else pieces
        elif end > loose:
            anchors[drawn:loose], holders[loose:] = holders[drawn:loose], anchors[loose:]
            drawn = loose = pieces
        if label.source != "answered":
            holders[start:end] = place
        if label.source in {"adjudicated", "imported"}:
            anchors[start:end] = place
        if label.source in {"imported", "confirmed"}:
            vouched = max(vouched, end)
    tail[loose:] = holders[loose:]
    holders[loose:] = anchors[loose:]
    return layers


def _phases_of(labels: Sequence[Label], places: NDArray[np.int64]) -> Phases:
    return np.array([*(label.phase for label in labels), UNKNOWN], np.int64)[places]
