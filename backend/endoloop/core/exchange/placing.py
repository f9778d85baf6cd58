"""Where a file's labels fall among a video's frames."""

from collections.abc import Sequence
from typing import NamedTuple

from endoloop.core.exchange.files import Entry, ImportFile
from endoloop.core.exchange.schemas import FrameRate, Target
from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Video
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.media.sources.opening import has_nominal_times


class Placed(NamedTuple):
    start: int
    end: int
    target: Target
    entry: Entry
    track: TrackRow | None = None
    rater: str | None = None
    """On whose own timeline it goes. None for the project's."""
    attributes: tuple[tuple[str, str], ...] = ()
    """Those that the track has, as it spells them."""


def footage_of(db: Transaction, video: VideoRow) -> Video:
    index = frame_index(db.storage, video)
    return Video(
        video.name,
        index.times_s,
        index.duration_s,
        index.width,
        index.height,
        numbers=index.source_numbers,
        gaps={gap.frame: gap.start_s for gap in index.gaps if gap.end_s > gap.start_s},
        is_timed=not has_nominal_times(
            lambda: db.storage.open(keys.source(video.id, 0)), index.times_s
        ),
        capture_times=index.capture_times_s,
    )


def frames_of(entry: Entry, video: Video, fps: FrameRate | None) -> tuple[int, int]:
    """They may be none, or lie past the end."""
    file, label = entry
    if _goes_by_numbers(file, video):
        assert video.numbers is not None
        start, end = video.numbers.searchsorted([label.start, label.end or 0]).tolist()
        return start, end
    rate = file.fps or (fps if file.lacks_rate and fps != "own" else None)
    return video.range_of(label, "seconds" if file.unit == "seconds" else "frames", rate)


def _goes_by_numbers(file: ImportFile, video: Video) -> bool:
    """Those in pictures' names. A folder may be an excerpt, so none is past its end."""
    names_pictures = file.unit == "source_numbers" or file.format == "cvat-images"
    has_own = video.numbers is not None and int(video.numbers[-1]) != video.frames - 1
    return names_pictures and has_own


def allowed_overrun(entry: Entry, video: Video) -> int:
    """Phases are noted to the second, and some of Cholec80's own files have a row too many."""
    is_phase = entry.file.unit in {"seconds", "frames"}
    return max(1, round(video.frames / video.duration_s)) if is_phase else 0


def counts_own_frames(entries: Sequence[Entry], video: Video) -> bool:
    """Whether one file's labels for a video are just as long as it is."""
    file, label = entries[0]
    if _goes_by_numbers(file, video):
        return True
    if file.format == "label-studio":
        # It counts at its configured rate, whatever the video's frames are.
        return False
    length = file.frames.get(label.video) or max(entry.label.end or 0 for entry in entries)
    margin = max(1, min(allowed_overrun(entries[0], video), video.frames // 100))
    return abs(length - video.frames) <= margin


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
