"""`endoloop add`: what an admin does in the browser, for files and folders on the server."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from endoloop.cli.options import DataDir, ProjectName, load_settings
from endoloop.kit.errors import EndoloopError, InputError


def add(
    project: ProjectName,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, help="Videos, zips of frames, or folders to search."),
    ],
    patient: Annotated[
        str | None, typer.Option(help="Their patient code. Default: each one's own name.")
    ] = None,
    date: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"])] = None,
    device: str | None = None,
    join: Annotated[
        bool,
        typer.Option("--join", help="The files given, or those of each folder, are one video."),
    ] = False,
    labels: Annotated[
        bool,
        typer.Option(help="Import the folders' *-phase.txt, metadata.csv or findings.csv too."),
    ] = True,
    complete: Annotated[
        bool, typer.Option("--complete", help="Frames that those tables do not list are normal.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Add operations or capsule studies to a project. What it already has is skipped."""
    from endoloop.cli.add_labels import import_for_new, wait_until_decoded
    from endoloop.core.kinds import kind_of
    from endoloop.core.projects.service import get_project_called
    from endoloop.core.videos.folder_trees import find_contents
    from endoloop.core.videos.local_files import add_local_file, find_added
    from endoloop.core.videos.schemas import VideoDetails
    from endoloop.kit.migrate import open_current

    installation = open_current(load_settings(data_dir=data_dir))
    with installation.transaction(read_only=True) as db:
        kind = kind_of(get_project_called(db, project))
    found = find_contents(paths, kind, join=join)
    faults, video_ids = found.faults, []

    for recording in found.recordings:
        name, files = recording.name, recording.paths
        with _noting_fault(faults, files[0]):
            details = VideoDetails(
                name=name, patient_code=patient or name, recorded_on=date, device=device
            )
            earlier = find_added(installation, project, details.name, files)
            video_ids.append((earlier or add_local_file(installation, project, details, *files)).id)
            print(f"{name} is there already." if earlier else f"Added {name}.", flush=True)

    if labels and found.label_files and video_ids:
        faults += wait_until_decoded(installation, video_ids)
        for path in found.label_files:
            with _noting_fault(faults, path):
                lines = import_for_new(installation, project, path, video_ids, complete=complete)
                print("\n".join(lines or [f"{path.name} has nothing new."]), flush=True)
    if faults:
        raise InputError("\n".join(faults))


@contextmanager
def _noting_fault(faults: list[str], path: Path) -> Iterator[None]:
    """One bad file does not stop the rest."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        faults.append(f"{path}: {fault['loc'][0]}: {fault['msg']}.")
    except OSError as error:
        faults.append(f"{error.filename or path}: {error.strerror}.")
    except EndoloopError as error:
        faults.append(str(error) if path.name in str(error) else f"{path}: {error}")
