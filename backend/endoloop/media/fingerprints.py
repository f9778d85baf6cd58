"""Recognising footage by its pictures, whatever its name, tags or sound. Nothing is decoded."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import av

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.media.sources.decoding import open_video, video_stream
from endoloop.media.sources.opening import is_zip
from endoloop.media.sources.zips import open_zip


def fingerprint(path: Path, name: str, report: Progress) -> str | None:
    """Of a video or a zip of frames. None if it cannot be read: decoding will say why."""
    digest = hashlib.sha256()
    try:
        for piece in _checksums(path, name) if is_zip(path, name) else _packets(path, name, report):
            digest.update(piece)
    except (av.FFmpegError, InputError):
        return None
    return digest.hexdigest()


def _checksums(path: Path, name: str) -> Iterator[bytes]:
    """Zipping a folder again changes the zip's bytes, but not what it lists of each picture."""
    with open_zip(path, name) as (archive, frames):
        for entry in map(archive.getinfo, frames):
            yield f"{entry.CRC} {entry.file_size};".encode()


def _packets(path: Path, name: str, report: Progress) -> Iterator[bytes]:
    with open_video(path, name) as container:
        for packet in container.demux(video_stream(container, name)):
            # A trimmed copy may still hold the packets that it no longer shows.
            if packet.size and not packet.is_discard:
                yield bytes(packet)
                report(min((packet.pos or 0) / (container.size or 1), 1))
