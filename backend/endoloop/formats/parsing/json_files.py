"""JSON of which nothing can be assumed."""

import io
import json
from typing import Any

from endoloop.formats.limits import (
    FASTEST_FPS,
    MAX_JSON_BYTES,
    MAX_JSON_CONTAINERS,
    require_count,
    require_size,
)
from endoloop.kit.errors import InputError

Json = dict[str, Any]


def read_json(data: bytes | str, name: str, first_line: int = 1) -> object:
    what = f"{name}: the JSON has"
    require_size(len(data), MAX_JSON_BYTES, what)
    # An empty one takes twenty times as much memory as it has characters.
    opened = sum(map(data.count, "[{")) if isinstance(data, str) else sum(map(data.count, b"[{"))
    require_count(opened, MAX_JSON_CONTAINERS, "objects and lists", what)
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        place = f"{name}, line {first_line + error.lineno - 1}"
        raise InputError(f"{place}: the JSON is broken: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: the JSON is nested too deeply, or a number too long.") from error


def write_json(value: object, **options: Any) -> bytes:
    """`json.dumps` would first gather all its pieces, at ten times the text's memory."""
    file = io.BytesIO()
    file.writelines(x.encode() for x in json.JSONEncoder(indent=1, **options).iterencode(value))
    file.write(b"\n")
    return file.getvalue()


def at(value: object, *keys: object) -> object:
    """What those keys lead to, or None."""
    for key in keys:
        value = (
            value.get(key if isinstance(key, str) else _text(key))
            if isinstance(value, dict)
            else None
        )
    return value


def object_at(value: object, *keys: object) -> Json:
    return found if isinstance(found := at(value, *keys), dict) else {}


def list_at(value: object, *keys: object) -> list[Any]:
    return found if isinstance(found := at(value, *keys), list) else []


def text_at(value: object, *keys: object) -> str:
    return _text(at(value, *keys))


def _text(value: object) -> str:
    """An id is the same as 1, 1.0 and "1"."""
    if isinstance(value, str):
        return value.strip()
    return str(value).removesuffix(".0") if isinstance(value, int | float) else ""


def objects(value: object) -> list[Json]:
    return [each for each in list_at(value) if isinstance(each, dict)]


def stated_rate(fields: Json) -> float | None:
    try:
        rate = float(text_at(fields, "fps"))
    except ValueError:
        return None
    return rate if 0 < rate <= FASTEST_FPS else None
