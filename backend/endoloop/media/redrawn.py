"""Frames whose picture is no longer the one that was stored."""

from collections.abc import Callable
from dataclasses import dataclass

from av import VideoFrame

from endoloop.media.pictures import Picture, Size, encode_picture
from endoloop.media.playable.transcoding import playable_size


@dataclass(frozen=True)
class RedrawnPixels:
    """Drawn afresh at each size that is asked for, so nothing of the stored form comes through."""

    draw: Callable[[Size], Picture]
    shown: Size

    def picture(self, size: Size) -> Picture:
        return self.draw(size)

    def jpeg(self, size: Size) -> bytes:
        return encode_picture(self.draw(size))

    def video_frame(self) -> VideoFrame:
        return VideoFrame.from_ndarray(self.draw(playable_size(self.shown)), "rgb24")
