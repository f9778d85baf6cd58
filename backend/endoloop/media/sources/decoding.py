"""Opens a video file and decodes all that can be, or says why it cannot be used."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import cast

import av
from av import Packet, VideoFrame, VideoStream
from av.container import InputContainer
from av.stream import Disposition, Stream

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress
from endoloop.media import limits
from endoloop.media.frames import RULES, TICK, VideoPacket
from endoloop.media.playable.h264 import UnusualStreamError
from endoloop.media.sources.dicom.header import DicomError, header_of
from endoloop.media.sources.dicom.streams import open_bytes, wrapped_video
from endoloop.media.sources.truncation import hides_fragments, is_whole_avi, lacks_bytes, promised_s

_OPTIONS = {
    # Without this list FFmpeg also reads playlists, whatever their name, and opens what they list.
    "format_whitelist": "mov,matroska,avi,asf,mpegts,mpeg,mpegvideo,flv,mxf,ogg,dv,h264,hevc,gif",
    "protocol_whitelist": "file",
    # A QuickTime movie may say that its pictures are in another file.
    "enable_drefs": "0",
}
# Opening decodes a few frames, and a picture may be larger than its header says.
_DECODER_OPTIONS = {"max_pixels": str(limits.MAX_PIXELS)}
# Headers round their durations, and not every container says how long its last frame lasts.
_SLACK_S, _SLACK_FRAMES = 0.5, 2
# Each skips some of the file: 64 kB of a transport stream.
_MOST_READ_FAILURES_IN_A_ROW = 100_000
# A damaged packet is read some frames before its turn: one for each thread, and those reordered.
_NEAR_DAMAGE_FRAMES = 50
# Matroska and FLV put only a few bytes between packets, and skip damage without a word.
_MOST_BYTES_BETWEEN_PACKETS = 64
_PACKETS_TO_TELL_STILLS = 1000


def open_video(path: Path, name: str) -> InputContainer:
    limits.require_bytes(size := path.stat().st_size, name)
    try:
        return av.open(
            wrapped_video(path) or str(path.absolute()),
            "r",
            options=dict(_DECODER_OPTIONS),
            container_options=dict(_OPTIONS),
            metadata_errors="replace",
        )
    except DicomError as error:
        raise FootageError(name, str(error)) from error
    except av.FFmpegError as error:
        with open_bytes(path) as file:
            is_mp4 = file.read(8)[4:] == b"ftyp"
        if is_mp4:
            raise FootageError(
                name,
                f"the file is incomplete: its {size:,} bytes lack a whole MP4 index, "
                "so no frame can be read. Was the recording or the copy interrupted?",
            ) from error
        raise FootageError(name, "not a video or a zip of frames, or damaged") from error


def video_stream(container: InputContainer, name: str, rules: int = RULES) -> VideoStream:
    """The largest that moves, since recorders may add a preview, a cover or a poster."""
    streams = [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic
    ]
    if not streams:
        raise FootageError(name, "the file holds no video stream")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise FootageError(name, "the video's codec is not supported; export it as H.264")
    moving = _moving_streams(container, name) if len(decodable) > 1 and rules > 1 else set()
    largest = max(decodable, key=lambda each: (each.index in moving, each.width * each.height))
    limits.require_pixels(largest.width, largest.height, name)
    limits.require_length(largest.frames, promised_s(container, largest), name)
    return largest


def _moving_streams(container: InputContainer, name: str) -> set[int]:
    """By their packets, as few headers count frames."""
    with open_video(Path(container.name), name) as again:
        pictures = (each.stream for each in _read(again, name) if each is not None and each.size)
        videos = (stream.index for stream in pictures if stream.type == "video")
        counts = Counter(islice(videos, _PACKETS_TO_TELL_STILLS))
    return {index for index, count in counts.items() if count > 1}


def frame_interval_s(stream: VideoStream) -> float:
    return float(1 / (stream.guessed_rate or stream.average_rate or 25))


def ticks_per_stamp(stream: VideoStream) -> float:
    """Not a Fraction, whose arithmetic would add a tenth to the time that decoding takes."""
    return float((stream.time_base or TICK) / TICK)


class Decoder:
    """Goes on past damage, and counts what that costs. A file that lacks its end is refused.

    With `on_packet`, any blemish is an UnusualStreamError: Chromium stops playing at one.
    """

    def __init__(
        self,
        stream: VideoStream,
        name: str,
        report: Progress,
        on_packet: Callable[[VideoPacket], None] | None,
    ) -> None:
        self.stream, self._container = stream, cast(InputContainer, stream.container)
        self._name, self._report, self._on_packet = name, report, on_packet
        self._stated_s = promised_s(self._container, stream)
        self._interval_s = frame_interval_s(stream)
        self._slack_s = max(_SLACK_S, _SLACK_FRAMES * self._interval_s)
        self._format = self._container.format.name.partition(",")[0]
        self.hides_damage = self._format in {"asf", "mpeg"}
        """Whether frames may be lost with no other sign than a step in the clock."""
        self._bytes_read = range(0)
        self._reached_s: dict[int, float] = {}
        self._decoded = self._failed = self._failed_first = self._read_to = 0
        self._damaged_at: int | None = None
        self._first_packet: int | None = None
        self._first_frame: int | None = None
        self._ends_midway = self._has_failed_last = False

    def __iter__(self) -> Iterator[VideoFrame]:
        yield from self._decode(self.stream, "AUTO")
        self._require_end()
        if self._has_failed_last:
            # That failure took with it the frames that threads still held, so the count would
            # depend on the machine's cores.
            given, self._decoded, self._failed = self._decoded, 0, 0
            with open_video(Path(self._container.name), self._name) as again:
                stream = cast(VideoStream, again.streams[self.stream.index])
                yield from islice(self._decode(stream, "SLICE"), given, None)
        if not self._decoded:
            raise FootageError(self._name, "the video holds no frame that can be decoded")

    @property
    def is_near_damage(self) -> bool:
        at = self._damaged_at
        return at is not None and self._decoded - at <= _NEAR_DAMAGE_FRAMES

    def lost_frames(self, in_gaps: int) -> int:
        """Once all is decoded: how many more the file had than decoding and its gaps explain."""
        lost = max(self._lost_first(), self._failed_first)
        lost += max(self._failed - self._failed_first - in_gaps, 0)
        if self._format == "asf":
            lost += round(self._short_s() / self._interval_s)
        if self._format == "avi":
            # Its frames carry no time, so later ones move up into the place of those lost.
            short_s = self._stated_s - self._reached_s.get(self.stream.index, 0)
            lost += max(int(short_s / self._interval_s + 0.01), 0)
        if header := header_of(Path(self._container.name)):
            # DICOM's count is often worked out from the rounded duration.
            short = header.frames - self._decoded - in_gaps
            lost = max(lost, short) if short * self._interval_s > self._slack_s else lost
        return lost

    def _decode(self, stream: VideoStream, threads: str) -> Iterator[VideoFrame]:
        container = cast(InputContainer, stream.container)
        stream.codec_context.options.update(_DECODER_OPTIONS)
        if self._on_packet:
            # A frame's own mark of damage gets lost between threads.
            stream.codec_context.options["err_detect"] = "explode"
        stream.thread_type = threads
        file_size, has_started = container.size, False
        for packet in self._packets(container):
            if packet is None:
                self._damaged_at = self._decoded
                continue
            self._follow(packet)
            # A broadcast-style recording may begin between key frames.
            has_started |= packet.stream is stream and packet.is_keyframe
            if packet.stream is not stream or not has_started:
                continue
            if self._on_packet and packet.size:
                self._on_packet(cast(VideoPacket, packet))
            for frame in self._frames(stream, cast(VideoPacket, packet)):
                if not self._decoded:
                    self._first_frame, self._failed_first = frame.pts, self._failed
                if frame.is_corrupt:
                    self._damaged_at = self._decoded
                self._decoded += 1
                yield frame
            if packet.pos is not None and file_size:
                self._report(min(packet.pos / file_size, 1))

    def _packets(self, container: InputContainer) -> Iterator["Packet[Stream] | None"]:
        """FFmpeg may take damage in a WMV file for its end, so reading resumes further on."""
        yield from _read(container, self._name)
        resume_s = 0.0
        while self._format == "asf" and self._short_s() and not lacks_bytes(container):
            resume_s = max(resume_s, *self._reached_s.values()) + self._slack_s
            if resume_s > self._stated_s:
                return
            try:
                container.seek(round(resume_s * av.time_base), backward=False)
            except av.FFmpegError:
                continue
            yield None
            reached_s = self._reached_s.get(self.stream.index, 0)
            for packet in _read(container, self._name):
                if packet is None or packet.pts is None or _start_s(packet) >= reached_s:
                    yield packet

    def _frames(self, stream: VideoStream, packet: VideoPacket) -> list[VideoFrame]:
        try:
            return stream.decode(packet)
        except av.MemoryError:
            raise  # No fault of the file's.
        except av.FFmpegError as error:
            if self._on_packet:
                raise UnusualStreamError("it has a blemish") from error
            self._failed += 1
            self._damaged_at, self._has_failed_last = self._decoded, not packet.size
            return []

    def _follow(self, packet: "Packet[Stream]") -> None:
        """Sound counts towards the length in the header, so all streams are followed."""
        index = packet.stream_index
        is_avi = self._format == "avi"
        if (stamp := packet.dts if is_avi or packet.pts is None else packet.pts) is not None:
            end_s = (stamp + (packet.duration or 0)) * float(packet.time_base or 0)
            self._reached_s[index] = max(self._reached_s.get(index, 0), end_s)
        if packet.size:
            self._ends_midway = packet.is_corrupt
            self._read_to = max(self._read_to, packet.pos or 0)
        if self._skips_bytes(packet) or packet.is_corrupt:
            self._damaged_at = self._decoded
        if self._first_packet is None and index == self.stream.index and not packet.is_discard:
            self._first_packet = packet.pts

    def _skips_bytes(self, packet: "Packet[Stream]") -> bool:
        if packet.pos is None or self._format not in {"matroska", "flv"}:
            return False
        before = self._bytes_read
        # Packets of sound may share a block, and so its position.
        start = before.stop if packet.pos == before.start else packet.pos
        self._bytes_read = range(packet.pos, start + packet.size)
        return bool(before) and start - before.stop > _MOST_BYTES_BETWEEN_PACKETS

    def _short_s(self) -> float:
        """By how much the streams end before the header says, if by more than it may round."""
        reached_s = max(self._reached_s.values(), default=0)
        short_s = self._stated_s - reached_s
        return short_s if reached_s and short_s > self._slack_s else 0

    def _require_end(self) -> None:
        container = self._container
        if hides_fragments(container, self._read_to):
            raise FootageError(
                self._name,
                f"the video is damaged after {self._decoded:,} frames, "
                "and the rest of it cannot be read",
            )
        is_short = self._short_s() and self._format != "asf" and not is_whole_avi(container)
        if self._ends_midway or lacks_bytes(container) or is_short:
            read_s = max(self._reached_s.values(), default=0)
            read_s -= (container.start_time or 0) / av.time_base
            extent = _extent(self._decoded, read_s, self._stated_s)
            raise FootageError(self._name, f"the file is incomplete: it breaks off after {extent}")

    def _lost_first(self) -> int:
        """Frames before the first that decodes. A stream with no header may begin anywhere."""
        start = self._first_packet
        if start is None or self._first_frame is None or not (self._stated_s or self._failed_first):
            return 0
        if start > 0 and self._format == "matroska":
            # Only its list of key frames, which a seek loads, tells lost from late.
            with open_video(Path(self._container.name), self._name) as again:
                with suppress(av.FFmpegError):
                    again.seek(0)
                listed = again.streams[self.stream.index].index_entries
                start = min(start, listed[0].timestamp) if len(listed) else start
        lost_s = (self._first_frame - start) * float(self.stream.time_base or 0)
        return max(round(lost_s / self._interval_s), 0)


def _read(container: InputContainer, name: str) -> Iterator["Packet[Stream] | None"]:
    """Every packet, and None where some of the file could not be read."""
    failures = 0
    while failures < _MOST_READ_FAILURES_IN_A_ROW:
        try:
            for packet in container.demux():
                failures = 0
                yield packet
        except av.FFmpegError:
            failures += 1
            yield None
        else:
            return
    raise FootageError(name, "the video is damaged, and cannot be read to its end")


def _start_s(packet: "Packet[Stream]") -> float:
    return float((packet.pts or 0) * (packet.time_base or 0))


def _extent(frames: int, read_s: float, stated_s: float) -> str:
    read, stated = (timedelta(seconds=round(max(each, 0))) for each in (read_s, stated_s))
    return f"{frames:,} frames, at {read}" + (f" of {stated}" if stated >= read and stated else "")
