from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, Column, ForeignKey, Table, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.formats import tracks as label_files
from endoloop.kit.db import Base, reference
from endoloop.kit.revisions import RevisedRow
from endoloop.methods.signs import Sign, sign_called
from endoloop.methods.strategies.registry import StrategyName
from endoloop.methods.verdicts import FindingKind

ProjectKind = Literal["surgical", "capsule"]
TrackKind = label_files.TrackKind
PhaseKind = Literal["phase", "no_phase", "out_of_body"]


def _people(table_name: str) -> Mapped[list[UserRow]]:
    table = Table(
        table_name,
        Base.metadata,
        Column("project_id", ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True),
        Column("user_id", ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
    )
    return relationship(secondary=table, order_by=UserRow.name)


class ProjectRow(RevisedRow):
    __tablename__ = "projects"

    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[ProjectKind]
    sample_rate: Mapped[float | None]
    """Samples a second; None for capsule projects, where every frame is one."""
    clip_length: Mapped[int]
    strategy: Mapped[StrategyName]
    opening_clips: Mapped[int]
    second_opinion_share: Mapped[float]
    shows_guess: Mapped[bool] = mapped_column(default=False)
    holds_new_footage: Mapped[bool] = mapped_column(server_default=false())

    members: Mapped[list[UserRow]] = _people("memberships")
    adjudicators: Mapped[list[UserRow]] = _people("adjudicators")
    excluded_labellers: Mapped[list[UserRow]] = _people("excluded_labellers")
    tracks: Mapped[list["TrackRow"]] = relationship(
        order_by="TrackRow.id", back_populates="project"
    )
    finding_types: Mapped[list["FindingTypeRow"]] = relationship(order_by="FindingTypeRow.id")

    @property
    def all_phases(self) -> list["PhaseRow"]:
        """Of every track."""
        return [phase for track in self.tracks for phase in track.all_phases]

    # The API shows the first track's as the project's own.

    @property
    def phases(self) -> list["PhaseRow"]:
        return self.tracks[0].phases if self.tracks else []

    @property
    def merged_phases(self) -> list["PhaseRow"]:
        return self.tracks[0].merged_phases if self.tracks else []

    @property
    def phases_revision(self) -> int:
        return self.tracks[0].phases_revision if self.tracks else 0


class TrackRow(RevisedRow):
    """A list of things to label. A surgical project's first is exclusive, and is never retired."""

    __tablename__ = "tracks"

    project_id: Mapped[int] = reference(ProjectRow, cascade=True, index=True)
    name: Mapped[str]
    kind: Mapped[TrackKind]
    parent_track_id: Mapped[int | None] = mapped_column(ForeignKey("tracks.id"))
    """The exclusive track whose phases this one's steps may belong to."""
    attributes: Mapped[dict[str, list[str]]] = mapped_column(JSON, default=dict)
    """What an interval of an overlapping track may also say, and the values of each."""
    retired: Mapped[bool] = mapped_column(default=False)
    """No longer shown or asked about. Its labels stay."""

    project: Mapped[ProjectRow] = relationship(back_populates="tracks")
    all_phases: Mapped[list["PhaseRow"]] = relationship(lazy="selectin")

    @property
    def phases(self) -> list["PhaseRow"]:
        """In order, without those that were merged away."""
        standing = (phase for phase in self.all_phases if phase.merged_into_id is None)
        return sorted(standing, key=lambda phase: phase.position)

    @property
    def merged_phases(self) -> list["PhaseRow"]:
        return [phase for phase in self.all_phases if phase.merged_into_id is not None]

    @property
    def phases_revision(self) -> int:
        """Phases are never deleted, so this rises with every change to the list."""
        return sum(1 + phase.revision for phase in self.all_phases)


class PhaseRow(RevisedRow):
    """One entry of a track's list: a phase, a step, an instrument or a value for a whole video.

    "No phase" and "out of body" are rows too: they run for a while and can be learned, like phases.
    """

    __tablename__ = "phases"

    track_id: Mapped[int] = reference(TrackRow, cascade=True, index=True)
    kind: Mapped[PhaseKind] = mapped_column(default="phase")
    position: Mapped[int]
    name: Mapped[str]
    key: Mapped[str]
    """Empty for one that is found by typing."""
    definition: Mapped[str]
    colour: Mapped[int | None]
    """Its place in the pages' palette. "No phase" and "out of body" have none."""
    parent_phase_id: Mapped[int | None] = mapped_column(ForeignKey("phases.id"))
    """The phase that this step belongs to."""
    merged_into_id: Mapped[int | None] = mapped_column(ForeignKey("phases.id"))
    redefined_at: Mapped[datetime | None]
    """When it was last split or merged. Labels older than that need another look."""


class FindingTypeRow(RevisedRow):
    __tablename__ = "finding_types"

    project_id: Mapped[int] = reference(ProjectRow, cascade=True, index=True)
    name: Mapped[str]
    kind: Mapped[FindingKind]
    retired: Mapped[bool] = mapped_column(default=False)
    """No longer offered. Findings that have it keep it."""
    stands_for: Mapped[Sign | None]
    """In the scores of inflammation. None for whatever its name says."""

    @property
    def sign_by_name(self) -> Sign:
        return sign_called(self.name)
