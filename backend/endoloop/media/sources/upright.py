"""Decoded frames as a player would show them: deinterlaced, turned, with square pixels."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

import av
import numpy as np
from av import VideoFrame
from av.filter import Graph
from av.sidedata.sidedata import Type as SideDataType

from endoloop.media.frames import TICK
from endoloop.media.pictures import Size


class Upright:
    """One frame out for each frame in, perhaps a little later. Callers scale them to `size`."""

    def __init__(self, first: VideoFrame, pixel_shape: Fraction) -> None:
        self._stored = (first.width, first.height, first.format.name)
        turns = _turns(first)
        width, height = max(1, round(first.width * pixel_shape)), first.height
        self.size = Size(height, width) if _TRANSPOSE in turns else Size(width, height)
        self.is_as_stored = not turns and pixel_shape == 1
        """Whether every frame so far needed nothing done to it."""
        self._graph = Graph()
        self._graph.link_nodes(
            self._graph.add(
                "buffer",
                video_size=f"{first.width}x{first.height}",
                pix_fmt=first.format.name,
                time_base=str(TICK),
                colorspace=str(int(first.colorspace)),
                range=str(int(first.color_range)),
            ),
            self._graph.add("yadif", "mode=send_frame:deint=interlaced"),
            *(self._graph.add(*turn) for turn in turns),
            self._graph.add("buffersink"),
        ).configure()

    def push(self, frame: VideoFrame | None) -> Iterator[VideoFrame]:
        """None marks the end, and releases the frames held back."""
        if frame is not None and frame.interlaced_frame:
            self.is_as_stored = False
        # Some recorders change resolution midway.
        if frame is not None and (frame.width, frame.height, frame.format.name) != self._stored:
            frame, self.is_as_stored = frame.reformat(*self._stored), False
        if self.is_as_stored:
            yield from [frame] if frame else []
            return
        self._graph.push(frame)
        while True:
            try:
                yield cast(VideoFrame, self._graph.pull())
            except (av.BlockingIOError, av.EOFError):
                return


_TRANSPOSE = ("transpose", "cclock_flip")


def _turns(frame: VideoFrame) -> list[tuple[str, str | None]]:
    """The filters that apply the frame's display matrix: quarter turns and mirroring."""
    matrix = frame.side_data.get(SideDataType.DISPLAYMATRIX)
    if matrix is None:
        return []
    (x_to_x, x_to_y), (y_to_x, y_to_y) = np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2]
    is_sideways = abs(x_to_y) > abs(x_to_x)
    across, down = (y_to_x, x_to_y) if is_sideways else (x_to_x, y_to_y)
    steps = {_TRANSPOSE: is_sideways, ("hflip", None): across < 0, ("vflip", None): down < 0}
    return [step for step, is_needed in steps.items() if is_needed]
