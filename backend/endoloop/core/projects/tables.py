from datetime import datetime
from typing import Literal

from sqlalchemy import Column, ForeignKey, Table
from sqlalchemy.orm import Mapped, mapped_column, relationship

from endoloop.core.accounts.tables import UserRow
from endoloop.kit.db import Base, reference
from endoloop.kit.revisions import RevisedRow
from endoloop.methods.strategies.registry import StrategyName
from endoloop.methods.verdicts import FindingKind

ProjectKind = Literal["surgical", "capsule"]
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

    members: Mapped[list[UserRow]] = _people("memberships")
    adjudicators: Mapped[list[UserRow]] = _people("adjudicators")
    excluded_labellers: Mapped[list[UserRow]] = _people("excluded_labellers")
    all_phases: Mapped[list["PhaseRow"]] = relationship()
    finding_types: Mapped[list["FindingTypeRow"]] = relationship(order_by="FindingTypeRow.id")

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
    """What a frame can be labelled as.

    "No phase" and "out of body" are rows too: they run for a while and can be learned, like phases.
    """

    __tablename__ = "phases"

    project_id: Mapped[int] = reference(ProjectRow, cascade=True, index=True)
    kind: Mapped[PhaseKind] = mapped_column(default="phase")
    position: Mapped[int]
    name: Mapped[str]
    key: Mapped[str]
    definition: Mapped[str]
    colour: Mapped[int | None]
    """Its place in the pages' palette. "No phase" and "out of body" have none."""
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
