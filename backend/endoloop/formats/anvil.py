"""ANVIL annotations: one rater's steps of one video, in seconds."""

import math
from collections.abc import Iterable
from dataclasses import replace

from endoloop.formats.labels import NO_PHASE, Label, PhaseFile, backwards, checked
from endoloop.formats.limits import LONGEST_S
from endoloop.formats.problems import Problem, RowError
from endoloop.formats.spelling import video_called
from endoloop.formats.xml_files import Element
from endoloop.kit.errors import InputError


def read_anvil(parts: Iterable[Element], name: str) -> PhaseFile:
    """`parts` are the root's children. The gaps between steps become "No phase"."""
    root = Element("annotation", 1, {}, children=list(parts))
    sources = (each.attributes.get("src") for each in root.find_all("video"))
    video = video_called(next(sources, None) or name)
    rater = root.texts_by("info", "key").get("coder") or None
    steps, problems = [], []
    for element in _steps_track(root, name).find_all("el"):
        try:
            start, end = _seconds(element, "start"), _seconds(element, "end")
            if end < start:
                raise RowError(backwards(start, end, "seconds"))
            steps.append(Label(video, start, end, _step(element), element.line, rater=rater))
        except RowError as error:
            problems.append(Problem(element.line, str(error), video=video))
    # A step that could not be read would be taken for a gap.
    gaps = [] if problems else _gaps(steps)
    return checked(PhaseFile(name, "anvil", "seconds", steps + gaps, problems))


def _steps_track(root: Element, name: str) -> Element:
    tracks = [track for track in root.find_all("track") if track.children]
    if not tracks:
        raise InputError(f"{name}: no track has any steps.")
    titles = [track.attributes.get("name", "") for track in tracks]
    named = [
        track
        for track, title in zip(tracks, titles, strict=True)
        if "step" in title.casefold() or "phase" in title.casefold()
    ]
    if len(named or tracks) > 1:
        raise InputError(
            f"{name}: it has the tracks {', '.join(titles)}. "
            "Exactly one must have “step” or “phase” in its name."
        )
    return (named or tracks)[0]


def _seconds(element: Element, attribute: str) -> float:
    text = element.attributes.get(attribute, "")
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_S:
        raise RowError(f"{attribute} {text[:40]!r} is not a time in seconds.")
    return seconds


def _step(element: Element) -> str:
    values = element.texts_by("attribute", "name")
    if step := values.get("step") or values.get("phase") or next(iter(values.values()), ""):
        return step
    raise RowError("the step has no name.")


def _gaps(steps: list[Label]) -> list[Label]:
    gaps, reached = [], None
    for step in sorted(steps, key=lambda step: step.start):
        if reached is not None and reached < step.start:
            gaps.append(replace(step, start=reached, end=step.start, phase=NO_PHASE))
        reached = max(reached or 0, step.end or 0)
    return gaps
