"""When frames were really taken, where their files say so."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image


def capture_time(picture_file: bytes) -> datetime | None:
    """EXIF's time of exposure. A file's other dates only say when it was exported."""
    try:
        with Image.open(BytesIO(picture_file)) as image:
            taken = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        return datetime.strptime(taken, "%Y:%m:%d %H:%M:%S").replace(tzinfo=UTC)
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):
        return None


def seconds_since_first(times: Sequence[datetime | None]) -> NDArray[np.float64] | None:
    """None unless every frame has a time, and the clock runs forward."""
    seconds = np.array([time.timestamp() for time in times if time])
    if len(seconds) < len(times) or (np.diff(seconds) < 0).any() or seconds[-1] == seconds[0]:
        return None
    return np.asarray(seconds - seconds[0], dtype=np.float64)
