"""What a backup holds, and the check that it still does."""

import hashlib
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ValidationError

from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop.kit.storage import flush_to_disk

FORMAT = 1
FILES, TABLES = "files", "tables"
_MANIFEST, _SEAL = "manifest.json", "manifest.sha256"


def _stays_inside(path: str) -> str:
    if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
        raise ValueError("leads out of the folder")
    return path


Key = Annotated[str, AfterValidator(_stays_inside)]


class Content(BaseModel):
    size: int
    sha256: str


class TableContent(Content):
    rows: int
    last_id: int | None
    """The highest ever handed out, which may be that of a deleted row."""


class _AnyFormat(BaseModel):
    format: int


class Manifest(_AnyFormat):
    release: str
    revision: str
    """Of the migration that the tables are at."""
    taken_at: datetime
    tables: dict[Key, TableContent]
    files: dict[Key, Content]

    @property
    def size(self) -> int:
        return sum(each.size for each in [*self.tables.values(), *self.files.values()])


def table_path(backup: Path, name: str) -> Path:
    return backup / TABLES / f"{name}.jsonl"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(backup: Path, manifest: Manifest) -> None:
    """The last thing written, so a backup without it is unfinished."""
    (backup / _MANIFEST).write_text(manifest.model_dump_json(indent=1))
    flush_to_disk(backup / _MANIFEST)
    (backup / _SEAL).write_text(f"{checksum(backup / _MANIFEST)}  {_MANIFEST}\n")
    flush_to_disk(backup / _SEAL)


def read_manifest(backup: Path) -> Manifest:
    if not ((backup / _SEAL).is_file() and (backup / _MANIFEST).is_file()):
        raise InputError(
            f"{backup}: not a backup, or an unfinished one: it needs {_MANIFEST} and {_SEAL}."
        )
    if not (backup / _SEAL).read_bytes().startswith(checksum(backup / _MANIFEST).encode()):
        raise InputError(f"{backup / _MANIFEST}: damaged: its checksum is wrong.")
    text = (backup / _MANIFEST).read_bytes()
    try:
        if (found := _AnyFormat.model_validate_json(text).format) != FORMAT:
            raise InputError(f"{backup}: has format {found}, which needs a later Endoloop.")
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{backup / _MANIFEST}: damaged: {error.errors()[0]['msg']}.") from error


def verify(backup: Path, manifest: Manifest, report: Progress) -> None:
    contents: dict[Path, Content] = {
        table_path(backup, name): table for name, table in manifest.tables.items()
    }
    contents |= {backup / FILES / key: file for key, file in manifest.files.items()}
    read, total = 0, manifest.size or 1
    for path, content in contents.items():
        if not path.is_file():
            raise InputError(f"{path}: missing, so the backup is damaged.")
        if checksum(path) != content.sha256:
            raise InputError(f"{path}: its checksum is wrong, so the backup is damaged.")
        read += content.size
        report(read / total)
