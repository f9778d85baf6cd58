"""Making a dataset's footage, video by video, so that a second attempt makes only the rest."""

from endoloop.core.datasets.exports import footage_key, missing_footage, note_footage
from endoloop.core.datasets.folders import shares_of
from endoloop.core.datasets.footage import bytes_needed, write_footage
from endoloop.core.datasets.schemas import DatasetSettings
from endoloop.core.datasets.tables import DatasetExportRow, SnapshotVideoRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import InputError
from endoloop.kit.progress import Progress
from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    """A video that is masked meanwhile is missing again, and gets another turn."""
    while True:
        with job.reading() as db:
            export = db.get_one(DatasetExportRow, job.subject_id)
            settings = DatasetSettings.model_validate(export.settings)
            missing, project = missing_footage(db, export), export.snapshot.project
        if not missing:
            break
        reports = shares_of(missing, job.stage(f"Exporting {settings.footage}"))
        for member in missing:
            try:
                job.storage.require_space(bytes_needed(job.storage, member, settings))
                _make(job, project, member, settings, reports[member.id])
            except (FileNotFoundError, InputError):
                with job.writing() as db:
                    if _is_current(db, member):
                        raise
    with job.publishing():
        pass


def _make(
    job: RunningJob,
    project: ProjectRow,
    member: SnapshotVideoRow,
    settings: DatasetSettings,
    report: Progress,
) -> None:
    with job.storage.scratch() as folder:
        key, draft = footage_key(job.subject_id, member), folder / "footage"
        write_footage(job.storage, project, member, settings, draft, report)
        with job.storing({key: draft}) as db:
            if _is_current(db, member):
                note_footage(db, job.subject_id, member, draft.stat().st_size)
                db.storage.put(key, draft)


def _is_current(db: Transaction, member: SnapshotVideoRow) -> bool:
    """Under the video's lock, so that a later erasure or mask finds the file, and deletes it."""
    video = db.get(VideoRow, member.video_id, with_for_update={"key_share": True})
    return video is not None and video.mask_revision == member.video.mask_revision
