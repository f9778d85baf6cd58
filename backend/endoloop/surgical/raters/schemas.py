from datetime import datetime
from uuid import UUID

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.kit.web import Id, Schema, Text
from endoloop.surgical.queue.schemas import Clip, SecondsSpent, Span


class Concordance(Schema):
    pairs: int = Field(description="Clips that two surgeons each gave a phase.")
    agreed: int
    kappa: float | None


class Labeller(Concordance):
    person: Person
    answers: int
    minutes: float
    excluded: bool


class Statistic(Schema):
    """With its 95% interval, by bootstrap over operations. One operation gives none."""

    value: float
    low: float | None
    high: float | None


class RaterPair(Schema):
    first: str
    second: str
    operations: int
    kappa: Statistic | None = Field(description="Cohen's, on the frames that both labelled.")
    agreed: Statistic | None


class LabelAgreement(Schema):
    phase_id: int
    f1: Statistic | None = Field(description="Over all pairs of raters.")
    kappa: Statistic | None = Field(description="Fleiss', of this label against all else.")
    boundary_s: Statistic | None


class TimelineAgreement(Schema):
    """Frame by frame; on a whole-video track, operation by operation.

    On an overlapping track a kappa or a share is the mean of its labels'.
    """

    operations: int
    raters: list[str]
    fleiss: Statistic | None = Field(description="On the frames that all raters labelled.")
    compared_share: float = Field(description="Those frames, among all that anyone labelled.")
    fleiss_with_gaps: Statistic | None = Field(description="With unlabelled as one more label.")
    agreed: Statistic | None = Field(description="The share that two raters give the same label.")
    pairs: list[RaterPair]
    labels: list[LabelAgreement]
    boundary_s: Statistic | None = Field(description="How far apart two raters' are, on average.")
    median_boundary_s: float | None
    boundaries: int = Field(description="Matched, summed over the pairs of raters.")
    unmatched_boundaries: int


class Agreement(Concordance):
    """Its own kappa is of queued clips, which crowd the boundaries. Report that of `timelines`."""

    labellers: list[Labeller]
    timelines: TimelineAgreement | None = Field(description="Null until two rate one operation.")


class Qualification(Schema):
    rater: Person
    given: int
    handed_in: int
    score: TimelineAgreement | None = Field(description="Between them and the references.")


class Opinion(Schema):
    author: Person
    phase_id: int | None = Field(description="Null for unsure.")


class Decision(Schema):
    author: Person
    phase_id: int | None = Field(description="Null if it cannot be told.")
    created_at: datetime


class Dispute(Schema):
    clip: Clip
    opinions: list[Opinion]
    decision: Decision | None
    settled: bool = Field(description="It has a decision, which no later label contradicts.")
    revision: int = Field(description="Send it when settling or reopening.")


class Adjudication(Schema):
    phase_id: Id | None = Field(description="Null if it cannot be told.")
    seconds: SecondsSpent = 0


class NewRatings(Schema):
    video_ids: list[Id] = Field(min_length=1, max_length=1000)
    rater_ids: list[Id] = Field(min_length=1, max_length=50)
    is_qualification: bool = Field(False, description="Only to score them on locked references.")


class Rating(Schema):
    id: int
    video_id: int
    video_name: str
    rater_id: int | None = Field(description="Null for one that was imported.")
    rater_name: str
    is_qualification: bool
    submitted_at: datetime | None


class ReferenceLock(Schema):
    video_id: int
    video_name: str
    locked_by: Person
    locked_at: datetime


class Ratings(Schema):
    ratings: list[Rating] = Field(description="One's own; for adjudicators, everyone's.")
    locks: list[ReferenceLock]


class RatedTrack(Schema):
    track_id: int
    labelled_share: float = Field(description="Of its frames; where labels overlap, of each's.")


class Submission(Schema):
    complete_track_ids: list[Id] = Field(
        [], description="Overlapping tracks on which whatever is not marked is absent."
    )


class ComparedSpan(Span):
    """A whole-video value covers all frames."""

    is_present: bool = Field(True, description="False only on an overlapping track.")
    attributes: dict[str, str] = Field({}, description="On an overlapping track.")


class RatersTimeline(Schema):
    rating: Rating
    stretches: list[ComparedSpan]


class Disagreement(Schema):
    """Frames on which the raters differ, or which none labelled though they need a label."""

    start_frame: int
    end_frame: int
    phase_id: int | None = Field(description="On an overlapping track, the label in question.")
    settled: bool


class NewUnlocking(Schema):
    reason: Text = Field(min_length=1)


class Unlocking(NewUnlocking):
    author: Person
    created_at: datetime


class RatersComparison(Schema):
    revision: int = Field(description="Send it when settling.")
    timelines: list[RatersTimeline] = Field(description="Handed in, with labels on this track.")
    disagreements: list[Disagreement]
    settled: list[ComparedSpan] = Field(
        description="The decisions, and elsewhere what all agree on."
    )
    reference: list[ComparedSpan] = Field(description="The project's own definite labels.")
    is_written: bool = Field(description="All is settled, and the reference says the same.")
    unlockings: list[Unlocking]


class Settlement(Schema):
    key: UUID = Field(description="Chosen by the client; a retry is stored once, and it undoes.")
    stretches: list[ComparedSpan] = Field(
        max_length=10_000, description="None, to write the reference when nothing is open."
    )
    seconds: SecondsSpent = 0
