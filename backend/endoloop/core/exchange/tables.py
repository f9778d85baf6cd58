from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import JSON, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Row, reference


class ImportRow(Row):
    """A draft until it is applied, so that its files are sent only once."""

    __tablename__ = "imports"

    project_id: Mapped[int] = reference(ProjectRow, cascade=True, index=True)
    file_names: Mapped[list[str]] = mapped_column(JSON)
    draft: Mapped[bytes | None] = mapped_column(deferred=True)
    """What its files say."""
    draft_tables: Mapped[bytes | None] = mapped_column(deferred=True)
    """A zip of those that are tables, to be read again with another mapping."""
    batch: Mapped[UUID] = mapped_column(default=uuid4)
    """That of its labels."""
    added_track_ids: Mapped[list[int]] = mapped_column(JSON, default=list)
    author_id: Mapped[int | None] = reference(UserRow)
    """None for an import from the command line."""
    order: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """What its job is to do, and for whom, until that is done."""
    applied_at: Mapped[datetime | None]
    undone_by_id: Mapped[int | None] = reference(UserRow)
    undone_at: Mapped[datetime | None]

    project: Mapped[ProjectRow] = relationship()
    author: Mapped[UserRow | None] = relationship(foreign_keys="ImportRow.author_id")
    undone_by: Mapped[UserRow | None] = relationship(foreign_keys="ImportRow.undone_by_id")
    parts: Mapped[list["ImportPartRow"]] = relationship(order_by="ImportPartRow.video_id")


class ImportPartRow(Row):
    """What an import did to one video."""

    __tablename__ = "import_parts"

    import_id: Mapped[int] = reference(ImportRow, cascade=True, index=True)
    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    labels: Mapped[int]
    set_aside: Mapped[list[int]] = mapped_column(JSON)
    """The ids of what undoing brings back: an operation's clips, or a study's verdicts."""

    video: Mapped[VideoRow] = relationship(lazy="joined")


class SavedMappingRow(Row):
    """How a project reads tables that have these columns. It is replaced, and never changed."""

    __tablename__ = "saved_mappings"
    __table_args__ = (UniqueConstraint("project_id", "key"),)

    project_id: Mapped[int] = reference(ProjectRow, cascade=True)
    name: Mapped[str]
    key: Mapped[str]
    columns: Mapped[list[str]] = mapped_column(JSON)
    mapping: Mapped[dict[str, object]] = mapped_column(JSON)

    project: Mapped[ProjectRow] = relationship()
