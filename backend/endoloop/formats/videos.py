"""A video as writers need it, and the way from a file's labels to its frames."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from endoloop.formats.labels import Label, Unit
from endoloop.formats.limits import MAX_WRITTEN_BYTES, require_size
from endoloop.formats.tracks import UNNAMED, Track
from endoloop.formats.vocabulary import RATED


@dataclass(frozen=True)
class Span:
    """A label or a finding over a half-open range of frames. A whole video's value has all."""

    start: int
    end: int
    name: str
    source: str | None = None  # answered, spread, imported, predicted, ...
    rater: str | None = None
    """Who made it. With the source `rated`, it is on that rater's own timeline."""
    track: Track = UNNAMED
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    is_present: bool = True
    """False where someone looked and it is not there. Frames with no span are unreviewed."""


@dataclass(frozen=True)
class Video:
    """Spans come by timeline and track, then in order of time. They may leave gaps."""

    name: str
    times: NDArray[np.float64]
    """(frames,) when each frame appears, in seconds from 0."""
    duration_s: float
    width: int = 0
    height: int = 0
    spans: Sequence[Span] = ()
    numbers: NDArray[np.int64] | None = None
    """(frames,) the source's own frame numbers, where it has them."""
    gaps: Mapping[int, float] = field(default_factory=dict)
    """For each frame that follows lost time, when the frame before it ends."""
    is_timed: bool = True
    """False for pictures, whose `times` are only those of a nominal rate."""
    capture_times: NDArray[np.float64] | None = None
    """(frames,) by the camera's own clock, where pictures have it."""

    @property
    def frames(self) -> int:
        return len(self.times)

    def timelines(self) -> dict[str, list[Span]]:
        """The spans of each rater's own timeline, and under "" the project's."""
        spans: dict[str, list[Span]] = {}
        for span in self.spans:
            spans.setdefault((span.source == RATED and span.rater) or "", []).append(span)
        return spans

    def time_of(self, frame: int) -> float:
        """The frame after the last one is at the video's end."""
        return float(self.times[frame]) if frame < self.frames else self.duration_s

    def end_of(self, end: int) -> float:
        """When the frames before `end` end."""
        return self.gaps.get(end, self.time_of(end))

    def real_times(self, span: Span) -> tuple[float, float] | tuple[None, None]:
        """When it starts and ends, if that is known. A capsule's rate varies."""
        if (clock := self.capture_times) is not None:
            return float(clock[span.start]), float(clock[min(span.end, self.frames - 1)])
        return (self.time_of(span.start), self.end_of(span.end)) if self.is_timed else (None, None)

    def cut_at_gaps(self) -> Self:
        """So that no label claims the time that was lost."""

        def edges(span: Span) -> list[int]:
            gaps = () if span.track.kind == "whole_video" else sorted(self.gaps)
            return [span.start, *(gap for gap in gaps if span.start < gap < span.end), span.end]

        if not self.gaps:
            return self
        spans = [replace(x, start=a, end=b) for x in self.spans for a, b in pairwise(edges(x))]
        return replace(self, spans=spans)

    def first_frame_from(self, seconds: float, rounding_s: float) -> int:
        """A frame is in the phase of the moment when it was taken, however long it shows.

        Past the end, frames go on at the mean rate.
        """
        if seconds > self.duration_s:
            return round(seconds * self.frames / self.duration_s)
        after = int(np.searchsorted(self.times, seconds))
        before = max(after - 1, 0)
        late_s = seconds - self.time_of(before)
        return before if late_s <= rounding_s and late_s < self.time_of(after) - seconds else after

    def range_of(self, label: Label, unit: Unit, fps: float | None = None) -> tuple[int, int]:
        """A label's frames, which may be none, or lie past the end.

        `fps` is the rate at which the file counts frames. Without it, they are this video's own.
        """

        def frame(position: float) -> int:
            if unit == "seconds":
                return self.first_frame_from(position, label.rounding_s)
            return self.first_frame_from(position / fps, 0.5 / fps) if fps else int(position)

        start = frame(label.start)
        return start, max(start, self.frames) if label.end is None else frame(label.end)


def pieces_of(spans: Sequence[Span], frames: int) -> Iterator[tuple[range, list[Span]]]:
    """Each run of frames in which nothing changes, with the spans that cover it, in their order."""
    starting = defaultdict(list)
    for place, span in enumerate(spans):
        starting[span.start].append(place)
    edges = sorted({0, frames, *starting, *(span.end for span in spans)})
    covering: list[int] = []
    for start, end in pairwise(edges):
        covering = sorted(x for x in (*covering, *starting[start]) if spans[x].end > start)
        yield range(start, min(end, frames)), [spans[place] for place in covering]


def require_room(video: Video, size: int) -> None:
    """Before a file of about `size` bytes is written, with a line for each frame."""
    require_size(size, MAX_WRITTEN_BYTES, f"Frame by frame, the file of “{video.name}” would have")


def file_stems(videos: Sequence[Video]) -> Iterator[str]:
    """Each video's name, as far as every system allows it, and none twice."""
    taken: set[str] = set()
    for video in videos:
        stem = re.sub(r'^\.|[\0-\x1f<>:"/\\|?*]', "_", video.name)
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        yield stem


def timed_video(labels: Sequence[Label], per_second: float) -> Video:
    """One video's labels at their exact times: a "frame" starts wherever one starts or ends.

    `per_second` is 1 for labels in seconds. One without an end lasts to the latest of the others,
    and for a second at least.
    """
    last = max(x.start + per_second if x.end is None else x.end for x in labels)
    ranges = [(x.start, last if x.end is None else x.end) for x in labels]
    edges = np.unique([0, *np.ravel(ranges)])
    spans = [
        Span(start, end, x.phase, x.source, x.rater, x.track, x.attributes, x.is_present)
        for x, (start, end) in zip(labels, edges.searchsorted(ranges).tolist(), strict=True)
        if start < end
    ]
    return Video(labels[0].video, edges[:-1] / per_second, last / per_second, spans=spans)
