from typing import Literal

from pydantic import Field

from endoloop.capsule.reader.schemas import StudyStatus
from endoloop.core.accounts.schemas import Person
from endoloop.core.videos.schemas import Video, VideoQuery
from endoloop.kit.web import Schema

StudyState = Literal["processing", "failed", "held", "ready", "in_review", "signed"]


class WorklistQuery(VideoQuery):
    """Its `search` also looks in the name of the study's holder."""

    state: StudyState | None = None
    only_mine: bool = False


class WorklistEntry(Schema):
    video: Video
    status: StudyStatus | None = Field(description="Null until the study can be read.")
    state: StudyState = Field(description="One that a model is reading again keeps its state.")
    holder: Person | None


class Worklist(Schema):
    entries: list[WorklistEntry] = Field(description="Signed studies last.")
    counts: dict[StudyState, int] = Field(description="Of all that match but for their state.")
