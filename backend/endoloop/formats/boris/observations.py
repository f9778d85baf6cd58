"""From BORIS's events to labels. A behavioral category is a track, and a modifier an attribute."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from endoloop.formats.labels import Label, PhaseFile, checked
from endoloop.formats.limits import shortened
from endoloop.formats.parsing.legends import Legend
from endoloop.formats.parsing.segments import on_tracks, points_left_out, read_range, reporting
from endoloop.formats.problems import Problem
from endoloop.formats.tracks import Track, unmarked_name
from endoloop.kit.errors import InputError

SOURCE = "source: "
"""Opens the comment on an event that starts a label."""
NO_MODIFIER = "None"

RATER_VARIABLES = ("rater", "observer", "coder", "annotator")
"""The independent variables that say whose an observation is, by their `letters`."""


@dataclass(frozen=True)
class Event:
    line: int
    time_s: float
    status: str  # START, STOP or POINT
    behavior: str
    subject: str
    category: str
    modifiers: tuple[tuple[str, str], ...]
    comment: str


@dataclass(frozen=True)
class Observation:
    name: str
    media: Sequence[tuple[str, float | None]]
    """The files of the first player, with their lengths. The clock runs on through them."""
    offset_s: float
    """What the clock shows on the first frame."""
    rater: str | None
    events: list[Event] = field(default_factory=list)


def read_observations(
    observations: Sequence[Observation],
    problems: list[Problem],
    name: str,
    kind: str,
    legend: Legend,
) -> PhaseFile:
    """Several observations of one video are raters."""
    observed = [each for each in observations if each.events]
    parts = [_parts(each, legend, name) for each in observed]
    raters = _raters(observed, [{video for video, _, _ in own} for own in parts])
    events = [event for each in observed for event in each.events]
    has_subjects = len({x.subject for x in events if x.status != "POINT"}) > 1
    tracks = legend.stated_tracks()
    labels: list[Label] = []
    for observation, own, rater in zip(observed, parts, raters, strict=True):
        for start, stop in _states(observation.events, problems, own[0][0]):
            with reporting(problems, start.line, own[0][0]):
                shift_s = observation.offset_s
                first, last = read_range(start.time_s - shift_s, stop.time_s - shift_s)
                track = tracks.get(start.category) or _track(start, has_subjects=has_subjects)
                phase, is_present = unmarked_name(
                    legend.labels.get(start.behavior, start.behavior), track
                )
                noted = re.fullmatch(rf"{SOURCE}(\w+)", start.comment)
                said = noted and noted[1], rater or None, track, dict(start.modifiers), is_present
                labels += _in_parts(Label("", first, last, phase, start.line, *said), last, own)
    notes = points_left_out(x.behavior for x in events if x.status == "POINT")
    labels = on_tracks(labels, tracks.values())
    return checked(PhaseFile(name, kind, "seconds", labels, problems, notes=notes))


def _raters(observed: Sequence[Observation], videos: list[set[str]]) -> Iterator[str | None]:
    """Members see raters, and an observation is often called after its video or its patient.

    So its name loses the words of the video's path, and those of the video's other observations.
    """
    times_seen = Counter(video for own in videos for video in own)
    times_said = Counter(
        (video, word)
        for observation, own in zip(observed, videos, strict=True)
        for video, word in product(own, {x.casefold() for x in _words(observation.name)})
    )
    for number, (observation, own) in enumerate(zip(observed, videos, strict=True), 1):
        if observation.rater is not None or all(times_seen[video] == 1 for video in own):
            yield observation.rater
            continue
        paths = [*own, *(path for path, _ in observation.media)]
        of_paths = {word.casefold() for path in paths for word in _words(path)}
        rest = " ".join(
            word
            for word in _words(observation.name)
            if all(times_said[video, word.casefold()] == 1 for video in own)
            and not _holds_any(word.casefold(), of_paths)
        )
        yield f"Observer {rest}" if rest.isdigit() else rest or f"Unnamed {number}"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", shortened(text))


def _holds_any(word: str, others: set[str]) -> bool:
    """A longer one counts within a word too, as in “MustermannAda”."""
    return word in others or any(len(each) > 3 and each in word for each in others)


def _track(event: Event, *, has_subjects: bool) -> Track:
    title = event.category or "Behaviors"
    return Track(f"{title} ({event.subject})" if has_subjects and event.subject else title)


def _parts(observation: Observation, legend: Legend, name: str) -> list[tuple[str, float, float]]:
    """Each video, and when it starts and ends. Without one, the observation names it."""
    if not observation.media:
        return [(observation.name, 0, math.inf)]
    parts, start_s = [], 0.0
    for path, length_s in [*observation.media[:-1], (observation.media[-1][0], math.inf)]:
        if not length_s:
            raise InputError(
                f"{name}: “{observation.name}” runs through several videos, and the length of "
                f"{path} is not stated. Use BORIS's project file."
            )
        parts.append((legend.video_at(path), start_s, start_s + length_s))
        start_s += length_s
    return parts


def _in_parts(label: Label, end: float, parts: list[tuple[str, float, float]]) -> Iterator[Label]:
    for video, start_s, end_s in parts:
        first, last = max(label.start, start_s) - start_s, min(end, end_s) - start_s
        if first < last:
            yield replace(label, video=video, start=round(first, 6), end=round(last, 6))


def _states(
    events: Sequence[Event], problems: list[Problem], video: str
) -> Iterator[tuple[Event, Event]]:
    """Each start with its stop."""
    running: dict[object, Event] = {}
    lone = []
    for event in sorted(events, key=lambda event: event.time_s):
        key = event.subject, event.behavior, event.modifiers
        if event.status == "POINT":
            continue
        start = running.pop(key, None)
        if event.status == "START":
            running[key] = event
            lone += [start] if start else []
        elif start:
            yield start, event
        else:
            lone.append(event)
    for event in [*lone, *running.values()]:
        fault = "starts and never stops" if event.status == "START" else "stops but never started"
        problems.append(Problem(event.line, f"{event.behavior} {fault}.", video=video))
