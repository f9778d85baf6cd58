"""Rows that name a video without pointing to it, and so would outlive it."""

import re
from pathlib import PurePath

from sqlalchemy import delete, select
from sqlalchemy.orm import selectinload

from endoloop.core.exchange.tables import ImportRow
from endoloop.core.jobs.service import failure_for_admins
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos import duplicates
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction


def drop_drafts(db: Transaction, project: ProjectRow) -> None:
    """All of them: which videos a draft is about is not settled until it is applied."""
    db.execute(delete(ImportRow).filter_by(project_id=project.id, applied_at=None))


def clear_failures(db: Transaction, video: VideoRow) -> None:
    failed = select(JobRow).filter_by(project_id=video.project_id, state="failed").order_by("id")
    for job in db.scalars(failed):
        if job.kind in {"decode", "screen", "encode"}:
            is_about_it = job.subject_id == video.id
        else:
            is_about_it = _mentions(failure_for_admins(job) or "", video)
        if is_about_it:
            job.failure = "Its reason was erased with the video that it named."
            job.named_failure = None
    duplicates.restate_reasons(db, video, is_erased=True)


def clear_file_names(db: Transaction, video: VideoRow) -> None:
    """A file of an import into the video keeps its name only if that is plainly another's."""
    imports = select(ImportRow).filter_by(project_id=video.project_id).order_by(ImportRow.id)
    for row in db.scalars(imports.options(selectinload(ImportRow.parts))):
        others = [part.video for part in row.parts if part.video is not video]
        took_part = len(others) < len(row.parts)
        if took_part and not others:
            db.execute(delete(ImportRow).filter_by(id=row.id))
            continue
        row.file_names = [
            "(name erased)"
            if _mentions(name, video)
            or (took_part and not any(_mentions(name, each) for each in others))
            else name
            for name in row.file_names
        ]


def _mentions(text: str, video: VideoRow) -> bool:
    """As a whole, so that “video10” does not name “video1”."""
    stems = (PurePath(name).stem for name in video.source_names)  # As its label files are called.
    own = (video.name, video.patient_code, video.original_name, *stems)
    names = "|".join(map(re.escape, filter(None, own)))
    return bool(re.search(rf"(?<![^\W_])(?:{names})(?![^\W_])", text, re.IGNORECASE))
