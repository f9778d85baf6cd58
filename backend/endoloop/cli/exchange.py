"""`endoloop import` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from endoloop.cli.label_files import read_label_bytes, write_label_bytes
from endoloop.cli.options import DataDir, ProjectName, load_settings
from endoloop.cli.output import JsonFlag
from endoloop.formats.writer import FormatName
from endoloop.kit.errors import InputError

if TYPE_CHECKING:
    from endoloop.core.exchange.schemas import ImportPreview


def import_labels(
    project: ProjectName,
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Label files.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the preview.")] = False,
    fps: Annotated[
        str | None, typer.Option(help="The rate that files count frames at, or `own`: the video's.")
    ] = None,
    videos: Annotated[
        list[str] | None,
        typer.Option("--video", metavar="NAME=VIDEO", help="Match a video; NAME= leaves it out."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="NAME=PHASE",
            help="Map a phase or finding; NAME= leaves it out. A finding mapped to lesion, "
            "landmark or not_assessable becomes a new type.",
        ),
    ] = None,
    overlaps: Annotated[
        Literal["majority", "later", "unlabelled"] | None,
        typer.Option(help="What holds where phases disagree."),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(help="unmatched (videos), unreadable (rows) or past_end. Repeat for more."),
    ] = None,
    keep_inferred: Annotated[
        bool, typer.Option("--keep-inferred", help="Take spread and predicted labels as true.")
    ] = False,
    complete: Annotated[
        bool, typer.Option("--complete", help="The studies' unlisted frames are normal.")
    ] = False,
    as_json: JsonFlag = False,
    data_dir: DataDir = None,
) -> None:
    """Import labels for videos that have been decoded, wholly or not at all."""
    from pydantic import ValidationError

    from endoloop.core.audit import service as audit
    from endoloop.core.exchange import imports
    from endoloop.core.exchange.files import read_files
    from endoloop.core.exchange.matching import VideoFinder
    from endoloop.core.exchange.plan import Plan
    from endoloop.core.exchange.preview import preview
    from endoloop.core.exchange.schemas import ImportChoices
    from endoloop.core.kinds import kind_of
    from endoloop.core.projects.service import get_project_called
    from endoloop.core.videos.service import list_videos
    from endoloop.kit.migrate import open_current

    installation = open_current(load_settings(data_dir=data_dir))
    with installation.transaction(read_only=True) as db:
        row = get_project_called(db, project)
    read = read_files(row, ((path.name, read_label_bytes(path)) for path in files))
    with installation.transaction(read_only=dry_run) as db:
        row = get_project_called(db, project)
        finder = VideoFinder(list_videos(db, row))
        target_called = kind_of(row).imports.target_called
        try:
            choices = ImportChoices(
                videos={name: finder.called(to).id if to else None for name, to in _pairs(videos)},
                names={name: target_called(row, to) if to else None for name, to in _pairs(names)},
                fps=fps,
                overlaps=overlaps,
                leave_out=leave_out or [],
                keep_inferred=keep_inferred,
                complete=complete,
            )
        except ValidationError as error:
            fault = error.errors()[0]
            option = str(fault["loc"][0]).replace("_", "-")
            raise InputError(f"--{option}: {fault['msg']}.") from error
        plan = Plan(db, row, read, choices)
        shown = preview(db, plan)
        if not (dry_run or shown.obstacles):
            imports.apply(db, imports.draft(db, row, read, by=None), plan, by=None)
            audit.record(db, "import_labels", audit.command_line())
    print(shown.model_dump_json() if as_json else _in_words(shown, keep_inferred))
    if shown.obstacles:
        advice = "Nothing was imported. `endoloop import --help` lists the choices."
        raise InputError("\n".join([*shown.obstacles, advice]))


def export_labels(
    project: ProjectName,
    to: Annotated[FormatName, typer.Option(case_sensitive=False, help="The format to write.")],
    video: Annotated[str | None, typer.Option(help="Only the video with this name.")] = None,
    include: Annotated[
        str, typer.Option(help="Any of answered, spread, imported and predicted.")
    ] = "answered,spread,imported",
    out: Annotated[
        Path | None, typer.Option(help="The file to write. Default: standard output.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Export a project's labels. Formats with a file for each video give several as a zip."""
    from endoloop.core.audit import service as audit
    from endoloop.core.exchange.exports import export
    from endoloop.core.exchange.matching import VideoFinder
    from endoloop.core.exchange.schemas import Source
    from endoloop.core.projects.service import get_project_called
    from endoloop.core.videos.service import list_videos
    from endoloop.formats.archives import pack
    from endoloop.kit.migrate import open_current

    wanted = set(include.replace(",", " ").casefold().split())
    sources = [source for source in get_args(Source) if source in wanted]
    if not sources or len(sources) < len(wanted):
        raise InputError(f"--include: “{include}” is not a list of {', '.join(get_args(Source))}.")
    installation = open_current(load_settings(data_dir=data_dir))
    with installation.transaction(read_only=True) as db:
        row = get_project_called(db, project)
        only = VideoFinder(list_videos(db, row)).called(video) if video else None
        file = export(db, row, to, sources, only)
        entries = audit.take_entries(db, "export_labels", audit.command_line())
    audit.store(installation, entries)
    # Whether there are several files depends on the labels, so a script cannot know beforehand.
    needs_zipping = out and out.suffix.lower() == ".zip" and not file.name.endswith(".zip")
    write_label_bytes(pack([(file.name, file.data)]) if needs_zipping else file.data, to, out)


def _pairs(options: list[str] | None) -> list[tuple[str, str]]:
    pairs = [option.rpartition("=") for option in options or []]
    for _, sign, rest in pairs:
        if not sign:
            raise InputError(f"“{rest}” has no “=” between the file's name and the project's.")
    return [(name.strip(), target.strip()) for name, _, target in pairs]


def _in_words(shown: "ImportPreview", keep_inferred: bool) -> str:
    from endoloop.core.exchange.preview import summary

    unused = [each for each in shown.videos if not each.video_id]
    lines = [
        f"{each.place}: “{each.name}” {'is left out' if each.left_out else 'has no match'}."
        for each in [*unused, *(name for name in shown.names if not name.target)]
    ]
    for group in shown.notices:
        fate = " It is left out." if group.kind == "inferred" and not keep_inferred else ""
        lines += [f"{each.place}: {each.message}{fate}" for each in group.first]
        if unlisted := group.count - len(group.first):
            lines.append(f"({unlisted:,} more like it.)")
    return "\n".join([*lines, *map(summary, shown.effects)])
