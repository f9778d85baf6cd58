"""Label Studio's `timelinelabels`, out: tasks to import, and the project's labelling config."""

import math
import re
from collections.abc import Sequence
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import numpy as np

from endoloop.formats.limits import FASTEST_FPS
from endoloop.formats.parsing.json_files import write_json
from endoloop.formats.tables.cells import write_seconds
from endoloop.formats.tracks import ATTRIBUTE, Track, marked_name, marked_names, plain_track
from endoloop.formats.videos import Span, Video
from endoloop.formats.vocabulary import RATED
from endoloop.formats.xml_files import legal_in_xml

_PLAIN = "phases"


def write_label_studio(videos: Sequence[Video], tracks: Sequence[Track]) -> bytes:
    controls = _controls(tracks)
    # Each video becomes a task only when its turn comes.
    return write_json([*videos], ensure_ascii=False, default=lambda video: _task(video, controls))


def write_label_studio_config(tracks: Sequence[Track]) -> bytes:
    lines = ["<View>", '  <Video name="video" value="$video" frameRate="$fps"/>']
    for track, control in _controls(tracks).items():
        is_whole = track.kind == "whole_video"
        tag, entry = ("Choices", "Choice") if is_whole else ("TimelineLabels", "Label")
        lines += [
            *([f"  <Header value={quoteattr(track.title)}/>"] if len(tracks) > 1 else []),
            f'  <{tag} name="{control}" toName="video">',
            *(f"    <{entry} value={quoteattr(name)}/>" for name in marked_names(track)),
            f"  </{tag}>",
        ]
    return legal_in_xml("\n".join([*lines, "</View>\n"])).encode()


def _controls(tracks: Sequence[Track]) -> dict[Track, str]:
    """Each track's name in the config, which allows only plain and distinct ones."""
    plain = plain_track(tracks)
    return {
        track: _PLAIN
        if track == plain
        else re.sub(r"\W+", "_", f"{number} {track.title}", flags=re.A)
        for number, track in enumerate(tracks, 1)
    }


def _task(video: Video, controls: dict[Track, str]) -> dict[str, object]:
    """The project's labels are its first annotation, and each rater's timeline is another."""
    fps = _rate(video)
    address = f"/data/local-files/?d={quote(video.name, safe='')}.mp4"
    data: dict[str, object] = {"video": address, "video_name": video.name, "fps": fps}
    if named := {control: track for track, control in controls.items() if control != _PLAIN}:
        data["tracks"] = {key: {"name": x.title, "kind": x.kind} for key, x in named.items()}
    results = {
        rater: [_region(video, x, fps, controls[x.track], n) for n, x in enumerate(spans)]
        for rater, spans in video.timelines().items()
    }
    is_predicted = {span.source for span in video.spans} == {"predicted"}
    return {
        "data": data,
        "annotations": [] if is_predicted else [{"result": each} for each in results.values()],
        "predictions": [{"model_version": "endoloop", "result": results[""]}]
        if is_predicted
        else [],
    }


def _rate(video: Video) -> float:
    """Label Studio's frame is the time multiplied by one rate, whatever the video holds.

    Where the video's own rate varies, it gets one fast enough to tell all its frames apart. So
    does a very slow one, as Label Studio takes a rate below 1 for the seconds between frames.
    """
    edges = np.append(video.times, video.duration_s)
    mean = round(video.frames / video.duration_s, 6)
    if mean >= 1 and np.abs(edges * mean - np.arange(len(edges))).max() < 0.2:
        return mean
    return min(math.ceil(1.01 / max(np.diff(edges).min(), 1 / FASTEST_FPS)), FASTEST_FPS)


def _region(video: Video, span: Span, fps: float, control: str, number: int) -> dict[str, object]:
    start_s, end_s = video.time_of(span.start), video.end_of(span.end)
    first = round(start_s * fps) + 1
    times = f"{write_seconds(start_s)} s to {write_seconds(end_s)} s"
    notes = [
        f"source: {span.source}, {times}" if span.source else times,
        *([f"rater: {span.rater}"] if span.source == RATED else []),
        *(f"{ATTRIBUTE}{name}={value}" for name, value in span.attributes.items()),
    ]
    names = [marked_name(span.name, is_present=span.is_present)]
    ranges = [{"start": first, "end": max(first, round(end_s * fps))}]
    is_whole = span.track.kind == "whole_video"
    return {
        "id": f"from-{span.start}" if control == _PLAIN else f"region-{number}",
        "type": "choices" if is_whole else "timelinelabels",
        "from_name": control,
        "to_name": "video",
        "value": {"choices": names} if is_whole else {"ranges": ranges, "timelinelabels": names},
        "meta": {"text": notes},
    }
