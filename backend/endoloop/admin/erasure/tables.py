from datetime import datetime

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.core.projects.tables import ProjectRow
from endoloop.kit.db import Row, reference


class PendingErasureRow(Row):
    """Committed with a video's deletion, and kept until none of its files can be left."""

    __tablename__ = "pending_erasures"

    project_id: Mapped[int] = reference(ProjectRow)
    video_id: Mapped[int]
    stray_keys: Mapped[list[str]] = mapped_column(JSON)
    """Of its bytes outside its folder, and of the models that go with it."""
    running_job_ids: Mapped[list[int]] = mapped_column(JSON)
    """They may have read it, and may still write what they made of it."""
    swept_at: Mapped[datetime | None]
