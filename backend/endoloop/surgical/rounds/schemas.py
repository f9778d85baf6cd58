from pydantic import Field

from endoloop.kit.web import Schema
from endoloop.surgical.queue.schemas import Span


class Ribbon(Schema):
    """A validation operation: its labels, and what one model made of it."""

    video_id: int
    video_name: str
    frames: int
    is_masked_since: bool = Field(
        description="A new mask took the predictions away, so both of their tracks are empty."
    )
    truth: list[Span]
    online: list[Span]
    whole_video: list[Span]
