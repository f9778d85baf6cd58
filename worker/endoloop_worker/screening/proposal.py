"""From what ingest made of a video to a proposal. The job and `probe` both come here."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.media.index import FrameIndex
from endoloop.media.pictures import Size
from endoloop.methods.screening import Proposal, spread
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.screening import outside
from endoloop_worker.screening.corrections import Lesson, Record, corrected, with_habitual_regions
from endoloop_worker.screening.looks import Looks, measure
from endoloop_worker.screening.text import find_text

_FIRST_REACH, _FROM_THE_MIDDLE = 128, 96
_LOOKING_SHARE = 0.9


def propose(
    index: FrameIndex,
    thumbnails: Path,
    stills: Path,
    encoder: Encoder | None,
    *,
    is_swallowed: bool,
    lessons: Sequence[Lesson] = (),
    report: Progress = ignore_progress,
) -> tuple[Proposal, Record]:
    """`lessons` has the latest first. Without an encoder, colour alone decides."""
    version, size = encoder.version if encoder else "", Size(index.width, index.height)
    every, look = np.arange(len(index.samples)), partial(measure, thumbnails, encoder=encoder)
    if is_swallowed:
        looks = _look_from_both_ends(look, every)
    else:
        looks = look(every, report=part_of(report, 0, _LOOKING_SHARE))
    untaught = outside.score(looks.colours, looks.features, in_gut=is_swallowed)
    usable = [each for each in lessons if each.encoder_version == version]
    scores = corrected(untaught, looks.features, usable)
    is_outside = outside.find_outside(scores)
    if is_swallowed:
        is_outside = outside.at_the_ends(is_outside)
    frames = index.samples[looks.samples]
    blanks = outside.blanks_around(is_outside, frames, index.frames)
    # What a correction has excused is still shown, in case that correction was hasty.
    doubtful = frames[outside.find_doubtful(np.maximum(scores, untaught), is_outside)]

    # A monitor in the room has text too. If everything is blank, someone may lift that.
    shown = np.setdiff1d(every, looks.samples[is_outside])
    per_second = len(every) / index.duration_s
    reading = part_of(report, _LOOKING_SHARE, 1)
    text = find_text(stills, shown if len(shown) else every, per_second, reading)
    regions = with_habitual_regions(text, size, lessons)
    return (
        Proposal(blanks, regions, doubtful.tolist(), by_colour_alone=encoder is None),
        Record(frames, untaught, looks.features, version, size, text),
    )


def _look_from_both_ends(
    look: Callable[[NDArray[np.intp]], Looks], every: NDArray[np.intp]
) -> Looks:
    """A capsule enters once and leaves once, so hours of bowel need not be encoded."""
    looks, reach = look(spread(every, _FROM_THE_MIDDLE)), _FIRST_REACH
    while len(new := np.setdiff1d(np.append(every[:reach], every[-reach:]), looks.samples)):
        looks = looks.joined(look(new))
        is_outside = outside.find_outside(outside.score(looks.colours, looks.features, in_gut=True))
        depths = np.minimum(looks.samples, every[-1] - looks.samples)
        if depths[outside.at_the_ends(is_outside)].max(initial=0) < reach / 2:
            break
        reach *= 2
    return looks
