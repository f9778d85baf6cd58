from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.kit.db import Row


class EntryRow(Row):
    """Triggers refuse to change or delete one, so it may hold nothing that names a patient.

    Its ids are no foreign keys: it outlives what they point to.
    """

    __tablename__ = "audit_entries"
    __table_args__ = (
        *(Index(None, column, "id") for column in ("actor_id", "video_id", "action")),
        Index(None, "project_id", "created_at"),
    )

    action: Mapped[str]
    actor_id: Mapped[int | None]
    actor_name: Mapped[str]
    address: Mapped[str | None]
    project_id: Mapped[int | None]
    video_id: Mapped[int | None]
    account_id: Mapped[int | None]
    """The account that was acted on."""
    account_name: Mapped[str | None]
    detail: Mapped[str] = mapped_column(default="")
