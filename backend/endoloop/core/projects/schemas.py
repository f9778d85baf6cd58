from typing import Annotated

from pydantic import Field, StringConstraints

from endoloop.core.accounts.schemas import Person, User
from endoloop.core.projects.tables import PhaseKind, ProjectKind, TrackKind
from endoloop.kit.web import Id, Name, Schema, Text
from endoloop.methods.loop import CLIP_LENGTH, OPENING_CLIPS, SAMPLE_RATE, STRATEGY
from endoloop.methods.signs import Sign
from endoloop.methods.strategies.registry import StrategyName
from endoloop.methods.verdicts import FindingKind

OpeningClips = Annotated[int, Field(ge=1, le=500, description="Clips queued for a new video.")]


Share = Annotated[float, Field(ge=0, le=1, description="Of answers, sent blind to a colleague.")]


MAX_PHASES = 200

Key = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[0-9a-zA-Z]?$")]


class NewPhase(Schema):
    """An entry of a track's list. In a change, a key or parent that is left out stays."""

    name: Name
    key: Key | None = Field(None, description="Empty for none. By default a free one, if any.")
    definition: Text = Field("", description="What counts as it; for a phase, where it starts.")
    parent_phase_id: Id | None = Field(None, description="The phase that this step belongs to.")


class Phase(Schema):
    id: int
    name: str
    key: str = Field(description="Empty for one that is found by typing.")
    definition: str
    kind: PhaseKind
    parent_phase_id: int | None = Field(description="The phase that this step belongs to.")
    colour: int | None = Field(description="Its place in the palette; null for the neutral one.")
    revision: int


class MergedPhase(Schema):
    id: int
    name: str
    merged_into_id: int


class Track(Schema):
    id: int
    name: str
    kind: TrackKind
    parent_track_id: int | None = Field(description="Its steps may belong to that one's phases.")
    attributes: dict[str, list[str]] = Field(description="Each with the values that it can have.")
    retired: bool = Field(description="No longer shown or asked about. Its labels stay.")
    phases: list[Phase] = Field(description="Its list: phases, steps, instruments or values.")
    merged_phases: list[MergedPhase]
    revision: int
    phases_revision: int


class AddedPhase(NewPhase):
    after_phase_id: Id | None = Field(None, description="Its place in the list; null for first.")
    taken_from_ids: list[Id] = Field(
        description="The phases that it was labelled as so far; those labels need another look."
    )


class PhaseMerger(Schema):
    into_phase_id: Id


class NewFindingType(Schema):
    name: Name
    kind: FindingKind = Field(description="Only lesions train as abnormal.")
    retired: bool = Field(False, description="No longer offered; findings that have it keep it.")
    stands_for: Sign | None = Field(
        None, description="In the scores. Null for `sign_by_name`; left out, it stays as it is."
    )


class FindingType(NewFindingType):
    sign_by_name: Sign
    id: int
    revision: int


class NewProject(Schema):
    """Capsule projects need only `name` and `kind`."""

    name: Name
    kind: ProjectKind
    phases: list[NewPhase] = Field([], max_length=MAX_PHASES)
    sample_rate: float = Field(SAMPLE_RATE, ge=0.01, le=30)
    clip_length: int = Field(CLIP_LENGTH, ge=2, le=64)
    strategy: StrategyName = STRATEGY
    opening_clips: OpeningClips = OPENING_CLIPS
    second_opinion_share: Share = 0.1
    shows_guess: bool = False
    holds_new_footage: bool = Field(True, description="Until it is released.")
    adjudicator_ids: list[Id] = Field([])
    member_ids: list[Id] = Field([])


class ProjectChanges(Schema):
    name: Name | None = None
    strategy: StrategyName | None = None
    opening_clips: OpeningClips | None = None
    second_opinion_share: Share | None = None
    shows_guess: bool | None = Field(None, description="The model's guess, before the answer.")
    holds_new_footage: bool | None = Field(None, description="What is held already stays held.")
    adjudicator_ids: list[Id] | None = Field(None, description="Admins always may adjudicate.")
    excluded_labeller_ids: list[Id] | None = Field(None, description="Left out of training.")
    member_ids: list[Id] | None = None


class Project(Schema):
    id: int
    name: str
    kind: ProjectKind
    sample_rate: float | None
    clip_length: int
    strategy: StrategyName
    opening_clips: int
    second_opinion_share: float
    shows_guess: bool
    holds_new_footage: bool
    adjudicators: list[Person]
    excluded_labellers: list[Person]
    tracks: list[Track] = Field(description="None in a capsule project.")
    phases: list[Phase] = Field(description="Those of the first track.")
    finding_types: list[FindingType]
    merged_phases: list[MergedPhase] = Field(description="Older models' records name them.")
    members: list[User]
    revision: int = Field(description="Of what `PATCH` changes. Each phase and type has its own.")
    phases_revision: int = Field(description="Of the list: name it to add or merge a phase.")
