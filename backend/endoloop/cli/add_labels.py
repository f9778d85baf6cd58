"""The labels that came with a folder."""

from collections.abc import Mapping
from pathlib import Path

from endoloop.cli.connection.opening import Connection
from endoloop.cli.label_files import read_label_bytes
from endoloop.core.exchange.preview import reading_lines, summary
from endoloop.core.exchange.schemas import ImportChoices
from endoloop.formats.cholec80.tools import TOOL_FILE_ENDING


def import_for_new(
    connection: Connection, path: Path, ids_by_name: Mapping[str, int], *, complete: bool
) -> list[str]:
    """Only for those of the videos that no import has touched, not even one that was undone.

    Tool files and the others do not stand in each other's way. `ids_by_name` has the folder's own
    videos, in lower case: the project may have others whose files were called the same.
    """
    alike = (
        each
        for each in connection.imports()
        if _is_of_tools(path.name) in map(_is_of_tools, each.file_names)
    )
    touched = {name for each in alike for name in each.video_names}
    video_ids = set(ids_by_name.values())
    wanted = {
        video.id
        for video in connection.videos()
        if video.id in video_ids and video.frames is not None and video.name not in touched
    }
    with connection.drafting([(path.name, read_label_bytes(path))]) as draft:
        shown = draft.preview(ImportChoices(complete=complete))
        meant = {x.name: ids_by_name.get(x.name.casefold(), x.video_id) for x in shown.videos}
        videos = {name: each if each in wanted else None for name, each in meant.items()}
        is_unread = any(table.questions or table.faults for table in shown.tables)
        if not (any(videos.values()) or is_unread):
            return []
        changed = {
            x.name: videos[x.name]
            for x in shown.videos
            if not x.video_id or x.video_id != videos[x.name]
        }
        choices = ImportChoices(videos=changed, complete=complete)
        effects = draft.preview(choices).effects if changed else shown.effects
        draft.apply(choices)
    return [*reading_lines(shown), *map(summary, effects)]


def _is_of_tools(file_name: str) -> bool:
    return file_name.lower().endswith(TOOL_FILE_ENDING)
