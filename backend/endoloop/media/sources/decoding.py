"""Opens a video file and decodes all of it, or says why that cannot be done."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import cast

import av
from av import VideoFrame, VideoStream
from av.container import InputContainer
from av.stream import Disposition

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.media import limits
from endoloop.media.frames import TICK, VideoPacket
from endoloop.media.playable.h264 import UnusualStreamError
from endoloop.media.sources.truncation import lacks_bytes, promised_s

_OPTIONS = {
    # Without this list FFmpeg also reads playlists, whatever their name, and opens what they list.
    "format_whitelist": "mov,matroska,avi,asf,mpegts,mpeg,mpegvideo,flv,mxf,ogg,dv,h264,hevc",
    "protocol_whitelist": "file",
    # A QuickTime movie may say that its pictures are in another file.
    "enable_drefs": "0",
}
# Opening decodes a few frames, and a picture may be larger than its header says.
_DECODER_OPTIONS = {"max_pixels": str(limits.MAX_PIXELS)}
# Headers round their durations, and not every container says how long its last frame lasts.
_SLACK_S, _SLACK_FRAMES = 0.5, 2


def open_video(path: Path, name: str) -> InputContainer:
    limits.require_bytes(size := path.stat().st_size, name)
    try:
        return av.open(
            str(path.absolute()),
            options=dict(_DECODER_OPTIONS),
            container_options=dict(_OPTIONS),
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        with path.open("rb") as file:
            is_mp4 = file.read(8)[4:] == b"ftyp"
        if is_mp4:
            raise InputError(
                f"{name}: the file is incomplete: its {size:,} bytes lack a whole MP4 index, "
                "so no frame can be read. Was the recording or the copy interrupted?"
            ) from error
        raise InputError(f"{name}: not a video or a zip of frames, or damaged") from error


def video_stream(container: InputContainer, name: str) -> VideoStream:
    """The largest, since recorders may add a preview or a cover picture."""
    streams = [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic
    ]
    if not streams:
        raise InputError(f"{name}: the file holds no video stream")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise InputError(f"{name}: the video's codec is not supported; export it as H.264")
    largest = max(decodable, key=lambda stream: stream.width * stream.height)
    limits.require_pixels(largest.width, largest.height, name)
    limits.require_length(largest.frames, promised_s(container, largest), name)
    return largest


def frame_interval_s(stream: VideoStream) -> float:
    return float(1 / (stream.guessed_rate or stream.average_rate or 25))


def ticks_per_stamp(stream: VideoStream) -> float:
    """Not a Fraction, whose arithmetic would add a tenth to the time that decoding takes."""
    return float((stream.time_base or TICK) / TICK)


def decode_all(
    container: InputContainer,
    stream: VideoStream,
    name: str,
    report: Progress,
    on_packet: Callable[[VideoPacket], None] | None,
) -> Iterator[VideoFrame]:
    """Losing frames is an error, since every later frame would get the wrong number.

    With `on_packet`, so is a blemish that could be concealed: Chromium stops playing at one.
    """
    stream.codec_context.options.update(_DECODER_OPTIONS)
    if on_packet:
        # A frame's own mark of damage gets lost between threads.
        stream.codec_context.options["err_detect"] = "explode"
    stream.thread_type = "AUTO"
    file_size, decoded, reached_s = container.size, 0, 0.0
    start_s, stated_s = (container.start_time or 0) / av.time_base, promised_s(container, stream)
    units_s = {each.index: float(each.time_base or 0) for each in container.streams}
    has_started = ends_midway = False
    try:
        # Sound counts towards the length in the header, so all streams are followed.
        for packet in container.demux():
            if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                end_s = (stamp + (packet.duration or 0)) * units_s[packet.stream_index]
                reached_s = max(reached_s, end_s)
            if packet.size:
                ends_midway = packet.is_corrupt
            # A broadcast-style recording may begin between key frames.
            has_started |= packet.stream is stream and packet.is_keyframe
            if packet.stream is not stream or not has_started:
                continue
            if on_packet and packet.size:
                on_packet(cast(VideoPacket, packet))
            for frame in stream.decode(packet):
                decoded += 1
                yield frame
            if packet.pos is not None and file_size:
                report(min(packet.pos / file_size, 1))
    except av.FFmpegError as error:
        if on_packet:
            raise UnusualStreamError("it has a blemish") from error
        is_cut = ends_midway or lacks_bytes(container)
        cause = "the file is incomplete" if is_cut else "the video is damaged"
        extent = _extent(decoded, reached_s - start_s, stated_s)
        raise InputError(f"{name}: {cause}: decoding fails after {extent}") from error
    slack_s = max(_SLACK_S, _SLACK_FRAMES * frame_interval_s(stream))
    if ends_midway or lacks_bytes(container) or (reached_s and stated_s - reached_s > slack_s):
        extent = _extent(decoded, reached_s - start_s, stated_s)
        raise InputError(f"{name}: the file is incomplete: it breaks off after {extent}")
    if not decoded:
        raise InputError(f"{name}: the video holds no frame that can be decoded")


def _extent(frames: int, read_s: float, stated_s: float) -> str:
    read, stated = (timedelta(seconds=round(max(each, 0))) for each in (read_s, stated_s))
    return f"{frames:,} frames, at {read}" + (f" of {stated}" if stated >= read and stated else "")
