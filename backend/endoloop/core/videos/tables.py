from datetime import date
from typing import Literal

from sqlalchemy import JSON, ColumnElement, Index, UniqueConstraint, event, false
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.videos.search_text import lines_of, search_text
from endoloop.kit.db import Base, Row, reference
from endoloop.kit.revisions import RevisedRow
from endoloop.media.masking import Mask
from endoloop.methods.ranges import Box, Range

Split = Literal["train", "validation", "test"]
VideoState = Literal["processing", "ready", "failed", "held"]
HoldReason = Literal["duplicate", "damage", "release"]


class Masked:
    """For a row that stores a mask."""

    masked_regions: Mapped[list[Box]] = mapped_column(JSON, default=list)
    blanks: Mapped[list[Range]] = mapped_column(JSON, default=list)

    @property
    def mask(self) -> Mask:
        """JSON gives lists back for tuples."""
        regions = [(left, top, right, bottom) for left, top, right, bottom in self.masked_regions]
        return Mask(regions, [(start, end) for start, end in self.blanks])

    @mask.setter
    def mask(self, mask: Mask) -> None:
        self.masked_regions, self.blanks = list(mask.regions), list(mask.blanks)


class VideoRow(Masked, RevisedRow):
    """An operation or a capsule study. Its size is unknown until a worker has decoded it."""

    __tablename__ = "videos"
    __table_args__ = (UniqueConstraint("project_id", "name"), Index(None, "project_id", "id"))

    project_id: Mapped[int] = reference(ProjectRow)
    name: Mapped[str]
    patient_code: Mapped[str]
    recorded_on: Mapped[date | None]
    device: Mapped[str | None]
    search_text: Mapped[str] = mapped_column(server_default="")
    original_search_text: Mapped[str] = mapped_column(server_default="")
    """Of its files' names."""
    split: Mapped[Split]
    assignee_id: Mapped[int | None] = reference(UserRow)
    source_names: Mapped[list[str]] = mapped_column(JSON)
    """Of its files, in the order in which they play. Like every file's name, for admins only."""
    original_name: Mapped[str | None]
    """What its file or folder would have had it called, if it was given a pseudonym."""
    key_sha256: Mapped[str | None]
    """Of the key with which it was added, to tell a repeat."""
    fingerprints: Mapped[list[str]] = mapped_column(JSON, default=list)
    allow_duplicate: Mapped[bool] = mapped_column(default=False)
    held_for: Mapped[HoldReason | None]
    """Only one that is held for release has `frames`, so that labels can be imported into it."""
    awaits_release: Mapped[bool] = mapped_column(default=False, server_default=false())
    """From when it is added, and so through its decoding and any other hold."""
    added_by_id: Mapped[int | None] = reference(UserRow)
    original_id: Mapped[int | None]
    """The other video that it is held back for. No foreign key: that one may be erased."""
    repeated_source: Mapped[str | None]
    """The name of its file that repeats the original."""
    job_id: Mapped[int | None] = reference(JobRow, index=True)
    frames: Mapped[int | None]
    duration_s: Mapped[float | None]
    width: Mapped[int | None]
    height: Mapped[int | None]
    gaps: Mapped[list[dict[str, float]]] = mapped_column(JSON, default=list)
    """Those of its index, so that a list of videos opens no file."""
    lost_frames: Mapped[int] = mapped_column(default=0)
    left_out: Mapped[list[str]] = mapped_column(JSON, default=list)
    """The pictures of its folder that are none of its frames."""
    label_revision: Mapped[int] = mapped_column(default=0, server_default="0")
    """Raised in the database by `label_revisions`, so a row that was loaded before lags."""
    encoded_by: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True), default=list)
    """The versions of its stored features. None from before release 0.4.0, until the next round."""
    mask_revision: Mapped[int] = mapped_column(default=0)
    is_being_masked: Mapped[bool] = mapped_column(default=False)
    """From the saving of a mask until pictures with it are stored, even if their job fails."""

    project: Mapped[ProjectRow] = relationship()
    assignee: Mapped[UserRow | None] = relationship(foreign_keys=assignee_id)
    added_by: Mapped[UserRow | None] = relationship(foreign_keys=added_by_id)
    job: Mapped[JobRow] = relationship()

    @property
    def is_duplicate(self) -> bool:
        return self.held_for == "duplicate"

    @property
    def is_held_for_release(self) -> bool:
        return self.held_for == "release"

    def is_releasable_by(self, user: UserRow) -> bool:
        return user.role == "admin" or user.id == self.added_by_id

    @hybrid_property
    def is_admitted(self) -> bool:
        """Decoded and not held. Queues, rounds, counts and exports know of no others."""
        return self.frames is not None and self.held_for is None

    @is_admitted.inplace.expression
    @classmethod
    def _is_admitted(cls) -> ColumnElement[bool]:
        return cls.frames.is_not(None) & cls.held_for.is_(None)

    @property
    def breaks(self) -> list[int]:
        return [int(gap["frame"]) for gap in self.gaps]

    @property
    def has_pictures(self) -> bool:
        return self.is_admitted and not self.is_being_masked

    @property
    def state(self) -> VideoState:
        if self.job.state in UNFINISHED:
            return "processing"
        if self.job.state != "done":
            return "failed"
        return "held" if self.is_held_for_release else "ready"


class GivenNumberRow(Base):
    """The number of a pseudonym. It says nothing of whose, and stays so as never to be reused."""

    __tablename__ = "given_numbers"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)


@event.listens_for(VideoRow, "before_insert")
@event.listens_for(VideoRow, "before_update")
def _keep_searchable(_mapper: object, _connection: object, video: VideoRow) -> None:
    video.search_text = search_text(video.name, video.patient_code, video.recorded_on, video.device)
    video.original_search_text = lines_of(video.original_name, *video.source_names)


class ChunkRow(Row):
    """A stretch of a video's samples that is still to be encoded."""

    __tablename__ = "chunks"
    __table_args__ = (UniqueConstraint("video_id", "version", "number"),)

    video_id: Mapped[int] = reference(VideoRow, cascade=True)
    version: Mapped[str]
    """Of the encoder."""
    encoder_id: Mapped[int] = reference(EncoderRow, cascade=True)
    number: Mapped[int]
    wanted_by_id: Mapped[int] = reference(JobRow, index=True)
    holder_id: Mapped[int | None] = reference(JobRow)
