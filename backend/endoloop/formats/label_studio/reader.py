"""Label Studio's `timelinelabels`, in. Its frames count from 1, and a range includes its end."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from endoloop.formats.labels import Label, PhaseFile, checked
from endoloop.formats.limits import FASTEST_FPS, MAX_JSON_BYTES, require_size
from endoloop.formats.problems import Problem, RowError
from endoloop.formats.spelling import video_called
from endoloop.kit.errors import InputError

Json = dict[str, Any]


def read_label_studio(data: bytes, name: str) -> PhaseFile:
    """Reads the JSON and JSON-MIN exports. A label's `line` counts regions through the file."""
    labels, problems = [], []
    rates: dict[str, float | None] = {}
    tasks = _tasks(data, name)
    number = 0
    for task in tasks:
        fields = task["data"] if isinstance(task.get("data"), dict) else task
        video = _video(fields, name, is_alone=len(tasks) == 1)
        for value, source, rater in _regions(task):
            number += 1
            rates[video] = _rate(fields)
            try:
                labels += [Label(video, *each, number, source, rater) for each in _ranges(value)]
            except RowError as error:
                problems.append(Problem(number, str(error), video=video))
    if not number and not any("annotations" in task for task in tasks):
        raise InputError(f"{name}: no timelinelabels. Expected a JSON export of Label Studio.")
    file = PhaseFile(name, "label-studio", "frames", labels, problems)
    stated = {video: rate for video, rate in rates.items() if rate}
    if stated and len(stated) == len(rates):
        file = _at_rates(file, stated)
    return checked(file)


def _tasks(data: bytes, name: str) -> list[Json]:
    require_size(len(data), MAX_JSON_BYTES, f"{name}: the JSON has")
    try:
        content = json.loads(data)
    except json.JSONDecodeError as error:
        place = f"{name}, line {error.lineno}"
        raise InputError(f"{place}: the JSON is broken: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: the JSON is nested too deeply, or a number too long.") from error
    return _objects(content if isinstance(content, list) else [content])


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _video(fields: Json, name: str, *, is_alone: bool) -> str:
    match fields:
        case {"video_name": str(video)} if video.strip():
            return video.strip()
        case {"video": str(address)} | {"video_url": str(address)} if address.strip():
            # Local storage gives the path as ?d=, and uploads get eight characters in front.
            path = unquote(re.split("[?&#]", address.split("?d=")[-1])[0])
            return video_called(re.sub(r"(upload/\d+/)[0-9a-f]{8}-", r"\1", path))
    if is_alone:
        return video_called(name)
    raise InputError(f"{name}: a task names no video. Expected “video” in each task's data.")


def _rate(fields: Json) -> float | None:
    match fields.get("fps"):
        case int(rate) | float(rate) if 0 < rate <= FASTEST_FPS:
            return rate
    return None


def _regions(task: Json) -> Iterator[tuple[object, str | None, str | None]]:
    """Each region's value, source and rater. Predictions count where nobody has annotated."""
    annotations = [x for x in _objects(task.get("annotations")) if not x.get("was_cancelled")]
    for annotation in annotations or _objects(task.get("predictions")):
        rater = _rater(annotation.get("completed_by"))
        for region in _objects(annotation.get("result")):
            value = region.get("value")
            has_labels = isinstance(value, dict) and "timelinelabels" in value
            if has_labels or region.get("type") == "timelinelabels":
                source = _noted_source(region) or (None if annotations else "predicted")
                yield value, source, rater
    # JSON-MIN keeps bare values, under the name of their control.
    for values in task.values():
        for value in _objects(values):
            if "ranges" in value:
                yield value, None, _rater(task.get("annotator"))


def _rater(user: object) -> str | None:
    match user:
        case {"email": str(name)} | str(name):
            return name or None
        case {"id": int(number)} | int(number):
            return f"user {number}"
    return None


def _noted_source(region: Json) -> str | None:
    match region:
        case {"meta": {"text": [str(note), *_]}} if found := re.match(r"source: (\w+)", note):
            return found[1]
    return None


def _ranges(value: object) -> Iterator[tuple[int, int, str]]:
    match value:
        case {"ranges": [_, *_] as ranges, "timelinelabels": [str(phase)]} if phase.strip():
            for each in ranges:
                yield *_half_open(each), phase.strip()
        case _:
            raise RowError("a region needs its ranges and exactly one label.")


def _half_open(frames: object) -> tuple[int, int]:
    match frames:
        case {"start": int(start) | float(start), "end": int(end) | float(end)} if (
            1 <= start <= end < 10**12 and start % 1 == end % 1 == 0
        ):
            return int(start) - 1, int(end)
    raise RowError(f"{json.dumps(frames)[:60]} is not a range of whole frames, counted from 1.")


def _at_rates(file: PhaseFile, rates: dict[str, float]) -> PhaseFile:
    if len(distinct := set(rates.values())) == 1:
        return replace(file, fps=distinct.pop())
    labels = [_in_seconds(label, rates[label.video]) for label in file.labels]
    return replace(file, unit="seconds", labels=labels)


def _in_seconds(label: Label, fps: float) -> Label:
    return replace(label, start=label.start / fps, end=(label.end or 0) / fps, rounding_s=0.5 / fps)
