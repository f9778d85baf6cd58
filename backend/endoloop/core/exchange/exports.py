"""A project's labels as a file, each with how it came about."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.exchange.files import INFERRED_MARK
from endoloop.core.exchange.placing import footage_of
from endoloop.core.exchange.schemas import ExportFormat, Source
from endoloop.core.kinds import kind_of
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.files import require_released
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.room import named
from endoloop.formats.tracks import Track
from endoloop.formats.writer import FORMATS, Export, FormatName, write_label_file
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, ForbiddenError, InputError

LABELLED: tuple[Source, ...] = ("answered", "spread", "imported")
"""What the screens count as labelled, and so what is exported by default."""


def formats_for(project: ProjectRow) -> list[ExportFormat]:
    held = kind_of(project).holds
    return [
        ExportFormat.of(each, name=name) for name, each in FORMATS.items() if each.holds == held
    ]


def track_of(row: TrackRow) -> Track:
    return Track(row.name, row.kind, [phase.name for phase in row.phases], row.attributes)


def tracks_of(project: ProjectRow) -> list[Track]:
    return [track_of(row) for row in project.tracks if not row.retired]


def export(
    db: Transaction,
    project: ProjectRow,
    to: FormatName,
    sources: Collection[Source],
    only: VideoRow | None,
    track_ids: Collection[int] = (),
    by: UserRow | None = None,
) -> Export:
    """Videos with no such label are left out."""
    offered = [each.name for each in formats_for(project)]
    if to not in offered:
        raise InputError(f"A {project.kind} project exports as: {', '.join(offered)}.")
    tracks = _chosen_tracks(project, track_ids)
    audit.note(db, project_id=project.id, detail=f"as {to} ({', '.join(sources)})")
    stem = only.name if only else project.name
    if to == "label-studio-config":
        return write_label_file(to, [], tracks, stem)
    if only:
        require_released(only)
    exports, rows = kind_of(project).exports, [only] if only else list_decoded(db, project)
    hidden = exports.hidden_from(db, by)
    withheld = [
        f"Until you hand in your rating, you cannot export {each}."
        for each in named("the video", (row.name for row in rows if row.id in hidden))
    ]
    videos, shown, shared = {}, [row for row in rows if row.id not in hidden], _SharedArrays()
    for row, found in zip(shown, exports.spans(db, shown, sources), strict=True):
        if spans := [span for span in found if not track_ids or span.track in tracks]:
            video = footage_of(db, row)
            numbers = None if video.numbers is None else shared.like(video.numbers)
            videos[row.id] = replace(
                video, spans=spans, times=shared.like(video.times), numbers=numbers
            )
    if not videos:
        if withheld:
            raise ForbiddenError(withheld[0])
        raise ConflictError(f"“{stem}” has no {' or '.join(sources)} labels.")
    audit.note(db, video_ids=[*videos])
    file = write_label_file(to, [*videos.values()], tracks, stem, INFERRED_MARK)
    return replace(file, left_out=[*file.left_out, *withheld])


class _SharedArrays:
    """Videos of one frame rate have the same times, which would take a megabyte for each."""

    def __init__(self) -> None:
        self._longest: dict[bytes, NDArray[Any]] = {}

    def like(self, array: NDArray[Any]) -> NDArray[Any]:
        longest = self._longest.setdefault(opening := array[:16].tobytes(), array)
        if len(array) > len(longest):
            self._longest[opening] = array
        start = longest[: len(array)]
        return start if np.array_equal(start, array) else array


def _chosen_tracks(project: ProjectRow, track_ids: Collection[int]) -> list[Track]:
    rows = [get_track(project, track_id) for track_id in sorted(set(track_ids))]
    if retired := [row for row in rows if row.retired]:
        raise ConflictError(f"“{retired[0].name}” is retired. Bring it back to export it.")
    return [*map(track_of, rows)] or tracks_of(project)
