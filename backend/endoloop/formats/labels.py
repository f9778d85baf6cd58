"""What a phase file says, whatever its format."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from endoloop.formats.problems import Problem
from endoloop.formats.spelling import phase_key, storable, tidy
from endoloop.formats.tracks import UNNAMED, Track, gathered
from endoloop.formats.vocabulary import RATED

NO_PHASE = "No phase"
"""The phase of a stretch that a file declares to be in none, such as a gap in an ANVIL track."""

Unit = Literal["seconds", "frames"]

_ROW_WORDS = {
    "label-studio": "region",
    "multibypass140": "segment",
    "via": "segment",
    "boris": "event",
    "cholect50": "frame",
}


@dataclass(frozen=True, slots=True)
class Label:
    """`start` and `end` are in the file's unit, from 0, and the end is left out."""

    video: str
    start: float
    end: float | None  # None: until the video ends
    phase: str
    line: int
    source: str | None = None
    rater: str | None = None
    track: Track = UNNAMED
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    is_present: bool = True
    """False where someone looked and it is not there."""
    rounding_s: float = field(default=0.05, compare=False)
    """How far off a time in seconds may be. People note them to a tenth."""

    @property
    def timeline(self) -> tuple[str, bool, str, str]:
        """The same for one rater's labels on one track of one video."""
        return self.video, self.source == RATED, self.rater or "", self.track.title


@dataclass(frozen=True)
class PhaseFile:
    name: str
    format: str
    unit: Unit
    labels: Sequence[Label]
    """By video, then timeline, then time."""
    problems: Sequence[Problem] = ()
    fps: float | None = None
    """The rate at which frames were counted, if the file states or implies one."""
    frames: Mapping[str, int] = field(default_factory=dict)
    """The length of each video for which the file states one."""
    notes: Sequence[str] = ()
    """What was left out, in sentences that do not name the file."""

    @property
    def row_word(self) -> str:
        """What a label's `line` counts: JSON may have a whole project on one line."""
        return _ROW_WORDS.get(self.format, "line")


def checked(file: PhaseFile) -> PhaseFile:
    """With its labels in order, and each overlap on an exclusive timeline as a problem."""
    labels, problems = [], list(file.problems)
    for timeline in timelines(map(_tidied, file.labels)):
        labels += timeline
        if timeline[0].track.kind == "exclusive":
            problems += (_overlap(earlier, later, file) for earlier, later in overlaps(timeline))
    problems.sort(key=lambda problem: problem.line)
    return replace(file, labels=labels, problems=problems)


def timelines(labels: Iterable[Label]) -> Iterator[list[Label]]:
    """By video and track as they first appear, each in order of time."""
    videos: dict[str, dict[object, list[Label]]] = {}
    for label in labels:
        videos.setdefault(label.video, {}).setdefault(label.timeline, []).append(label)
    for own in videos.values():
        for timeline in sorted(own.values(), key=lambda each: each[0].timeline[1:3]):
            yield sorted(timeline, key=lambda label: (label.start, _end(label)))


def with_kinds_implied(labels: Sequence[Label], unstated: Collection[Track]) -> list[Label]:
    """Such a track is overlapping if its labels overlap, or one is absent or has attributes."""
    implied = {
        timeline[0].track
        for timeline in timelines(label for label in labels if label.track in unstated)
        if any(overlaps(timeline)) or any(x.attributes or not x.is_present for x in timeline)
    }
    return [
        replace(label, track=Track(label.track.name, "overlapping"))
        if label.track in implied
        else label
        for label in labels
    ]


def overlaps(timeline: Iterable[Label]) -> Iterator[tuple[Label, Label]]:
    """Each label, of some in order of time, that starts within an earlier one: (earlier, it)."""
    longest = None
    for label in timeline:
        if longest and label.start < _end(longest):
            yield longest, label
        if not longest or _end(label) > _end(longest):
            longest = label


def raters_overlap(labels: Iterable[Label]) -> bool:
    """Whether two of them speak of the same thing at the same time, in one video's labels."""
    subjects: dict[object, list[Label]] = {}
    for label in sorted(labels, key=lambda label: label.start):
        subject = label.track.title, label.track.kind == "overlapping" and phase_key(label.phase)
        subjects.setdefault(subject, []).append(label)
    pairs = (pair for own in subjects.values() for pair in overlaps(own))
    return any(earlier.rater != later.rater for earlier, later in pairs)


def tracks_in(labels: Iterable[Label]) -> list[Track]:
    """As they first appear, each with the labels and attributes that it is seen to have."""
    tracks: dict[Track, list[Label]] = {}
    for label in labels:
        tracks.setdefault(label.track, []).append(label)
    return [gathered(each, ((x.phase, x.attributes) for x in own)) for each, own in tracks.items()]


def backwards(start: float, end: float, unit: Unit) -> str:
    return f"ends at {_at(end, unit)}, before it starts at {_at(start, unit)}."


def _tidied(label: Label) -> Label:
    track = label.track
    return replace(
        label,
        video=storable(label.video),
        phase=tidy(label.phase),
        rater=label.rater and tidy(label.rater),
        track=track if tidy(track.name) == track.name else replace(track, name=tidy(track.name)),
        attributes={tidy(name): tidy(value) for name, value in label.attributes.items()},
    )


def _end(label: Label) -> float:
    return math.inf if label.end is None else label.end


def _overlap(earlier: Label, later: Label, file: PhaseFile) -> Problem:
    message = (
        f"starts at {_at(later.start, file.unit)}, but {later.video} is in {earlier.phase} until "
        f"{_at(earlier.end, file.unit)} ({file.row_word} {earlier.line})."
    )
    return Problem(later.line, message, "overlap", later.video)


def _at(position: float | None, unit: Unit) -> str:
    if position is None:
        return "its end"
    return f"{position:.10g} s" if unit == "seconds" else f"frame {position:.0f}"
