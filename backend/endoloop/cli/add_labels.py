"""The labels that came with a folder. They count frames, so their videos are decoded first."""

import time
from collections.abc import Collection
from contextlib import ExitStack
from multiprocessing.process import BaseProcess
from pathlib import Path

from sqlalchemy import select

from endoloop.cli.label_files import read_label_bytes
from endoloop.cli.output import progress_bar
from endoloop.core.audit import service as audit
from endoloop.core.exchange.files import read_files
from endoloop.core.exchange.imports import import_files
from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.preview import preview
from endoloop.core.exchange.schemas import ImportChoices
from endoloop.core.exchange.tables import ImportPartRow
from endoloop.core.jobs.presence import count_online
from endoloop.core.projects.service import get_project_called
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Installation
from endoloop.kit.errors import EndoloopError
from endoloop_worker.runtime.worker import running_workers

_POLL_S = 0.5


def wait_until_decoded(installation: Installation, video_ids: Collection[int]) -> list[str]:
    """Runs a worker meanwhile if none is online. Returns why any of them failed."""
    undecoded = select(VideoRow).where(VideoRow.id.in_(video_ids), VideoRow.frames.is_(None))
    with ExitStack() as stack, progress_bar("Decoding, for the labels") as report:
        own_workers: list[BaseProcess] = []
        while True:
            with installation.transaction(read_only=True) as db:
                videos = db.scalars(undecoded).all()
                jobs = [video.job for video in videos if video.state == "processing"]
                if not jobs:
                    return [each.job.failure or f"{each.name}: was cancelled" for each in videos]
                is_served = count_online(db).media > 0
            if not (is_served or own_workers):
                quiet = installation.settings.model_copy(update={"log_level": "error"})
                own_workers = stack.enter_context(running_workers(quiet, ["media"]))
            if not all(worker.is_alive() for worker in own_workers):
                raise EndoloopError("The worker stopped by itself. Run this command again.")
            report(1 - sum(1 - job.progress for job in jobs) / len(video_ids))
            time.sleep(_POLL_S)


def import_for_new(
    installation: Installation,
    project_name: str,
    path: Path,
    video_ids: Collection[int],
    *,
    complete: bool,
) -> list[str]:
    """Only for those of the videos that no import has touched, not even one that was undone."""
    files = [(path.name, read_label_bytes(path))]
    untouched = select(VideoRow.id).where(
        VideoRow.id.in_(video_ids),
        VideoRow.id.not_in(select(ImportPartRow.video_id)),
        VideoRow.frames.is_not(None),
    )
    with installation.transaction(read_only=True) as db:
        project, wanted = get_project_called(db, project_name), set(db.scalars(untouched))
        plan = Plan(db, project, read_files(project, files), ImportChoices())
        matches = preview(db, plan).videos
    others = {match.name: None for match in matches if match.video_id not in wanted}
    if len(others) == len(matches):
        return []
    with installation.transaction() as db:
        project, choices = get_project_called(db, project_name), ImportChoices(videos=others)
        lines = import_files(db, project, files, by=None, complete=complete, choices=choices)
        audit.record(db, "import_labels", audit.command_line())
        return lines
