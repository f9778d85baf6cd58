"""One video's masked footage for a dataset: a pack of full-size frames, or an MP4."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from endoloop.core.datasets.schemas import DatasetSettings
from endoloop.core.datasets.tables import SnapshotVideoRow
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.files import frame_index, pictures_path
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.kit.storage import Storage
from endoloop.media.frames import Frame
from endoloop.media.ingest import PLAYABLE
from endoloop.media.masking import Mask, masked
from endoloop.media.packs import write_pack
from endoloop.media.playable.transcoding import PlayableWriter
from endoloop.media.sampling import is_sample
from endoloop.media.sources.joining import Part, read_parts
from endoloop.media.sources.opening import NOMINAL_RATE
from endoloop.methods.ranges import ranges_where
from endoloop.methods.segments import frames_in

_JPEG_BYTES_PER_PIXEL = 0.3


def mask_of(member: SnapshotVideoRow) -> Mask:
    """All that was hidden then, and all that is hidden today."""
    return _joined(member.video, member.mask, member.video.mask)


def is_masked_since(member: SnapshotVideoRow) -> bool:
    return mask_of(member) != _joined(member.video, member.mask)


def chosen_frames(
    storage: Storage, member: SnapshotVideoRow, rate: float | None
) -> NDArray[np.int64]:
    """Those that become pictures. A blanked one would only be black."""
    index = frame_index(storage, member.video)
    frames = index.samples
    if rate:
        showing = zip(index.times_s.tolist(), index.ends_s.tolist(), strict=True)
        frames = np.flatnonzero([is_sample(start, end, rate) for start, end in showing])
    return frames[~frames_in(mask_of(member).blanks, index.frames)[frames]]


def bytes_needed(storage: Storage, member: SnapshotVideoRow, settings: DatasetSettings) -> int:
    """An estimate."""
    if settings.footage == "videos":
        places = range(len(member.video.source_names))
        return sum(storage.size(keys.source(member.video_id, place)) for place in places)
    pixels = (member.video.width or 0) * (member.video.height or 0)
    return int(len(chosen_frames(storage, member, settings.rate)) * pixels * _JPEG_BYTES_PER_PIXEL)


def write_footage(
    storage: Storage,
    project: ProjectRow,
    member: SnapshotVideoRow,
    settings: DatasetSettings,
    path: Path,
    report: Progress,
) -> None:
    """Of use only if the video's mask has not changed by the end, which the caller checks."""
    video = member.video
    has_copy = kind_of(project).is_played and video.has_pictures
    frames = _frames(storage, member, project.sample_rate or NOMINAL_RATE, report)
    if settings.footage == "frames":
        chosen = set(chosen_frames(storage, member, settings.rate).tolist())
        with write_pack(path) as add:
            for position, frame in enumerate(frames):
                if position in chosen:
                    add(frame.pixels.jpeg(frame.size))
    elif has_copy and mask_of(member) == _joined(video, video.mask):
        shutil.copyfile(pictures_path(storage, video, PLAYABLE), path)
    else:
        with PlayableWriter(path, first := next(frames)) as copy:
            for frame in chain([first], frames):
                copy.add(frame)
    report(1)


def _frames(
    storage: Storage, member: SnapshotVideoRow, rate: float, report: Progress
) -> Iterator[Frame]:
    video, read = member.video, 0
    source = read_parts(_sources(storage, video), report, rate, frame_index(storage, video).rules)
    with closing(masked(source, mask_of(member))) as frames:
        for frame in frames:
            read += 1
            yield frame
    if read != video.frames:  # Another version of the decoder would shift every label.
        raise InputError(
            f"{member.pseudonym} reads as {read} frames, and {video.frames} were labelled."
        )


def _sources(storage: Storage, video: VideoRow) -> list[Part]:
    return [
        Part(storage.path(keys.source(video.id, place)), name)
        for place, name in enumerate(video.source_names)
    ]


def _joined(video: VideoRow, *masks: Mask) -> Mask:
    blanks = [blank for mask in masks for blank in mask.blanks]
    return Mask(
        sorted({region for mask in masks for region in mask.regions}),
        ranges_where(frames_in(blanks, video.frames or 0)) if blanks else [],
    )
