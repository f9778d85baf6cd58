"""CVAT 1.1: a tag per frame ("for images"), and the tracks of "for video". Frames count from 0."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from xml.sax.saxutils import escape, quoteattr

from endoloop.formats.labels import Label, PhaseFile, checked
from endoloop.formats.parsing.image_names import Place, place_images
from endoloop.formats.parsing.segments import reporting
from endoloop.formats.problems import Problem, RowError
from endoloop.formats.spelling import video_called
from endoloop.formats.tables.cells import read_frame, write_seconds
from endoloop.formats.tracks import (
    ATTRIBUTE,
    UNNAMED,
    Track,
    attributes_in,
    kind_called,
    marked_name,
    marked_names,
    plain_track,
    unmarked_name,
)
from endoloop.formats.videos import Span, Video, pieces_of, require_room
from endoloop.formats.xml_files import Element, legal_in_xml
from endoloop.kit.errors import InputError

_OF_THE_TRACK = ("track", "track_kind")
_READ = {"phase", "label_source", *_OF_THE_TRACK}
_TIME = "\0"
"""Stands for a frame's time, as XML has it nowhere else."""
_IMAGE_BYTES = 75


@dataclass(frozen=True)
class _Task:
    video: str
    step: int = 1
    end: int | None = None  # after the last frame that it covers
    is_whole: bool = False
    defaults: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Of each label's attributes."""


_Gist = tuple[str, tuple[tuple[str, str], ...]]
"""A tag's label and attributes."""


def read_cvat(parts: Iterable[Element], name: str) -> PhaseFile:
    """`parts` are the root's children. Boxes and polygons on single images are no phases."""
    task = _Task(video_called(name))
    pieces: dict[_Gist, list[tuple[int, int, int]]] = {}
    problems: list[Problem] = []
    images: dict[int, str] = {}
    for part in parts:
        with reporting(problems, part.line, task.video):
            if part.tag == "meta":
                task = _task(part, name)
            elif part.tag == "image":
                images[_id(part)] = part.attributes.get("name", "")
            for start, end, element, owner in _marks(part, task.step):
                same = pieces.setdefault(_gist(element, owner), [])
                same.append((start, max(start + 1, min(end, task.end or end)), element.line))
    if not (pieces or problems or images):
        raise InputError(
            f"{name}: it has no tags and no tracks. “CVAT for video” drops tags: "
            "export the task as “CVAT for images 1.1”."
        )
    places, notes = place_images(images, task.video, name)
    labels: list[Label] = []
    for gist, ranges in pieces.items():
        videos: dict[str, list[tuple[int, int, int]]] = {}
        for start, end, line in ranges:
            with reporting(problems, line, task.video):
                if places and start not in places:
                    raise RowError(f"the image {images.get(start, '')[:80]!r} has no frame number.")
                place = places.get(start) or Place(task.video, start, end)
                videos.setdefault(place.video, []).append((place.start, place.end, line))
        for video, own in videos.items():
            for start, end, line in _joined(own):
                with reporting(problems, line, video):
                    said = _label(gist, task)
                    labels.append(replace(said, video=video, start=start, end=end, line=line))
    is_whole = task.is_whole and all(x.end <= (task.end or 0) for x in places.values())
    frames = {task.video: task.end} if is_whole and task.end else {}
    # A folder of the same images knows them by these numbers, unless they were counted anew.
    kind = "cvat-images" if places and not notes else "cvat"
    return checked(PhaseFile(name, kind, "frames", labels, problems, frames=frames, notes=notes))


def write_cvat(video: Video, tracks: Sequence[Track]) -> bytes:
    plain = plain_track(tracks)
    size = f"<width>{video.width}</width><height>{video.height}</height>"
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<annotations>",
        "<version>1.1</version>",
        f"<meta><task><name>{escape(video.name)}</name><size>{video.frames}</size>",
        "<mode>interpolation</mode><start_frame>0</start_frame>",
        f"<stop_frame>{video.frames - 1}</stop_frame><original_size>{size}</original_size><labels>",
        *(label for track in tracks for label in _label_specs(track, is_plain=track == plain)),
        "</labels></task></meta>",
    ]

    @cache
    def tag_of(span: Span) -> str:
        if span.track == plain:
            return legal_in_xml(_opening(span, span.name)) + f"{_value('time_s', _TIME)}</tag>"
        name = f"{span.track.title}: {marked_name(span.name, is_present=span.is_present)}"
        values = "".join(_value(ATTRIBUTE + key, x) for key, x in span.attributes.items())
        return legal_in_xml(f"{_opening(span, name)}{values}</tag>")

    spans = [
        replace(span, start=0, end=1) if span.track.kind == "whole_video" else span
        for span in video.spans
    ]
    tagged = sum((x.end - x.start) * len(tag_of(x)) for x in spans)
    require_room(video, video.frames * _IMAGE_BYTES + tagged)
    file = io.BytesIO()
    file.write(legal_in_xml("\n".join([*lines, ""])).encode())
    for frames, covering in pieces_of(spans, video.frames):
        tags = "".join(tag_of(x) for x in covering)
        file.writelines(
            f'<image id="{frame}" name="frame_{frame:06}.png" width="{video.width}" '
            f'height="{video.height}">{tags.replace(_TIME, write_seconds(video.time_of(frame)))}'
            "</image>\n".encode()
            for frame in frames
        )
    file.write(b"</annotations>\n")
    return file.getvalue()


def _label_specs(track: Track, *, is_plain: bool) -> Iterator[str]:
    """A label's track is the default of two attributes, so that no tag need repeat it."""
    of_track = {"track": track.title, "track_kind": track.kind}
    of_track |= {ATTRIBUTE + name: "" for name in track.attributes}
    defaults = {"label_source": "", **({"time_s": ""} if is_plain else of_track)}
    attributes = "".join(
        f"<attribute><name>{escape(name)}</name><mutable>False</mutable>"
        f"<input_type>text</input_type><default_value>{escape(value)}</default_value>"
        f"<values>{escape(value)}</values></attribute>"
        for name, value in defaults.items()
    )
    for name in marked_names(track):
        yield (
            f"<label><name>{escape(name if is_plain else f'{track.title}: {name}')}</name>"
            f"<type>tag</type><attributes>{attributes}</attributes></label>"
        )


def _opening(span: Span, name: str) -> str:
    return f'<tag label={quoteattr(name)} source="file">{_value("label_source", span.source or "")}'


def _value(name: str, text: str) -> str:
    return f"<attribute name={quoteattr(name)}>{escape(text)}</attribute>"


def _gist(element: Element, owner: Element) -> _Gist:
    values = {}
    for each in element.find_all("attribute"):
        name, text = each.attributes.get("name", ""), each.text.strip()
        if text and (name.startswith(ATTRIBUTE) or (name := name.casefold()) in _READ):
            values[name] = text
    return owner.attributes.get("label", "").strip(), tuple(sorted(values.items()))


def _label(gist: _Gist, task: _Task) -> Label:
    """What tags of that gist say, wherever they are."""
    values = {**task.defaults.get(gist[0], {}), **dict(gist[1])}
    name, track = values.get("phase") or gist[0], UNNAMED
    if title := values.get("track"):
        track = Track(title, kind_called(values.get("track_kind") or "exclusive"))
        name = name.removeprefix(f"{title}: ")
    if not name:
        raise RowError("it has no label.")
    name, is_present = unmarked_name(name, track)
    source, attributes = values.get("label_source"), attributes_in(values.items())
    return Label(task.video, 0, 0, name, 0, source, None, track, attributes, is_present)


def _task(meta: Element, name: str) -> _Task:
    tasks = meta.find_all("task") or meta.find_all("job") or [meta]
    if len(tasks) > 1:
        # A project's export numbers frames on from one task to the next.
        raise InputError(f"{name}: it holds a project of several tasks. Export each task alone.")
    [task] = tasks
    source = task.text_of("source") or meta.text_of("source")
    video = video_called(source) if source else task.text_of("name") or video_called(name)
    step = re.fullmatch(r"step\s*=\s*([1-9]\d{0,8})", task.text_of("frame_filter"))
    stop = task.text_of("stop_frame")
    end = read_frame(stop, "stop_frame") + 1 if stop else None
    is_whole = task.tag == "task" and task.text_of("size") == str(end)
    defaults = {
        label.text_of("name"): {
            each.text_of("name"): each.text_of("default_value")
            for each in label.find_all("attribute")
            if each.text_of("name") in _OF_THE_TRACK
        }
        for label in task.find_all("label")
    }
    return _Task(video, int(step[1]) if step else 1, end, is_whole, defaults)


def _id(image: Element) -> int:
    return read_frame(image.attributes.get("id", ""), "the image's id")


def _marks(part: Element, step: int) -> Iterator[tuple[int, int, Element, Element]]:
    """Each range that an image or a track marks, the tag or shape, and what bears its label."""
    if part.tag == "image":
        for tag in part.find_all("tag"):
            yield _id(part), _id(part) + step, tag, tag
    elif part.tag == "track":
        shapes = {
            read_frame(shape.attributes["frame"], "frame"): shape
            for shape in part.children
            if "frame" in shape.attributes
        }
        frames = sorted(shapes)
        for start, end in zip(frames, [*frames[1:], *(f + step for f in frames[-1:])], strict=True):
            if shapes[start].attributes.get("outside") != "1":
                yield start, end, shapes[start], part


def _joined(ranges: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    joined: list[tuple[int, int, int]] = []
    for start, end, line in sorted(ranges):
        if joined and start <= joined[-1][1]:
            start, reached, line = joined.pop()
            end = max(end, reached)
        joined.append((start, end, line))
    return joined
