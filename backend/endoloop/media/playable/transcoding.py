"""The copy that browsers play, encoded anew: H.264 in MP4, with no sound and no metadata."""

from collections import deque
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
from av import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from endoloop.media.frames import TICK, Frame
from endoloop.media.pictures import Size

_LONG_SIDE, _SHORT_SIDE = 1280, 720
CONTAINER_OPTIONS = {
    "movflags": "faststart",
    "fflags": "bitexact",
    "video_track_timescale": str(TICK.denominator),
}
# A seek decodes from the last key frame, so those are frequent. Without B-frames the file needs
# no edit list, which browsers interpret differently. Captions could hold a patient's name.
_ENCODER_OPTIONS = {"preset": "veryfast", "crf": "23", "g": "25", "bf": "0", "a53cc": "0"}
_BT709, _BT601 = 1, 6  # as H.264 numbers colour matrices


def playable_size(shown: Size) -> Size:
    fitted = shown.shrunk(min(_LONG_SIDE / max(shown), _SHORT_SIDE / min(shown)))
    return Size(*(side + side % 2 for side in fitted))


class PlayableWriter:
    """Shows each frame from exactly its start to its end."""

    def __init__(self, path: Path, first: Frame) -> None:
        self._size = playable_size(first.size)
        is_bt709 = first.pixels.video_frame().colorspace == _BT709
        self._matrix = Colorspace.ITU709 if is_bt709 else Colorspace.ITU601
        self._reformatter = VideoReformatter()
        self._durations = deque[int]()
        self._container = av.open(
            str(path.absolute()), "w", "mp4", container_options=CONTAINER_OPTIONS
        )
        # Only a hint, from which the encoder works out the level that it declares.
        rate = min(1 / (TICK * (first.end - first.start)), Fraction(60))
        self._stream = self._container.add_stream("libx264", rate, dict(_ENCODER_OPTIONS))
        encoder = self._stream.codec_context
        encoder.width, encoder.height = self._size
        encoder.pix_fmt, encoder.time_base, encoder.thread_type = "yuv420p", TICK, "FRAME"
        encoder.colorspace, encoder.color_range = _BT709 if is_bt709 else _BT601, ColorRange.MPEG

    def add(self, frame: Frame) -> None:
        converted = self._reformatter.reformat(
            frame.pixels.video_frame(),
            *self._size,
            "yuv420p",
            dst_colorspace=self._matrix,
            dst_color_range=ColorRange.MPEG,
        )
        converted.pts, converted.time_base = frame.start, TICK
        converted.pict_type = av.video.frame.PictureType.NONE
        self._durations.append(frame.end - frame.start)
        self._encode(converted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_error: object) -> None:
        with self._container:
            if error_type is None:
                self._encode(None)

    def _encode(self, frame: VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.popleft()
            self._container.mux(packet)
