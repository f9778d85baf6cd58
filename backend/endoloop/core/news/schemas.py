from datetime import datetime

from pydantic import Field

from endoloop.core.audit.actions import Happening
from endoloop.core.jobs.schemas import Job, WorkersOnline
from endoloop.kit.web import Schema


class Event(Schema):
    id: int = Field(description="Replies overlap, so the same event comes more than once.")
    what: Happening
    video_id: int | None = Field(description="Null if it is about the whole project.")
    mask_revision: int | None = Field(description="The video's, now. Null once it is erased.")
    actor_id: int | None
    actor_name: str


class News(Schema):
    as_of: datetime = Field(description="Send it as `since` the next time.")
    events: list[Event] = Field(description="Oldest first; of like events only the last.")
    jobs: list[Job] = Field(description="Those under way, and those that have just ended.")
    workers: WorkersOnline
