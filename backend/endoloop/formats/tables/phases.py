"""Phases and other tracks in CSV, TSV and XLSX: intervals, start rows or a row per frame."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from endoloop.formats.labels import Label, PhaseFile, checked, timelines, with_kinds_implied
from endoloop.formats.limits import few
from endoloop.formats.problems import RowError
from endoloop.formats.spelling import phase_key
from endoloop.formats.tables.cells import YES_OR_NO
from endoloop.formats.tables.columns import track_titled
from endoloop.formats.tables.points import join_points
from endoloop.formats.tables.positions import Placed, Positions
from endoloop.formats.tables.presence import names_in, read_presence
from endoloop.formats.tables.workbooks import Cell
from endoloop.formats.tracks import (
    ATTRIBUTE,
    Track,
    attributes_in,
    kind_called,
    main_of,
    need_naming,
)
from endoloop.formats.videos import Span, Video

INTERVAL_COLUMNS = ("video", "start_s", "end_s", "phase")
_TOOLS = Track(kind="overlapping")


def read_phase_table(positions: Positions) -> PhaseFile:
    table, mapping = positions.table, positions.mapping
    rows, columns, tools = list(positions.placed()), mapping.labels or [], mapping.tools or []
    if not columns and not mapping.video:
        rows = [x._replace(video=re.sub(r"(?i)(?<=.)[-_ ]tools?$", "", x.video)) for x in rows]
    labels = few((x for title in columns for x in _column(positions, rows, title)), table.name)
    if positions.has_ends:
        labels += _joined(
            few((x for title in tools for x in _tools(positions, rows, title)), table.name)
        )
    labels += few(read_presence(positions, rows, [] if positions.has_ends else tools), table.name)
    file = PhaseFile(table.name, _format(positions), positions.unit, labels, table.problems)
    return checked(replace(file, fps=positions.rate, notes=tuple(table.notes)))


def phase_rows(videos: Sequence[Video], tracks: Sequence[Track] = ()) -> Iterator[Sequence[Cell]]:
    more = TrackColumns(tracks)
    yield (*INTERVAL_COLUMNS, "start_frame", "end_frame", "source", "rater", *more.titles)
    for video in videos:
        for span in video.spans:
            times, frames = (
                (video.time_of(span.start), video.end_of(span.end)),
                (span.start, span.end),
            )
            yield video.name, *times, span.name, *frames, span.source, span.rater, *more.cells(span)


class TrackColumns:
    """Those that follow a table's others, where it has more than plain phases."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._attributes = [*dict.fromkeys(name for each in tracks for name in each.attributes)]
        titles = ["track", "track_kind", "present", *(ATTRIBUTE + x for x in self._attributes)]
        self.titles = titles if need_naming(tracks) else []

    def cells(self, label: Span | Label) -> list[Cell]:
        if not self.titles:
            return []
        track, present = label.track, "yes" if label.is_present else "no"
        return [track.title, track.kind, present, *map(label.attributes.get, self._attributes)]


def _column(positions: Positions, rows: Sequence[Placed], title: str) -> list[Label]:
    """The first column of labels is the table's own. Each other one is a track."""
    table, mapping, extras = positions.table, positions.mapping, positions.proposal.extras
    is_main = [title] == (mapping.labels or [])[:1]
    is_alone = len([*(mapping.labels or []), *(mapping.tools or []), *(mapping.flags or [])]) == 1
    # A row per frame may leave its phase out, for a frame that has no label.
    is_required = is_alone and (positions.has_ends or positions.are_starts)
    names, raters = table.names(title), table.cells(mapping.rater)
    sources = table.cells(extras.get("source"))
    kinds, present = (
        table.cells((is_main and extras.get(x)) or "") for x in ("track_kind", "present")
    )
    tracks = table.cells(mapping.track) if is_main else [track_titled(title)] * len(names)
    fields = {x: table.cells(x) for x in extras if is_main and x.casefold().startswith(ATTRIBUTE)}
    has_main = is_main and positions.proposal.layout.has_tiers and all(tracks)
    unnamed = main_of({*map(phase_key, tracks)}) if has_main else None
    unstated: set[Track] = set()
    labels, track_of = [], cache(Track)
    attributes: Mapping[str, str] = {}
    for row, line, video, start, end in rows:
        try:
            kind = kind_called(kinds[row]) if kinds[row] else "exclusive"
            track = track_of(
                "" if unnamed and phase_key(tracks[row]) == unnamed else tracks[row], kind
            )
            is_present = not present[row] or _is_present(present[row])
            if not positions.has_ends and (kind == "overlapping" or not is_present):
                raise RowError("an overlapping track needs a start and an end on each row.")
            if is_required and not names[row]:
                raise RowError(f"{title} is empty.")
        except RowError as error:
            positions.refuse(line, video, error)
            continue
        if track.name and not kinds[row]:
            unstated.add(track)
        name = "" if names[row] in (mapping.no_label or []) else names[row]
        if fields:
            attributes = attributes_in((x, cells[row]) for x, cells in fields.items())
        credit = sources[row] or None, raters[row] or None
        labels.append(Label(video, start, end, name, line, *credit, track, attributes, is_present))
    if not positions.has_ends:
        return join_points(labels, positions.unit, are_starts=positions.are_starts)
    labels = [label for label in labels if label.phase]
    return with_kinds_implied(labels if is_alone else _joined(labels), unstated)


def _tools(positions: Positions, rows: Sequence[Placed], title: str) -> Iterator[Label]:
    table, mapping = positions.table, positions.mapping
    cells, raters = table.names(title), table.cells(mapping.rater)
    for row, line, video, start, end in rows:
        for name in names_in(cells[row], mapping.no_label or []):
            yield Label(video, start, end, name, line, None, raters[row] or None, _TOOLS)


def _joined(labels: Iterable[Label]) -> list[Label]:
    """A label that is repeated on the rows of a finer track is one label."""
    joined: list[Label] = []
    for timeline in timelines(labels):
        latest: dict[object, int] = {}
        for label in timeline:
            said = phase_key(label.phase), label.source, label.is_present, *label.attributes.items()
            end = joined[latest[said]].end if said in latest else None
            if end is not None and label.start <= end:
                joined[latest[said]] = replace(
                    joined[latest[said]], end=label.end and max(end, label.end)
                )
            else:
                latest[said] = len(joined)
                joined.append(label)
    return joined


def _is_present(text: str) -> bool:
    if (is_present := YES_OR_NO.get(re.sub(r"[.,]0+$", "", text.casefold()))) is None:
        raise RowError(f"present {text[:40]!r} is neither yes nor no.")
    return is_present


def _format(positions: Positions) -> str:
    proposal, separator = positions.proposal, positions.table.separator
    if proposal.layout.format or separator is None:
        return proposal.layout.format or "xlsx"
    is_per_frame = not (positions.has_ends or positions.are_starts or positions.mapping.video)
    if is_per_frame and positions.unit == "frames":
        return "cholec80"
    return "tsv" if separator == "\t" else "csv"
