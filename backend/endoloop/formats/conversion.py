"""From one label file to another, without the video at hand."""

import math
from collections.abc import Callable
from itertools import groupby

import numpy as np

from endoloop.formats.labels import Label, PhaseFile, raters_overlap, tracks_in
from endoloop.formats.limits import MAX_WRITTEN_FRAMES, MAX_WRITTEN_FRAMES_IN_ALL, require_count
from endoloop.formats.problems import refuse
from endoloop.formats.tables.findings import COLUMNS, FindingsFile
from endoloop.formats.tables.phases import INTERVAL_COLUMNS, TrackColumns
from endoloop.formats.tracks import Track
from endoloop.formats.videos import Span, Video, timed_video
from endoloop.formats.vocabulary import RATED
from endoloop.formats.writer import FORMATS, FormatName, write_label_file, write_table
from endoloop.kit.errors import InputError

Warn = Callable[[str], None]


def convert_findings(file: FindingsFile, to: FormatName, warn: Warn) -> bytes:
    if FORMATS[to].holds != "findings":
        raise InputError(f"{file.name}: it lists capsule findings, not phases. Use --to findings.")
    refuse(file.problems, file.name)
    if file.numbering == "source":
        warn("frames keep the numbers that it gives them. Those it does not list are unknown.")
    rows = [(row.study, row.start_frame, row.end_frame, row.finding) for row in file.findings]
    return write_table(to, [COLUMNS, *rows])


def convert_phases(file: PhaseFile, to: FormatName, fps: float | None, warn: Warn) -> bytes:
    """`fps` is the rate of the frames that are read or written, in place of the file's own."""
    if FORMATS[to].holds != "phases":
        raise InputError(f"{file.name}: it lists phases, not capsule findings.")
    tracks = tracks_in(file.labels)
    if to == "label-studio-config":
        return write_label_file(to, [], tracks).data
    refuse(file.problems, file.name, file.row_word)
    if not file.labels:
        raise InputError(f"{file.name}: it has no labels.")
    if tracks == [Track(kind="overlapping")]:
        warn("it says which tools are in view, and holds no phases.")
    timelines = _timelines(file, warn)
    is_table, is_timed = to in {"csv", "tsv", "xlsx"}, FORMATS[to].is_timed
    # Seconds to seconds need no rate, and nor do frames to frames.
    needs_rate = to in {"cvat", "label-studio"} or (file.unit == "frames") == (is_table or is_timed)
    if needs_rate and not (fps or file.fps):
        hint = " Cholec80's and M2CAI16's own files have 25." if file.format == "cholec80" else ""
        raise InputError(f"{file.name}: it states no frame rate. Give one with --fps.{hint}")
    rate = fps or file.fps or 1
    per_second = float(rate if file.unit == "frames" else 1)
    if not is_table:
        if is_timed:
            videos = [timed_video(labels, per_second) for labels in timelines]
        else:
            videos = _videos(file, timelines, to, rate, warn)
        written = write_label_file(to, videos, tracks)
        for sentence in written.left_out:
            warn(sentence)
        return written.data
    more = TrackColumns(tracks)
    rows = [(*_in_seconds(x, per_second), *more.cells(x)) for labels in timelines for x in labels]
    return write_table(to, [(*INTERVAL_COLUMNS, *more.titles), *rows])


def _in_seconds(label: Label, per_second: float) -> tuple[str, float, float | None, str]:
    end_s = None if label.end is None else label.end / per_second
    return label.video, label.start / per_second, end_s, label.phase


def _timelines(file: PhaseFile, warn: Warn) -> list[list[Label]]:
    """Each video's labels, by track and time."""
    labels = [label for label in file.labels if label.source != RATED] or file.labels
    if len(labels) < len(file.labels):
        warn("the raters' own timelines are left out. Choose one with --rater.")
    places = {track: place for place, track in enumerate(tracks_in(labels))}
    timelines = []
    for video, own in groupby(labels, key=lambda label: label.video):
        timeline = sorted(own, key=lambda label: (places[label.track], label.start))
        if raters_overlap(timeline):
            raters = ", ".join(sorted({label.rater or "nobody" for label in timeline}))
            raise InputError(f"{file.name}: {video} is labelled by {raters}. Choose with --rater.")
        timelines.append(timeline)
    endless = {x.video for x in labels if x.end is None and x.track.kind != "whole_video"}
    if endless:
        where = f"in {len(endless)} of {len(timelines)} videos"
        warn(f"it does not say when the last phase ends ({where}).")
    return timelines


def _videos(
    file: PhaseFile, timelines: list[list[Label]], to: FormatName, fps: float, warn: Warn
) -> list[Video]:
    """At a steady rate, each just long enough for its labels."""
    said = {own[0].video: _spans(file, own, fps, warn) for own in timelines}
    lengths = {
        name: max([file.frames.get(name, 1), *(span.end for span in spans)])
        for name, spans in said.items()
    }
    for name, frames in lengths.items():
        require_count(frames, MAX_WRITTEN_FRAMES, "frames", f"{file.name}: {name} would have")
    if FORMATS[to].is_per_video:
        what = f"{file.name}: together, its videos would have"
        require_count(sum(lengths.values()), MAX_WRITTEN_FRAMES_IN_ALL, "frames", what)
    times = np.arange(max(lengths.values())) / fps
    return [
        Video(name, times[:frames], frames / fps, spans=said[name])
        for name, frames in lengths.items()
    ]


def _spans(file: PhaseFile, labels: list[Label], fps: float, warn: Warn) -> list[Span]:
    scale = fps if file.unit == "seconds" else 1
    spans = []
    for label in labels:
        start = math.floor(label.start * scale + 0.5)
        end = start + 1 if label.end is None else math.floor(label.end * scale + 0.5)
        if start < end:
            said = label.phase, label.source, label.rater, label.track, label.attributes
            spans.append(Span(start, end, *said, label.is_present))
        else:
            warn(f"{file.row_word} {label.line} is left out, as it is shorter than a frame.")
    return spans
