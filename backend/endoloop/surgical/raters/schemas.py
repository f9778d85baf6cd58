from datetime import datetime

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.kit.web import Id, Schema
from endoloop.surgical.queue.schemas import Clip, SecondsSpent


class Concordance(Schema):
    pairs: int = Field(description="Clips that two surgeons each gave a phase.")
    agreed: int
    kappa: float | None


class Labeller(Concordance):
    person: Person
    answers: int
    minutes: float
    excluded: bool


class Agreement(Concordance):
    labellers: list[Labeller]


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
