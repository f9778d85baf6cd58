from pydantic import Field

from endoloop.core.masking.schemas import Blank, MaskedRegion
from endoloop.kit.web import Id, Position, Schema

MAX_AT_ONCE = 200


class SheetTile(Blank):
    """Frames that are blanked or shown together."""

    start_s: float
    end_s: float
    samples: list[int] = Field(description="Whose pictures stand for them.")


class ContactSheet(Schema):
    """What to look at before a video is released. `GET …/mask` says what will be hidden."""

    is_screened: bool = Field(description="If not, nothing has been proposed.")
    by_colour_alone: bool = Field(description="For want of an encoder, which misses more.")
    revision: int = Field(description="Of the mask that releasing applies.")
    blanks: list[Blank] = Field(description="Of that mask.")
    regions: list[MaskedRegion] = Field(description="Of that mask.")
    proposed_regions: list[MaskedRegion] = Field(description="Text burnt into the picture.")
    proposed: list[SheetTile] = Field(description="Outside the body.")
    drawn: list[SheetTile] = Field(description="Blanks that no other tile accounts for.")
    doubtful: list[SheetTile] = Field(description="With the samples beside each proposed range.")
    overview: list[SheetTile] = Field(description="Spread evenly over the rest.")


class CheckedVideo(Schema):
    video_id: Id
    revision: Position = Field(description="Of its mask, as it was seen.")
    unscreened: bool = Field(False, description="Even though nothing has been proposed for it.")


class Release(Schema):
    """All are released, or none. One that has been released already stays as it is."""

    checked: list[CheckedVideo] = Field([], max_length=MAX_AT_ONCE)
    anonymous_ids: list[Id] = Field(
        [], max_length=MAX_AT_ONCE, description="These get no mask, whatever was proposed."
    )
