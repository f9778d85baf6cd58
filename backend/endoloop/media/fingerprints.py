"""Recognising footage by its pictures, whatever its name, tags or sound. Nothing is decoded."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import av

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress
from endoloop.media.sources.decoding import open_video, video_stream
from endoloop.media.sources.dicom.header import header_of
from endoloop.media.sources.opening import has_pages, is_zip
from endoloop.media.sources.pictures.zips import open_zip


def fingerprint(path: Path, name: str, report: Progress) -> str | None:
    """None if it cannot be read: decoding will say why."""
    digest = hashlib.sha256()
    try:
        if is_zip(path, name):
            pieces = _checksums(path, name)
        else:
            pieces = _pages(path, report) if has_pages(path, name) else _packets(path, name, report)
        for piece in pieces:
            digest.update(piece)
    except (av.FFmpegError, FootageError):
        return None
    return digest.hexdigest()


def _checksums(path: Path, name: str) -> Iterator[bytes]:
    """Zipping a folder again changes the zip's bytes, but not what it lists of each picture."""
    with open_zip(path, name) as zipped:
        for entry in map(zipped.archive.getinfo, zipped.series.paths):
            yield f"{entry.CRC} {entry.file_size};".encode()


def _pages(path: Path, report: Progress) -> Iterator[bytes]:
    """DICOM's tags come before its pictures, so a copy without the patient's name is known too."""
    header, size = header_of(path), path.stat().st_size
    with path.open("rb") as file:
        file.seek(header.pixels_at if header else 0)
        while piece := file.read(2**20):
            yield piece
            report(file.tell() / size)


def _packets(path: Path, name: str, report: Progress) -> Iterator[bytes]:
    with open_video(path, name) as container:
        for packet in container.demux(video_stream(container, name)):
            # A trimmed copy may still hold the packets that it no longer shows.
            if packet.size and not packet.is_discard:
                yield bytes(packet)
                report(min((packet.pos or 0) / (container.size or 1), 1))
