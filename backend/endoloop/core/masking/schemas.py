from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from endoloop.core.accounts.schemas import Person
from endoloop.kit.web import Position, Schema
from endoloop.methods.ranges import Box, Range

MAX_REGIONS, MAX_BLANKS = 20, 500

Share = Annotated[float, Field(ge=0, le=1)]


class MaskedRegion(Schema):
    """Its edges, as shares of the shown picture's width and height, from the top left."""

    left: Share
    top: Share
    right: Share
    bottom: Share

    @classmethod
    def at(cls, box: Box) -> Self:
        left, top, right, bottom = box
        return cls(left=left, top=top, right=right, bottom=bottom)

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("left must be less than right, and top less than bottom")
        return self


class Blank(Schema):
    start_frame: Position
    end_frame: Position


def blanks_of(ranges: Sequence[Range]) -> list[Blank]:
    return [Blank(start_frame=start, end_frame=end) for start, end in ranges]


class NewMask(Schema):
    revision: Position | None = Field(None, description="The same as the query’s `revision`.")
    regions: list[MaskedRegion] = Field(max_length=MAX_REGIONS, description="In every frame.")
    blanks: list[Blank] = Field(max_length=MAX_BLANKS, description="Black all over.")


class VideoMask(NewMask):
    """With what a change would touch."""

    revision: Position
    stops_round: bool = Field(description="A round is under way, and saving would cancel it.")
    reader: Person | None = Field(description="Who is reading this study, and would have to wait.")
    signed_versions: list[int] = Field(description="Of this study's report.")
    withheld_versions: list[int] = Field(description="Those that show what the mask now hides.")
