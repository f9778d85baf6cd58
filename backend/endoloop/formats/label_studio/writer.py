"""Label Studio's `timelinelabels`, out: tasks to import, and the project's labelling config."""

import json
import math
from collections.abc import Sequence
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import numpy as np

from endoloop.formats.limits import FASTEST_FPS
from endoloop.formats.tables.cells import write_seconds
from endoloop.formats.videos import Span, Video
from endoloop.formats.xml_files import legal_in_xml


def write_label_studio(videos: Sequence[Video]) -> bytes:
    return (json.dumps([*map(_task, videos)], ensure_ascii=False, indent=1) + "\n").encode()


def write_label_studio_config(phases: Sequence[str]) -> bytes:
    lines = [
        "<View>",
        '  <Video name="video" value="$video" frameRate="$fps"/>',
        '  <TimelineLabels name="phases" toName="video">',
        *(f"    <Label value={quoteattr(phase)}/>" for phase in phases),
        "  </TimelineLabels>",
        "</View>\n",
    ]
    return legal_in_xml("\n".join(lines)).encode()


def _task(video: Video) -> dict[str, object]:
    fps = _rate(video)
    address = f"/data/local-files/?d={quote(video.name, safe='')}.mp4"
    regions = [_region(video, span, fps) for span in video.spans]
    is_predicted = {span.source for span in video.spans} == {"predicted"}
    return {
        "data": {"video": address, "video_name": video.name, "fps": fps},
        "annotations": [{"result": regions}] if regions and not is_predicted else [],
        "predictions": [{"model_version": "endoloop", "result": regions}] if is_predicted else [],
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


def _region(video: Video, span: Span, fps: float) -> dict[str, object]:
    start_s, end_s = video.time_of(span.start), video.time_of(span.end)
    first = round(start_s * fps) + 1
    times = f"{write_seconds(start_s)} s to {write_seconds(end_s)} s"
    return {
        "id": f"from-{span.start}",
        "type": "timelinelabels",
        "from_name": "phases",
        "to_name": "video",
        "value": {
            "ranges": [{"start": first, "end": max(first, round(end_s * fps))}],
            "timelinelabels": [span.name],
        },
        "meta": {"text": [f"source: {span.source}, {times}" if span.source else times]},
    }
