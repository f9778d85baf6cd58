from dataclasses import asdict
from typing import Any

from sqlalchemy import JSON, UniqueConstraint, select
from sqlalchemy.orm import Mapped, mapped_column

from endoloop.core.videos.tables import Masked, VideoRow
from endoloop.kit.db import Transaction, reference
from endoloop.kit.revisions import RevisedRow
from endoloop.methods.screening import Proposal


class ScreeningRow(Masked, RevisedRow):
    """Of a video that is or was held for release. Its mask is the one that releasing applies."""

    __tablename__ = "screenings"
    __table_args__ = (UniqueConstraint("video_id"),)

    video_id: Mapped[int] = reference(VideoRow, cascade=True)
    proposed: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))

    @property
    def proposal(self) -> Proposal | None:
        """None until its job has succeeded. JSON gives lists back for tuples."""
        if self.proposed is None:
            return None
        tuples: dict[str, Any] = {
            name: [*map(tuple, self.proposed[name])] for name in ("blanks", "regions")
        }
        return Proposal(**self.proposed | tuples)

    @proposal.setter
    def proposal(self, proposal: Proposal) -> None:
        self.proposed = asdict(proposal)


def screening_of(db: Transaction, video: VideoRow) -> ScreeningRow:
    """It changes only under the video's lock."""
    row = select(ScreeningRow).filter_by(video_id=video.id)
    return db.scalars(row.execution_options(populate_existing=True)).one()
