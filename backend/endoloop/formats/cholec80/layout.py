"""A video's labels as Cholec80's files: one of phases, and one of instruments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from endoloop.formats.cholec80.folders import PHASE_FILE_ENDING
from endoloop.formats.cholec80.phases import cholec80_spelling, write_cholec80, write_frame_rows
from endoloop.formats.cholec80.tools import (
    TOOL_FILE_ENDING,
)
from endoloop.formats.tracks import Track, plain_track
from endoloop.formats.videos import Span, Video, require_room
from endoloop.formats.vocabulary import INFERRED, RATED


def layout_files(
    video: Video, tracks: Sequence[Track], inferred_mark: str = ""
) -> Iterator[tuple[str, bytes]]:
    """Paths and contents, for the first exclusive track and the first overlapping one.

    `inferred_mark` goes into the name of a file with a label that nobody has checked.
    """

    def part(track: Track | None) -> Video:
        spans = [span for span in video.spans if span.track == track and span.source != RATED]
        mark = inferred_mark if any(span.source in INFERRED for span in spans) else ""
        return replace(video, name=video.name + mark, spans=spans)

    overlapping = next((track for track in tracks if track.kind == "overlapping"), None)
    phases, tools = part(plain_track(tracks)), part(overlapping)
    if phases.spans or not tools.spans:
        yield f"phase_annotations/{phases.name}{PHASE_FILE_ENDING}", write_cholec80(phases)
    if overlapping and tools.spans:
        yield f"tool_annotations/{tools.name}{TOOL_FILE_ENDING}", _tool_file(tools, overlapping)


def _tool_file(video: Video, track: Track) -> bytes:
    def cells(spans: Sequence[Span]) -> list[str]:
        said = {span.name: "1" if span.is_present else "0" for span in spans}
        return [said.get(name, "") for name in track.labels]

    require_room(video, 2 * video.frames * len(track.labels))
    return write_frame_rows(video, [*map(cholec80_spelling, track.labels)], cells)
