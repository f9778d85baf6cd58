"""CVAT 1.1: a tag per frame ("for images"), and the tracks of "for video". Frames count from 0."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from endoloop.formats.labels import Label, PhaseFile, checked
from endoloop.formats.problems import Problem, RowError
from endoloop.formats.spelling import video_called
from endoloop.formats.tables.cells import read_frame, write_seconds
from endoloop.formats.videos import Video
from endoloop.formats.xml_files import Element, legal_in_xml
from endoloop.kit.errors import InputError


@dataclass(frozen=True)
class _Task:
    video: str
    step: int = 1
    end: int | None = None  # after the last frame that it covers
    is_whole: bool = False


def read_cvat(parts: Iterable[Element], name: str) -> PhaseFile:
    """`parts` are the root's children. Boxes and polygons on single images are no phases."""
    task = _Task(video_called(name))
    pieces: dict[tuple[str, str | None], list[tuple[int, int, int]]] = {}
    problems = []
    has_images = False
    for part in parts:
        has_images |= part.tag == "image"
        try:
            if part.tag == "meta":
                task = _task(part, name)
            for start, end, element, owner in _marks(part, task.step):
                values = element.texts_by("attribute", "name")
                phase = values.get("phase") or owner.attributes.get("label", "").strip()
                if not phase:
                    raise RowError("it has no label.")
                same = pieces.setdefault((phase, values.get("label_source") or None), [])
                same.append((start, max(start + 1, min(end, task.end or end)), element.line))
        except RowError as error:
            problems.append(Problem(part.line, str(error), video=task.video))
    if not (pieces or problems or has_images):
        raise InputError(
            f"{name}: it has no tags and no tracks. “CVAT for video” drops tags: "
            "export the task as “CVAT for images 1.1”."
        )
    labels = [
        Label(task.video, start, end, phase, line, source)
        for (phase, source), ranges in pieces.items()
        for start, end, line in _joined(ranges)
    ]
    frames = {task.video: task.end} if task.is_whole and task.end else {}
    return checked(PhaseFile(name, "cvat", "frames", labels, problems, frames=frames))


def write_cvat(video: Video, phases: Sequence[str]) -> bytes:
    attributes = "".join(
        f"<attribute><name>{name}</name><mutable>False</mutable><input_type>text</input_type>"
        "<default_value></default_value><values></values></attribute>"
        for name in ("label_source", "time_s")
    )
    size = f"<width>{video.width}</width><height>{video.height}</height>"
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<annotations>",
        "<version>1.1</version>",
        f"<meta><task><name>{escape(video.name)}</name><size>{video.frames}</size>",
        "<mode>interpolation</mode><start_frame>0</start_frame>",
        f"<stop_frame>{video.frames - 1}</stop_frame><original_size>{size}</original_size><labels>",
        *(
            f"<label><name>{escape(phase)}</name><type>tag</type>"
            f"<attributes>{attributes}</attributes></label>"
            for phase in phases
        ),
        "</labels></task></meta>",
    ]
    tags = [""] * video.frames
    for span in video.spans:
        opening = (
            f'<tag label={quoteattr(span.name)} source="file">'
            f'<attribute name="label_source">{escape(span.source or "")}</attribute>'
        )
        for frame in range(span.start, span.end):
            time = write_seconds(video.time_of(frame))
            tags[frame] = f'{opening}<attribute name="time_s">{time}</attribute></tag>'
    lines += (
        f'<image id="{frame}" name="frame_{frame:06}.png" width="{video.width}" '
        f'height="{video.height}">{tag}</image>'
        for frame, tag in enumerate(tags)
    )
    return legal_in_xml("\n".join([*lines, "</annotations>\n"])).encode()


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
    return _Task(video, int(step[1]) if step else 1, end, is_whole)


def _marks(part: Element, step: int) -> Iterator[tuple[int, int, Element, Element]]:
    """Each range that an image or a track marks, the tag or shape, and what bears its label."""
    if part.tag == "image":
        for tag in part.find_all("tag"):
            frame = read_frame(part.attributes.get("id", ""), "the image's id")
            yield frame, frame + step, tag, tag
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
