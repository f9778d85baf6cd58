"""`endoloop add`: what an admin does in the browser, for files and whole folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import ValidationError

from endoloop.cli.holds import KeepDamaged, Release, Wait, see_decoded, see_released
from endoloop.cli.options import DataDir, ProjectName, Url
from endoloop.kit.errors import EndoloopError, ForbiddenError, InputError, NotSignedInError


def add(
    project: ProjectName,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, help="Videos, DICOM files, zips of frames, or folders."),
    ],
    patient: Annotated[
        str | None, typer.Option(help="Their patient code. Default: a pseudonym for each.")
    ] = None,
    same_patient: Annotated[
        bool, typer.Option("--same-patient", help="They are one patient's, and share a code.")
    ] = False,
    keep_names: Annotated[
        bool,
        typer.Option(
            "--keep-names", help="Files' names become names and patient codes, for all to see."
        ),
    ] = False,
    date: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"])] = None,
    device: str | None = None,
    split: Annotated[
        Literal["train", "validation", "test"] | None,
        typer.Option(help="Default: the patient's, or validation for one patient in five."),
    ] = None,
    join: Annotated[
        bool,
        typer.Option("--join", help="The files given, or those of each folder, are one video."),
    ] = False,
    labels: Annotated[
        bool,
        typer.Option(
            help="Import the folders' *-phase.txt, *-tool.txt, metadata.csv or findings.csv too."
        ),
    ] = True,
    complete: Annotated[
        bool, typer.Option("--complete", help="Frames that those tables do not list are normal.")
    ] = False,
    wait: Wait = None,
    keep_damaged: KeepDamaged = False,
    release: Release = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Add operations or capsule studies to a project. What it already has is skipped."""
    from endoloop.cli.add_labels import import_for_new
    from endoloop.cli.connection.opening import connect
    from endoloop.core.kinds import kind_of
    from endoloop.core.projects.tables import ProjectRow
    from endoloop.core.videos.folder_trees import find_contents
    from endoloop.core.videos.local_files import outline_of
    from endoloop.core.videos.schemas import FootageOutline, VideoDetails
    from endoloop.media.sources.opening import left_out_of

    with connect(project, url, data_dir) as connection, _gathering_faults() as faults:
        found = find_contents(paths, kind_of(ProjectRow(kind=connection.project.kind)), join=join)
        faults += found.faults
        for folder in found.left_out:
            print(f"Left out {folder}, whose name says that it holds no frames.")
        outlined = []
        for recording in found.recordings:
            with _noting_fault(faults, recording.paths[0]):
                parts = [*map(outline_of, recording.paths)]
                outline = FootageOutline(name=recording.name, parts=parts, keeps_name=keep_names)
                outlined.append((recording, outline))
                if same_patient and not patient and (known := connection.find_added(outline)):
                    patient = known.patient_code
        ids_by_name = {}
        for recording, outline in outlined:
            name, files = recording.name, recording.paths
            with _noting_fault(faults, files[0]):
                details = VideoDetails(
                    name=name if keep_names else None,
                    patient_code=patient or (name if keep_names else None),
                    original_name=name,
                    key=outline.key,
                    recorded_on=date,
                    device=device,
                    split=split,
                    release=release,
                )
                earlier = connection.find_added(outline)
                video = earlier or connection.add_video(details, files)
                ids_by_name[name.casefold()] = video.id
                if same_patient and not patient:
                    patient = video.patient_code
                news = f"{name} is there already" if earlier else f"Added {name}"
                if video.name.casefold() != name.casefold():
                    news += f", as {video.name} of patient {video.patient_code}"
                print(f"{news}.", flush=True)
                for file in [] if earlier else files:
                    for pictures in left_out_of(file, str(file)):
                        print(f"  Left out {pictures}.", flush=True)

        video_ids = set(ids_by_name.values())
        has_labels = bool(labels and found.label_files and video_ids)
        faults += see_decoded(
            connection, video_ids, wait=has_labels or wait, keep_damaged=keep_damaged
        )
        if has_labels:
            for path in found.label_files:
                with _noting_fault(faults, path):
                    lines = import_for_new(connection, path, ids_by_name, complete=complete)
                    print("\n".join(lines or [f"{path.name} has nothing new."]), flush=True)
        faults += see_released(connection, video_ids, release=release)


@contextmanager
def _gathering_faults() -> Iterator[list[str]]:
    faults: list[str] = []
    try:
        yield faults
    except EndoloopError as error:
        faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))


@contextmanager
def _noting_fault(faults: list[str], path: Path) -> Iterator[None]:
    """One bad file does not stop the rest. A lack of rights, or of a server, does."""
    from endoloop.cli.connection.client import UnreachableError

    try:
        yield
    except (UnreachableError, NotSignedInError, ForbiddenError):
        raise
    except ValidationError as error:
        fault = error.errors()[0]
        faults.append(f"{path}: {fault['loc'][0]}: {fault['msg']}.")
    except OSError as error:
        faults.append(f"{error.filename or path}: {error.strerror}.")
    except EndoloopError as error:
        faults.append(str(error) if path.name in str(error) else f"{path}: {error}")
