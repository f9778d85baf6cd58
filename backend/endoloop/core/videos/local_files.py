"""Adding footage that lies in files and folders, and recognising what has been added."""

import shutil
from contextlib import closing
from functools import partial
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from endoloop.core.audit import service as audit
from endoloop.core.projects.service import get_project_called
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos import service
from endoloop.core.videos.folder_trees import stray_link
from endoloop.core.videos.listing import has_detail, has_file
from endoloop.core.videos.schemas import FileOutline, FolderOutline, FootageOutline, VideoDetails
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.progress import ignore_progress
from endoloop.kit.storage import Storage, StoredFile
from endoloop.media.limits import require_bytes
from endoloop.media.sources.joining import Part
from endoloop.media.sources.opening import left_out_of, read_frames
from endoloop.media.sources.pictures.folders import series_in
from endoloop.media.sources.pictures.zips import note_left_out

_COMPARED_BYTES = 2**20


def add_local_file(
    installation: Installation, project_name: str, details: VideoDetails, *paths: Path
) -> VideoRow:
    """Copies `paths`, the parts of one video, so that workers elsewhere can read them."""
    with installation.transaction(read_only=True) as db:
        service.require_free_name(db, get_project_called(db, project_name), details.name)
    with installation.storage.scratch() as folder:
        parts = [Part(folder / str(place), path.name) for place, path in enumerate(paths)]
        for path, part in zip(paths, parts, strict=True):
            installation.storage.require_space(check_footage(path))
            copy_footage(path, part.path)
        with installation.transaction() as db:
            video = service.add_video(db, get_project_called(db, project_name), details, parts)
            audit.record(db, "add_video", audit.command_line())
            return video


def check_footage(path: Path) -> int:
    """Returns its bytes. What is no footage at all is refused here, before gigabytes are copied."""
    require_bytes(size := sum(file.stat().st_size for file in files_of(path)), str(path))
    with closing(read_frames(path, str(path), ignore_progress)) as frames:
        next(frames)
    return size


def copy_footage(path: Path, copy: Path) -> None:
    """A folder becomes a zip of its frames, without the reports that may lie beside them."""
    if path.is_dir():
        with ZipFile(copy, "w", strict_timestamps=False) as archive:
            for file in _frame_files(path):
                archive.write(file, file.name)
            note_left_out(archive, left_out_of(path, str(path)))
    else:
        shutil.copyfile(path, copy)


def files_of(path: Path) -> list[Path]:
    return _frame_files(path) if path.is_dir() else [path]


def outline_of(path: Path) -> FileOutline | FolderOutline:
    if path.is_dir():
        return FolderOutline(sizes={file.name: file.stat().st_size for file in _frame_files(path)})
    with StoredFile.at(path) as file:
        return _outline_of_file(file)


def _outline_of_file(file: StoredFile) -> FileOutline:
    start = sha256(file.read_at(0, _COMPARED_BYTES)).hexdigest()
    return FileOutline(size=file.version.size, start_sha256=start)


def find_added(db: Transaction, project: ProjectRow, footage: FootageOutline) -> VideoRow | None:
    """The video that is this footage under this name, as far as a quick look tells."""
    if video := service.added_with(db, project, footage.key):
        return video
    # A browser or an earlier release may have added it. Of namesakes, only the last is opened.
    name, videos = (
        footage.name.casefold(),
        service.list_videos(db, project, has_detail(footage.name) | has_file(footage.name)),
    )
    called = [each for each in videos if each.name.casefold() == name]
    once_called = [each for each in videos if (each.original_name or "").casefold() == name]
    for video in called + once_called[-1:]:
        places = range(len(video.source_names))
        copies = [keys.source(video.id, place) for place in places]
        if len(copies) == len(footage.parts) and all(
            map(partial(_is_copy, db.storage), copies, footage.parts)
        ):
            return video
    if called and footage.keeps_name:
        raise ConflictError(f"“{project.name}” has other footage called “{footage.name}”.")
    return None


def _is_copy(storage: Storage, key: str, outline: FileOutline | FolderOutline) -> bool:
    with storage.open(key) as copy:
        if isinstance(outline, FileOutline):
            return _outline_of_file(copy) == outline
        if not is_zipfile(copy):
            return False
        with ZipFile(copy) as archive:
            sizes = {Path(entry.filename).name: entry.file_size for entry in archive.infolist()}
    return outline.sizes.items() <= sizes.items()


def _frame_files(folder: Path) -> list[Path]:
    files = [folder / each for each in series_in(folder, str(folder)).paths]
    inside = folder.resolve()
    for file in files:
        if fault := stray_link(file, inside):
            raise InputError(fault)
        if not file.is_file():
            raise InputError(f"{file}: is not a file")
    return files
