"""`endoloop backup`, `restore` and `move-to-bucket`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from endoloop.cli.options import DataDir, load_settings
from endoloop.cli.output import JsonFlag, print_result, progress_bar
from endoloop.kit.errors import EndoloopError

if TYPE_CHECKING:
    from endoloop.admin.backup.manifest import Manifest


def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.", file_okay=False)],
    data_dir: DataDir = None,
    as_json: JsonFlag = False,
) -> None:
    """Back up the database and the files. The service may keep running."""
    from endoloop.admin.backup.taking import take_backup
    from endoloop.kit.migrate import open_unchanged

    installation = open_unchanged(load_settings(data_dir=data_dir))
    with _explaining_file_errors(folder), progress_bar("Backing up") as report:
        manifest = take_backup(installation, folder, report)
    print_result(_summary(manifest), as_json)


def restore(
    folder: Annotated[Path, typer.Argument(help="A backup.", exists=True, file_okay=False)],
    data_dir: DataDir = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check the backup.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Restore a backup into an empty data folder and database, of either kind."""
    from endoloop.admin.backup.manifest import verify
    from endoloop.admin.backup.restoring import read_restorable, restore_backup
    from endoloop.kit.db import Installation

    with _explaining_file_errors(folder), progress_bar("Reading the backup") as report:
        manifest = read_restorable(folder)
        if dry_run:
            verify(folder, manifest, report)
        else:
            restore_backup(Installation(load_settings(data_dir=data_dir)), folder, manifest, report)
    print_result(_summary(manifest), as_json)


def move_to_bucket(data_dir: DataDir = None, as_json: JsonFlag = False) -> None:
    """Move the data folder's files to ENDOLOOP_STORAGE_URL. Run it again to go on."""
    from endoloop.admin.backup.moving import move_files

    settings = load_settings(data_dir=data_dir)
    with _explaining_file_errors(settings.data_dir), progress_bar("Moving") as report:
        moved = move_files(settings, report)
    print_result({"files": len(moved), "bytes": sum(each.size for each in moved)}, as_json)


def _summary(manifest: "Manifest") -> dict[str, object]:
    return {
        "taken_at": manifest.taken_at.isoformat(timespec="seconds"),
        "rows": sum(table.rows for table in manifest.tables.values()),
        "files": len(manifest.files),
        "bytes": manifest.size,
    }


@contextmanager
def _explaining_file_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EndoloopError(f"{error.filename or folder}: {error.strerror}.") from error
