"""One pass over a source makes everything that the service later needs from it."""

import logging
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path

from endoloop.kit.errors import FootageError
from endoloop.kit.progress import Progress, ignore_progress
from endoloop.media.accounting import IndexBuilder
from endoloop.media.frames import RULES, TICK, Frame, seconds
from endoloop.media.index import FrameIndex
from endoloop.media.masking import NO_MASK, Mask, masked
from endoloop.media.packs import write_pack
from endoloop.media.pictures import encode_picture
from endoloop.media.playable.h264 import UnusualStreamError
from endoloop.media.playable.remuxing import PacketCopier
from endoloop.media.playable.transcoding import PlayableWriter
from endoloop.media.sampling import is_sample
from endoloop.media.sources.joining import Part, read_parts
from endoloop.media.sources.opening import NOMINAL_RATE, read_frames

INDEX, STILLS, THUMBNAILS, PLAYABLE = "index.npz", "stills.pack", "thumbnails.pack", "playable.mp4"

_SAMPLED_STILL_WIDTH = 960
_THUMBNAIL_SIDE, _THUMBNAIL_QUALITY = 160, 75

_Copier = type[PacketCopier] | type[PlayableWriter]

logger = logging.getLogger(__name__)


def ingest(
    source: Path | Sequence[Part],
    out: Path,
    *,
    sample_rate: float | None,
    playable: bool = True,
    mask: Mask = NO_MASK,
    earlier: FrameIndex | None = None,
    report: Progress = ignore_progress,
) -> FrameIndex:
    """Fill the empty folder `out` from a video, a folder or zip of frames, or several in a row.

    Each sample gets a still and a thumbnail. With no `sample_rate` every frame is a sample, at
    full resolution. Pictures carry no time, so they are given the rate at which each is a sample.

    Labels and features rest on a video's `earlier` index, so that is kept as it is.
    """
    parts = [Part(source, source.name)] if isinstance(source, Path) else source
    furthest = 0.0

    def report_rising(share: float) -> None:
        nonlocal furthest
        report(furthest := max(furthest, share))

    def attempt(copier: _Copier | None) -> FrameIndex:
        rate, rules = sample_rate or NOMINAL_RATE, earlier.rules if earlier else RULES
        if len(parts) > 1:
            frames = read_parts(parts, report_rising, rate, rules)
        else:
            frames = read_frames(
                *parts[0], report_rising, rate, with_packets=copier is PacketCopier, rules=rules
            )
        if earlier:
            frames = _as_indexed(frames, earlier, parts[0].name)
        return _write(masked(frames, mask), out, sample_rate, copier, earlier)

    quickest = PlayableWriter if mask or len(parts) > 1 else PacketCopier
    try:
        index = attempt(quickest if playable else None)
    except UnusualStreamError as reason:
        # Nearly always found out within the first seconds of footage, so little is repeated.
        logger.info("The playable copy is encoded anew", extra={"reason": str(reason)})
        index = attempt(PlayableWriter)
    index.save(out / INDEX)
    report(1)
    return index


def _as_indexed(frames: Generator[Frame], index: FrameIndex, name: str) -> Generator[Frame]:
    """Another version of the decoder might count them differently, and shift every label."""
    edges = [round(each * TICK.denominator) for each in (*index.times_s.tolist(), index.duration_s)]
    with closing(frames):
        for count, frame in enumerate(frames, 1):
            if count <= index.frames:
                yield replace(frame, start=edges[count - 1], end=edges[count])
    if count != index.frames:
        raise FootageError(
            name,
            f"its files no longer read as the {index.frames} frames that were labelled, "
            f"but as {count}",
        )


def _write(
    frames: Generator[Frame],
    out: Path,
    sample_rate: float | None,
    copier: _Copier | None,
    earlier: FrameIndex | None,
) -> FrameIndex:
    builder = IndexBuilder()
    kept = set(earlier.samples.tolist()) if earlier else None
    with ExitStack() as stack:
        first = next(stack.enter_context(closing(frames)))
        size = first.size
        still_size = size.shrunk(1 if sample_rate is None else _SAMPLED_STILL_WIDTH / size.width)
        thumbnail_size = size.shrunk(_THUMBNAIL_SIDE / max(size))
        add_still = stack.enter_context(write_pack(out / STILLS))
        add_thumbnail = stack.enter_context(write_pack(out / THUMBNAILS))
        copy = copier(out / PLAYABLE, first) if copier else None
        stack.enter_context(copy or nullcontext())
        for position, frame in enumerate(chain([first], frames)):
            is_sampled = (
                is_sample(seconds(frame.start), seconds(frame.end - frame.gap), sample_rate)
                if kept is None
                else position in kept
            )
            builder.add(frame, is_sampled)
            if is_sampled:
                add_still(frame.pixels.jpeg(still_size))
                thumbnail = frame.pixels.picture(thumbnail_size)
                add_thumbnail(encode_picture(thumbnail, _THUMBNAIL_QUALITY))
            if copy is not None:
                copy.add(frame)
    return earlier or builder.finish()
