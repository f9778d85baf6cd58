"""A video file as frames."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import cast

from av import VideoFrame, VideoStream

from endoloop.kit.progress import Progress
from endoloop.media.frames import TICK, Frame, VideoPacket, seconds
from endoloop.media.limits import require_length, require_pixels
from endoloop.media.pictures import Picture, Size, encode_picture
from endoloop.media.sources.decoding import (
    decode_all,
    frame_interval_s,
    open_video,
    ticks_per_stamp,
    video_stream,
)
from endoloop.media.sources.timestamps import Clock
from endoloop.media.sources.upright import Upright


@dataclass(frozen=True)
class _DecodedPixels:
    frame: VideoFrame

    def picture(self, size: Size) -> Picture:
        # Starting threads for one picture takes longer than converting it.
        converted = self.frame.reformat(*size, "rgb24", interpolation="AREA", threads=1)
        return cast(Picture, converted.to_ndarray())

    def jpeg(self, size: Size) -> bytes:
        return encode_picture(self.picture(size))

    def video_frame(self) -> VideoFrame:
        return self.frame


def read_video(path: Path, name: str, report: Progress, with_packets: bool) -> Generator[Frame]:
    with open_video(path, name) as container:
        stream = video_stream(container, name)
        read: list[VideoPacket] = []
        decoded = decode_all(container, stream, name, report, read.append if with_packets else None)
        first = next(decoded)
        upright = Upright(first, stream.sample_aspect_ratio or Fraction(1))
        require_pixels(*upright.size, name)
        timed = _timed(chain([first], decoded), stream, upright)
        for number, ((start, frame), (end, _)) in enumerate(pairwise(timed)):
            assert frame is not None
            require_length(number + 1, seconds(end), name)
            packets = tuple(read) if with_packets and upright.is_as_stored else None
            read.clear()
            yield Frame(start, end, number, upright.size, _DecodedPixels(frame), packets=packets)


def _timed(
    decoded: Iterator[VideoFrame], stream: VideoStream, upright: Upright
) -> Iterator[tuple[int, VideoFrame | None]]:
    """Each upright frame with its start, then None with the end of the last."""
    clock, starts = Clock(), deque[int]()
    unit = ticks_per_stamp(stream)
    usual_duration = round(frame_interval_s(stream) / TICK)
    # AVI stores only when to decode a frame; FFmpeg's guess at when to show it is out of order.
    is_avi = stream.container.format.name == "avi"
    for frame in decoded:
        stamp = frame.dts if is_avi or frame.pts is None else frame.pts
        duration = 0 if is_avi else round((frame.duration or 0) * unit)
        ticks = None if stamp is None else round(stamp * unit)
        starts.append(clock.place(ticks, duration or usual_duration))
        frame.pts = starts[-1]
        yield from ((starts.popleft(), shown) for shown in upright.push(frame))
    yield from ((starts.popleft(), shown) for shown in upright.push(None))
    yield clock.end, None
