"""A BORIS project, out: an observation for each video, and another for each rater's timeline."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from endoloop.formats.boris.observations import SOURCE
from endoloop.formats.parsing.json_files import Json, write_json
from endoloop.formats.parsing.legends import LEGEND, Legend, unused
from endoloop.formats.tracks import Track, marked_name, marked_names
from endoloop.formats.videos import Span, Video

_RATER = "Rater"
_PLAYERS = 8
_Codes = dict[Track, dict[str, str]]
"""Each track's behaviors, by the marked names of its labels."""


def write_boris(videos: Sequence[Video], tracks: Sequence[Track]) -> bytes:
    legend, now = Legend(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    codes = _codes(tracks, legend)
    behaviors: list[Json] = []
    for track in tracks:
        category = unused(track.title, legend.tracks)
        legend.state(category, track, tracks)
        behaviors += _behaviors(track, category, [*codes[track].values()])
    observations: Json = {}
    for video, file in zip(videos, legend.link(videos), strict=True):
        for rater, spans in video.timelines().items():
            key = unused(f"{video.name} ({rater})" if rater else video.name, observations)
            observations[key] = _observation(video, file, now) | {
                "independent_variables": {_RATER: rater},
                "events": _events(video, spans, codes),
            }
    variable = {"label": _RATER, "description": "", "type": "text"}
    project = {
        "project_format_version": "7.0",
        "project_name": "",
        "project_date": now,
        "project_description": "",
        "time_format": "hh:mm:ss",
        "subjects_conf": {},
        "behaviors_conf": _numbered(behaviors),
        "behavioral_categories": [*legend.tracks],
        "behavioral_categories_config": _numbered({"name": x, "color": ""} for x in legend.tracks),
        "independent_variables": {"0": variable | {"default value": "", "possible values": ""}},
        "observations": observations,
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
        LEGEND: legend.model_dump(),
    }
    # In ASCII, as BORIS opens it in the system's own encoding.
    return write_json(project)


def _numbered(entries: Iterable[Json]) -> Json:
    return {str(number): entry for number, entry in enumerate(entries)}


def _plain(text: str) -> str:
    """Without the marks at which BORIS splits its lists."""
    return text.replace(",", ";").replace("|", "/")


def _codes(tracks: Sequence[Track], legend: Legend) -> _Codes:
    """No two behaviors may have the same code, whatever their categories."""
    codes: _Codes = {track: {} for track in tracks}
    for track in tracks:
        for name in marked_names(track):
            own = f"{track.title}: {name}" if _plain(name) in legend.labels else name
            codes[track][name] = code = unused(_plain(own), legend.labels)
            legend.labels[code] = name
    return codes


def _behaviors(track: Track, category: str, codes: list[str]) -> Iterator[Json]:
    modifiers = _numbered(
        {"name": name, "description": "", "type": 0, "values": [*map(_modifier, values)]}
        for name, values in track.attributes.items()
    )
    for code in codes:
        rivals = [] if track.kind == "overlapping" else [x for x in codes if x != code]
        yield {
            "type": "State event",
            "key": "",
            "code": code,
            "description": "",
            "color": "",
            "category": category,
            "modifiers": modifiers,
            "excluded": ",".join(rivals),
            "coding map": "",
        }


def _modifier(value: str) -> str:
    """BORIS takes what is in round brackets for a shortcut."""
    return re.sub(r"\((.*?)\)", r"[\1]", _plain(value))


def _observation(video: Video, file: str, now: str) -> Json:
    # BORIS measures a video itself when it opens one of which it knows nothing.
    known = {"length": video.duration_s, "fps": video.frames / (video.duration_s or 1)}
    facts = known | {"hasVideo": True, "hasAudio": False}
    media = {key: {file: value} if video.width else {} for key, value in facts.items()}
    return {
        "type": "MEDIA",
        "date": now,
        "description": "",
        "file": {str(n): [file] if n == 1 else [] for n in range(1, _PLAYERS + 1)},
        "media_info": media | {"offset": {"1": 0.0}},
        "time offset": 0.0,
        "observation time interval": [0, 0],
        "visualize_spectrogram": False,
        "visualize_waveform": False,
        "close_behaviors_between_videos": False,
    }


def _events(video: Video, spans: Iterable[Span], codes: _Codes) -> list[list[object]]:
    """A state cannot start while it is running, so spans that overlap follow each other."""
    attributes = {track: track.attributes for track in codes}
    events: list[tuple[float, str, str, str]] = []
    reached: dict[tuple[str, str], int] = {}
    for span in sorted(spans, key=lambda span: span.start):
        code = codes[span.track][marked_name(span.name, is_present=span.is_present)]
        chosen = "|".join(_modifier(span.attributes.get(x, "")) for x in attributes[span.track])
        start = max(span.start, reached.get((code, chosen), 0))
        if start < span.end:
            reached[code, chosen] = span.end
            comment = SOURCE + span.source if span.source else ""
            events.append((round(video.time_of(start), 3), code, chosen, comment))
            events.append((round(video.end_of(span.end), 3), code, chosen, ""))
    return [[time, "", *rest] for time, *rest in sorted(events, key=lambda event: event[0])]
