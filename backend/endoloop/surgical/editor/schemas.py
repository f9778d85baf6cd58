from typing import Literal
from uuid import UUID

from pydantic import Field

from endoloop.kit.web import Id, Position, Schema
from endoloop.surgical.labels.tables import LabelSource
from endoloop.surgical.queue.schemas import SecondsSpent, Span

ShownSource = LabelSource | Literal["spread", "predicted"]


class LabelledSpan(Span):
    source: ShownSource


class SpreadSpan(Span):
    confidence: float = Field(description="Its samples' mean.")
    trusted: bool = Field(description="Sure enough to train on.")


class AnswerMark(Schema):
    frame: int
    phase_id: int | None


class TierState(Schema):
    video_id: int
    track_id: int
    revision: int = Field(
        description="Send it with an edit, which fails if it is out of date. An edit raises it by "
        "its number of spans or marks, and so does its undo. Answers leave an exclusive track's."
    )


class Timeline(TierState):
    frames: int
    confirmed: bool
    finished: bool = Field(description="The queue has no more questions about it.")
    labelled_share: float = Field(description="Of its samples: definite, or spread and trusted.")
    labels: list[LabelledSpan] = Field(
        description="The best reading: definite labels, then trusted spread, the model, the rest. "
        "An edit that runs to the end is `spread` past its first sample, until more is drawn."
    )
    answers: list[AnswerMark] = Field(description="Less those that an adjudicator has decided.")
    spread: list[SpreadSpan]
    predicted: list[Span] | None = Field(description="Null for validation videos.")
    to_recheck: list[Span] = Field(description="Labelled before their phase was split or merged.")


class NewEdit(Schema):
    key: UUID = Field(description="Chosen by the client; a retry is stored once, and it undoes.")
    revision: Position | None = Field(None, description="Here or in the query. Pages give it.")
    spans: list[Span] = Field(min_length=1, max_length=10_000)
    confirms: bool = Field(False, description="The spans are the whole operation, and final.")
    seconds: SecondsSpent = 0


class NewMark(Span):
    is_present: bool | None = Field(description="Null makes the frames unreviewed again.")
    attributes: dict[str, str] = Field({}, description="Of the track's; only where present.")


class NewMarks(Schema):
    key: UUID = Field(description="Chosen by the client; a retry is stored once, and it undoes.")
    marks: list[NewMark] = Field(min_length=1, max_length=100_000, description="The later holds.")
    seconds: SecondsSpent = 0


class FrameSpan(Schema):
    start_frame: int
    end_frame: int


class PresentInterval(FrameSpan):
    attributes: dict[str, str]


class Lane(Schema):
    phase_id: int
    intervals: list[PresentInterval]
    reviewed: list[FrameSpan] = Field(description="Absent wherever it has no interval.")


class Lanes(TierState):
    frames: int
    phases_revision: int
    lanes: list[Lane] | None = Field(description="Null if the revision is the one known.")
    pre_labels: list[Span] = Field(description="The model's, reviewed or not. None are stored.")


class VideoValue(TierState):
    phase_id: int | None


class NewVideoValue(Schema):
    key: UUID = Field(description="Chosen by the client; a retry is stored once, and it undoes.")
    phase_id: Id | None = Field(description="Null clears it.")
    seconds: SecondsSpent = 0


class Receipt(Schema):
    """In place of the labels, which may be many."""

    revision: int
    is_new: bool = Field(description="False if an earlier request had made the change.")


class VideoLabelling(Schema):
    video_id: int
    video_name: str
    queued: int
    answers: int
    labelled_share: float
    finished: bool
    confirmed: bool
    awaits_full_labelling: bool = Field(description="A validation video that cannot measure yet.")
    to_recheck: int
