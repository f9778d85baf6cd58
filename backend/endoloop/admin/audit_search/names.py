"""Between the ids that entries keep and the names that people read and search for."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, false, or_, select

from endoloop.admin.audit_search.schemas import AuditEntry
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit.actions import ACTIONS
from endoloop.core.audit.tables import EntryRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.search_text import folded
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction


class Names:
    def __init__(self, db: Transaction) -> None:
        self._db = db
        self._projects = dict(db.execute(select(ProjectRow.id, ProjectRow.name)).all())
        people = db.execute(select(UserRow.id, UserRow.name, UserRow.username))
        self._people = {user_id: f"{name} {username}" for user_id, name, username in people}

    def describe(self, rows: Collection[EntryRow]) -> list[AuditEntry]:
        named = select(VideoRow.id, VideoRow.name, VideoRow.patient_code).where(
            among(VideoRow.id, {row.video_id for row in rows if row.video_id})
        )
        videos = {video_id: (name, code) for video_id, name, code in self._db.execute(named)}
        return [self._entry(row, *videos.get(row.video_id or 0, (None, None))) for row in rows]

    def _entry(self, row: EntryRow, video_name: str | None, patient_code: str | None) -> AuditEntry:
        action = ACTIONS[row.action]
        deed = f"{row.actor_name} {action.wording.format(self._subject(row, video_name))}"
        return AuditEntry.of(
            row,
            kind=action.kind,
            sentence=f"{deed}: {row.detail}." if row.detail else f"{deed}.",
            project_name=self._projects.get(row.project_id or 0),
            video_name=video_name,
            patient_code=patient_code,
        )

    def matching(self, word: str) -> ColumnElement[bool]:
        """Names are compared here, because SQLite ignores the case of ASCII letters only."""

        def having(names: dict[int, str]) -> list[int]:
            return [key for key, name in names.items() if word.casefold() in name.casefold()]

        people = having(self._people)
        actions = [
            name
            for name, action in ACTIONS.items()
            if word.casefold() in f"{action.wording} {action.title}".casefold()
        ]
        videos = self._videos_having(word)
        if word.isascii() and word.isdigit() and len(word) < 10:
            videos.append(int(word))
        texts = (EntryRow.actor_name, EntryRow.account_name, EntryRow.address, EntryRow.detail)
        is_erased = EntryRow.video_id.is_not(None) & EntryRow.video_id.not_in(select(VideoRow.id))
        return or_(
            is_erased if word.casefold() in {"erased", "video"} else false(),
            EntryRow.action.in_(actions),
            EntryRow.actor_id.in_(people),
            EntryRow.account_id.in_(people),
            EntryRow.project_id.in_(having(self._projects)),
            among(EntryRow.video_id, videos),
            *(text.icontains(word, autoescape=True) for text in texts),
        )

    def _videos_having(self, word: str) -> list[int]:
        texts = VideoRow.search_text, VideoRow.original_search_text
        likely = select(
            VideoRow.id, VideoRow.name, VideoRow.patient_code, VideoRow.original_name
        ).where(or_(*(text.contains(folded(word), autoescape=True) for text in texts)))
        return [
            video_id
            for video_id, *names in self._db.execute(likely)
            if any(word.casefold() in name.casefold() for name in names if name)
        ]

    def _subject(self, row: EntryRow, video_name: str | None) -> str:
        if row.account_name:
            return row.account_name
        if video_name is not None:
            return f"“{video_name}”"
        if row.video_id:
            return f"video #{row.video_id}" + ("" if row.action == "erase_video" else " (erased)")
        if row.project_id:
            return f"the project “{self._projects.get(row.project_id, row.project_id)}”"
        return "an account that does not exist"
