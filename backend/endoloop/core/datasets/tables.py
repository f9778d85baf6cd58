from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.tables import Masked, Split, VideoRow
from endoloop.kit.db import Base, Row, reference

PseudonymKind = Literal["video", "patient", "rater"]


class SnapshotRow(Row):
    __tablename__ = "snapshots"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    project_id: Mapped[int] = reference(ProjectRow, cascade=True)
    name: Mapped[str]
    author_id: Mapped[int | None] = reference(UserRow)
    release: Mapped[str]
    tracks: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    """As `FrozenTrack` has them."""
    videos_taken: Mapped[int]

    project: Mapped[ProjectRow] = relationship()
    author: Mapped[UserRow | None] = relationship()
    videos: Mapped[list["SnapshotVideoRow"]] = relationship(
        order_by="SnapshotVideoRow.id", cascade="all", passive_deletes=True
    )
    exports: Mapped[list["DatasetExportRow"]] = relationship(
        order_by="DatasetExportRow.id",
        back_populates="snapshot",
        cascade="all",
        passive_deletes=True,
    )

    @property
    def videos_erased(self) -> int:
        return self.videos_taken - len(self.videos)


class SnapshotVideoRow(Masked, Row):
    """All that a snapshot knows of one video, so that it goes when the video is erased."""

    __tablename__ = "snapshot_videos"
    # Counting from it spares the reading of every video's spans.
    __table_args__ = (Index(None, "snapshot_id", "split", "patient"),)

    snapshot_id: Mapped[int] = reference(SnapshotRow, cascade=True)
    video_id: Mapped[int] = reference(VideoRow, cascade=True, index=True)
    pseudonym: Mapped[str]
    patient: Mapped[str]
    split: Mapped[Split]
    spans: Mapped[list[Any]] = mapped_column(JSON, deferred=True)
    """As `FrozenSpan` has them."""
    spans_with_predictions: Mapped[list[Any]] = mapped_column(JSON, deferred=True)
    """A list of its own, since predictions bring the unsure spread with them."""

    video: Mapped[VideoRow] = relationship(lazy="joined")


class DatasetExportRow(Row):
    """Only its footage is stored, in each video's folder. The rest is written as it is sent."""

    __tablename__ = "dataset_exports"

    snapshot_id: Mapped[int] = reference(SnapshotRow, cascade=True, index=True)
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)
    job_id: Mapped[int | None] = reference(JobRow)
    is_itemised: Mapped[bool] = mapped_column(default=True, server_default=false())
    """Whether it has an `ExportedFootageRow` for each file, as it has since release 0.4.0."""

    snapshot: Mapped[SnapshotRow] = relationship(back_populates="exports")
    job: Mapped[JobRow] = relationship()

    @property
    def project_id(self) -> int:
        return self.snapshot.project_id


class ExportedFootageRow(Base):
    """One video's file, so that a list of exports looks at none."""

    __tablename__ = "exported_footage"

    export_id: Mapped[int] = mapped_column(
        ForeignKey("dataset_exports.id", ondelete="CASCADE"), primary_key=True
    )
    video_id: Mapped[int] = mapped_column(
        ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    mask_revision: Mapped[int]
    size: Mapped[int] = mapped_column(BigInteger)


class PseudonymRow(Row):
    """Only ever added, so that no number is given out twice. A subject's latest row holds."""

    __tablename__ = "pseudonyms"

    project_id: Mapped[int] = reference(ProjectRow, cascade=True, index=True)
    kind: Mapped[PseudonymKind]
    subject: Mapped[str]
    """A video's id, for its patient too: no code outlives an erasure. Or which rater it is."""
    number: Mapped[int]
