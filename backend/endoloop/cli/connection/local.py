"""A project in this machine's installation, with every right."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.exchange import exports, imports
from endoloop.core.exchange.applying import Order, carry_out
from endoloop.core.exchange.drafts import Draft, read_files
from endoloop.core.exchange.mappings import list_mappings
from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.preview import preview
from endoloop.core.exchange.schemas import Import, ImportChoices, ImportPreview, Source
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.presence import count_online
from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import JobRow, Queue
from endoloop.core.lookups.schemas import Ids, Names
from endoloop.core.lookups.service import look_up
from endoloop.core.projects.schemas import Project
from endoloop.core.projects.service import get_project_called
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.release.schemas import Release
from endoloop.core.release.service import release
from endoloop.core.training.rounds import service as rounds
from endoloop.core.training.rounds.schemas import NewRound, Round
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.local_files import add_local_file, find_added
from endoloop.core.videos.schemas import FootageOutline, Video, VideoDetails
from endoloop.core.videos.service import describe, list_videos, retry
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.writer import Export, FormatName
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import ConflictError, EndoloopError, NotFoundError


class Local:
    def __init__(self, installation: Installation, project_name: str, lifetime: ExitStack) -> None:
        """Workers that it starts end with `lifetime`."""
        with installation.transaction(read_only=True) as db:
            self.project = Project.of(get_project_called(db, project_name))
        self.installation, self._lifetime = installation, lifetime
        self._workers: dict[Queue, BaseProcess] = {}

    @contextmanager
    def reading(self) -> Iterator[tuple[Transaction, ProjectRow]]:
        with self.installation.transaction(read_only=True) as db:
            yield db, db.get_one(ProjectRow, self.project.id)

    @contextmanager
    def changing(self, action: str) -> Iterator[tuple[Transaction, ProjectRow]]:
        with self.installation.transaction() as db:
            audit.note(db, project_id=self.project.id)
            yield db, db.get_one(ProjectRow, self.project.id)
            audit.record(db, action, audit.command_line())

    def look_up(self, names: Names) -> Ids:
        with self.reading() as (db, project):
            return look_up(db, project, names, for_admin=True)

    def videos(self) -> list[Video]:
        with self.reading() as (db, project):
            return [describe(video, to_admin=True) for video in list_videos(db, project)]

    def find_added(self, footage: FootageOutline) -> Video | None:
        with self.reading() as (db, project):
            video = find_added(db, project, footage)
            return describe(video, to_admin=True) if video else None

    def add_video(self, details: VideoDetails, paths: Sequence[Path]) -> Video:
        added = add_local_file(self.installation, self.project.name, details, *paths)
        with self.reading() as (db, _):
            return describe(db.get_one(VideoRow, added.id), to_admin=True)

    def keep(self, video_id: int) -> None:
        with self.changing("retry_video") as (db, _):
            audit.note(db, video_ids=[video_id])
            retry(db, db.get_one(VideoRow, video_id))

    def release_as_anonymous(self, video_id: int) -> None:
        with self.changing("release_video") as (db, project):
            audit.note(db, video_ids=[video_id])
            release(db, project, Release(anonymous_ids=[video_id]), by=None)

    def place_of(self, page: str) -> str:
        return (
            f"in a browser, with this after Endoloop's address: /projects/{self.project.id}/{page}"
        )

    def imports(self) -> list[Import]:
        with self.reading() as (db, project):
            return imports.list_imports(db, project)

    @contextmanager
    def drafting(self, files: Sequence[tuple[str, bytes]]) -> Iterator["LocalDraft"]:
        with self.reading() as (db, project):
            read = read_files(project, files, list_mappings(db, project))
        yield LocalDraft(self, read)

    def export(
        self, to: FormatName, sources: list[Source], video_id: int | None, track_ids: list[int]
    ) -> Export:
        with self.reading() as (db, project):
            only = db.get_one(VideoRow, video_id) if video_id else None
            file = exports.export(db, project, to, sources, only, track_ids)
            entries = audit.take_entries(db, "export_labels", audit.command_line())
        audit.store(self.installation, entries)
        return file

    def start_round(self, new: NewRound) -> Round:
        """A round is always someone's: the first admin's. The audit log names the command line."""
        admins = select(UserRow).filter_by(role="admin", active=True).order_by(UserRow.id)
        with self.changing("start_round") as (db, project):
            return rounds.describe(
                db, rounds.start_round(db, project, new, db.scalars(admins).all()[0])
            )

    def round(self, round_id: int) -> Round:
        with self.reading() as (db, _):
            return rounds.describe(db, db.get_one(RoundRow, round_id))

    def job(self, job_id: int) -> Job:
        with self.reading() as (db, _):
            return jobs.describe(db.get_one(JobRow, job_id), to_admin=True)

    def has_worker(self, queue: Queue) -> bool:
        with self.reading() as (db, _):
            return bool(getattr(count_online(db), queue))

    def need_worker(self, queue: Queue) -> None:
        """Runs one of its own if none is online."""
        if not (self.has_worker(queue) or queue in self._workers):
            from endoloop_worker.runtime.worker import running_workers

            quiet = self.installation.settings.model_copy(update={"log_level": "error"})
            [self._workers[queue]] = self._lifetime.enter_context(running_workers(quiet, [queue]))
        if not all(worker.is_alive() for worker in self._workers.values()):
            raise EndoloopError("The worker stopped by itself. Run this command again.")


@dataclass(frozen=True)
class LocalDraft:
    local: Local
    read: Draft

    def preview(self, choices: ImportChoices) -> ImportPreview:
        with self.local.reading() as (db, project):
            return preview(db, Plan(db, project, self.read.mapped(project, choices), choices))

    def apply(self, choices: ImportChoices) -> None:
        """Never as a job: in a process of its own, it slows nobody down."""
        installation = self.local.installation
        with installation.transaction() as db:
            project = db.get_one(ProjectRow, self.local.project.id)
            row = imports.draft(db, project, self.read, by=None)
        order = Order(audit.command_line(), choices)
        reading = partial(installation.transaction, read_only=True)
        try:
            carry_out(reading, installation.transaction, row.id, order, lambda _: None)
        finally:
            with suppress(ConflictError, NotFoundError), installation.transaction() as db:
                imports.drop(db, imports.get(db, row.id))
