from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.core.jobs.schemas import Job
from endoloop.core.training.models.schemas import Model
from endoloop.core.training.rounds.tables import Depth, TrainingDepth
from endoloop.kit.web import Id, Position, Schema
from endoloop.methods.loop import ROUND_BUDGET

Epochs = Annotated[int, Field(ge=1, le=1000)]
PAPERS_EPOCHS = 25


class GraphOptions(Schema):
    """The capsule paper's variants."""

    aggregation: Literal["lstm", "gru", "mean", "max"] | None = None
    edges: Literal["cosine", "correlation", "euclidean", "nearest"] | None = None
    readout: Literal["attention", "mean", "sum", "max"] | None = None
    layers: int | None = Field(None, ge=0, le=4)
    labels: Literal["frames", "segments"] | None = Field(
        None, description="With `segments`, as in the paper, it is never told a finding's frames."
    )


class NewRound(Schema):
    """`budget` and `avoid_overlap` are for surgical projects; the next two for capsule ones."""

    track_id: Id | None = Field(None, description="The one to learn; by default the first.")
    depth: TrainingDepth = Field(
        "quick", description="A thorough round fine-tunes the encoder too."
    )
    epochs: Epochs = Field(PAPERS_EPOCHS, description="Of each stage of a thorough round.")
    budget: int = Field(ROUND_BUDGET, ge=1, le=100_000, description="Clips to queue.")
    avoid_overlap: bool = Field(
        True, description="Leave out clips that overlap one picked or answered."
    )
    sensitivity: float = Field(0.9, gt=0, le=1, description="Of validation findings, to flag.")
    architecture: GraphOptions = Field(GraphOptions(), description="Null takes the default.")
    seed: Position = 0


class Round(NewRound):
    id: int
    depth: Depth  # type: ignore[assignment]
    project_id: int
    number: int
    created_at: datetime
    started_by: Person
    job: Job
    model: Model | None = Field(description="Null in a round that is done: an erasure deleted it.")
    clips_queued: int | None = Field(description="Null until its model has been made active.")
    studies_read: int | None


class Estimate(Schema):
    """Null until the project has done something to go by."""

    quick_s: float | None
    thorough_s: float | None
    unencoded_videos: int = Field(description="That even a quick round has to encode first.")


class Readiness(Schema):
    missing: str | None = Field(description="What keeps a round from starting, if anything.")
