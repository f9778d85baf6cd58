"""A project on a server, as the owner of an API token."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from urllib.parse import unquote

from endoloop.cli.connection.client import Client, patiently
from endoloop.cli.connection.uploads import Upload
from endoloop.core.exchange.schemas import DraftImport, Import, ImportChoices, ImportPreview, Source
from endoloop.core.jobs.schemas import Job, WorkersOnline
from endoloop.core.jobs.tables import Queue
from endoloop.core.lookups.schemas import Ids, Names
from endoloop.core.projects.schemas import Project
from endoloop.core.release.schemas import Release
from endoloop.core.training.rounds.schemas import NewRound, Round
from endoloop.core.videos.local_files import check_footage
from endoloop.core.videos.schemas import FootageOutline, NewVideo, Video, VideoDetails
from endoloop.formats.writer import Export, FormatName
from endoloop.kit.errors import ConflictError, EndoloopError, NotFoundError


class Remote:
    def __init__(self, client: Client, project_name: str) -> None:
        projects = {each.name: each for each in client.get("/projects", list[Project])}
        if project_name not in projects:
            names = ", ".join(f"“{each}”" for each in projects) or "none"
            raise NotFoundError(
                f"{client.url} has no project called “{project_name}” that is open to this token. "
                f"It has {names}."
            )
        self.client, self.project = client, projects[project_name]
        self.path = f"/projects/{self.project.id}"
        self._has_warned = False

    def look_up(self, names: Names) -> Ids:
        return self.client.call("POST", f"{self.path}/name-lookup", Ids, names)

    def videos(self) -> list[Video]:
        return self.client.get(f"{self.path}/videos", list[Video])

    def find_added(self, footage: FootageOutline) -> Video | None:
        path, reply = f"{self.path}/footage-lookup", cast(type[Video | None], Video | None)
        return patiently(lambda: self.client.call("POST", path, reply, footage))

    def add_video(self, details: VideoDetails, paths: Sequence[Path]) -> Video:
        for path in paths:
            check_footage(path)
        uploads = [Upload(self.client, path) for path in paths]
        new = NewVideo(**details.model_dump(), upload_ids=[each.send() for each in uploads])
        video = patiently(lambda: self.client.call("POST", f"{self.path}/videos", Video, new))
        for upload in uploads:
            upload.forget()
        return video

    def keep(self, video_id: int) -> None:
        self.client.send("POST", f"/videos/{video_id}/retry")

    def release_as_anonymous(self, video_id: int) -> None:
        path, release = f"{self.path}/releases", Release(anonymous_ids=[video_id])
        patiently(lambda: self.client.call("POST", path, list[Video], release))

    def place_of(self, page: str) -> str:
        return f"at {self.client.url}{self.path}/{page}"

    def imports(self) -> list[Import]:
        return self.client.get(f"{self.path}/imports", list[Import])

    @contextmanager
    def drafting(self, files: Sequence[tuple[str, bytes]]) -> Iterator["RemoteDraft"]:
        parts = [("files", file) for file in files]
        stored = self.client.call("POST", f"{self.path}/imports", DraftImport, files=parts)
        draft = RemoteDraft(self, stored.id)
        try:
            yield draft
        finally:
            with suppress(EndoloopError):  # Refused once it is applied. Else it ends in a day.
                self.client.send("DELETE", f"{draft.path}/draft")

    def export(
        self, to: FormatName, sources: list[Source], video_id: int | None, track_ids: list[int]
    ) -> Export:
        query = {"to": to, "include": sources, "video_id": video_id or [], "track_id": track_ids}
        reply = self.client.send("GET", f"{self.path}/export", params=query)
        name = unquote(reply.headers["Content-Disposition"].partition("''")[2])
        left_out = unquote(reply.headers.get("Endoloop-Left-Out", "")).splitlines()
        return Export(name, reply.headers["Content-Type"], reply.content, left_out)

    def start_round(self, new: NewRound) -> Round:
        return self.client.call("POST", f"{self.path}/rounds", Round, new)

    def round(self, round_id: int) -> Round:
        return self.client.get(f"/rounds/{round_id}", Round)

    def job(self, job_id: int) -> Job:
        return self.client.get(f"/jobs/{job_id}", Job)

    def has_worker(self, queue: Queue) -> bool:
        return bool(getattr(self.client.get("/workers/online", WorkersOnline), queue))

    def need_worker(self, queue: Queue) -> None:
        if not (self._has_warned or self.has_worker(queue)):
            print(f"Waiting: {self.client.url} has no {queue} worker online.", file=sys.stderr)
            self._has_warned = True


@dataclass(frozen=True)
class RemoteDraft:
    remote: Remote
    id: int

    @property
    def path(self) -> str:
        return f"/imports/{self.id}"

    def preview(self, choices: ImportChoices) -> ImportPreview:
        return self.remote.client.call("POST", f"{self.path}/preview", ImportPreview, choices)

    def apply(self, choices: ImportChoices) -> None:
        """A proxy may not wait for a large one. Asking again joins its job, or finds it done."""
        client, path = self.remote.client, f"{self.path}/application"
        try:
            patiently(lambda: client.call("POST", path, Import, choices))
        except ConflictError:
            if all(each.id != self.id for each in self.remote.imports()):
                raise
