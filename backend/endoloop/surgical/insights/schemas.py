from datetime import datetime
from typing import Literal

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.kit.web import Schema

DepartureKind = Literal["skipped", "added", "out_of_order", "repeated"]


class Moment(Schema):
    video_id: int
    start_s: float


class TimedRun(Schema):
    phase_id: int
    start_s: float
    end_s: float


class Departure(Schema):
    kind: DepartureKind
    phase_id: int
    start_s: float = Field(description="For one that is skipped, where it would have started.")


class OperationCourse(Schema):
    video_id: int
    name: str
    duration_s: float
    labelled_share: float
    is_whole: bool = Field(description="Only these count towards durations and the usual order.")
    runs: list[TimedRun]
    departures: list[Departure]


class Occurrence(Moment):
    seconds: float = Field(description="Of all the phase's runs in that operation.")


class PhaseDuration(Schema):
    phase_id: int
    operations: int = Field(description="Those wholly labelled that have it.")
    shortest: Occurrence
    lower_quartile_s: float
    median_s: float
    upper_quartile_s: float
    longest: Occurrence


class Use(Schema):
    """Of one label of an overlapping track, during one phase. Absent if nothing is reviewed."""

    label_id: int
    phase_id: int
    present_s: float
    reviewed_s: float
    operations: int = Field(description="In which some of it is reviewed.")
    example: Moment = Field(description="Where it is present the longest, or else is reviewed.")


class TrackUse(Schema):
    track_id: int
    uses: list[Use]


class Work(Schema):
    """One person's, on all tracks. Imports are nobody's work."""

    person: Person
    operations: int
    changes: int = Field(description="Answers, edits and decisions that have not been undone.")
    minutes: float = Field(description="Undone work included.")
    rating_minutes: float = Field(description="Those of `minutes` spent as an independent rater.")
    ratings_given: int
    ratings_handed_in: int
    last_worked_at: datetime | None
    last_video_id: int | None
    last_track_id: int | None


class OperationCounts(Schema):
    all: int
    whole: int
    partly: int
    departing: int


class Insights(Schema):
    operations: list[OperationCourse] = Field(description="Only these are chosen and paged.")
    counts: OperationCounts
    video_names: dict[int, str] = Field(description="Of those that `durations` and `work` name.")
    withheld: int = Field(description="Operations left out, because the caller is rating them.")
    durations: list[PhaseDuration]
    usual_order: list[int] = Field(description="The phases that most whole operations have.")
    use: list[TrackUse]
    work: list[Work]
