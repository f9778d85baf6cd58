"""Between the ids that entries keep and the names that people read and search for."""

from sqlalchemy import ColumnElement, false, or_, select

from endoloop.admin.audit_search.schemas import AuditEntry
from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit.actions import ACTIONS
from endoloop.core.audit.tables import EntryRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction


class Names:
    def __init__(self, db: Transaction) -> None:
        self._projects = dict(db.execute(select(ProjectRow.id, ProjectRow.name)).all())
        videos = db.execute(select(VideoRow.id, VideoRow.name, VideoRow.patient_code)).all()
        self._videos = {video_id: name for video_id, name, _ in videos}
        self._patients = {video_id: code for video_id, _, code in videos}
        originals = select(VideoRow.id, VideoRow.original_name)
        self._originals = {video_id: name or "" for video_id, name in db.execute(originals)}
        people = db.execute(select(UserRow.id, UserRow.name, UserRow.username))
        self._people = {user_id: f"{name} {username}" for user_id, name, username in people}

    def describe(self, row: EntryRow) -> AuditEntry:
        action = ACTIONS[row.action]
        deed = f"{row.actor_name} {action.wording.format(self._subject(row))}"
        return AuditEntry.of(
            row,
            kind=action.kind,
            sentence=f"{deed}: {row.detail}." if row.detail else f"{deed}.",
            project_name=self._projects.get(row.project_id or 0),
            video_name=self._videos.get(row.video_id or 0),
            patient_code=self._patients.get(row.video_id or 0),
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
        videos = having(self._videos) + having(self._patients) + having(self._originals)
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
            EntryRow.video_id.in_(videos),
            *(text.icontains(word, autoescape=True) for text in texts),
        )

    def _subject(self, row: EntryRow) -> str:
        if row.account_name:
            return row.account_name
        if row.video_id in self._videos:
            return f"“{self._videos[row.video_id]}”"
        if row.video_id:
            return f"video #{row.video_id}" + ("" if row.action == "erase_video" else " (erased)")
        if row.project_id:
            return f"the project “{self._projects.get(row.project_id, row.project_id)}”"
        return "an account that does not exist"
