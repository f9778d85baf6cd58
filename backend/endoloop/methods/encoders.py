"""The record that says how a picture becomes features."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from endoloop.kit.settings import Precision

DINOV2_SMALL = "vit_small_patch14_reg4_dinov2.lvd142m"
RESNET_50 = "resnet50.a1_in1k"

LAST_LAYER, COLOURS_AND_TEXTURES = "last-layer", "colours-and-textures"
"""The poolings of release 0.1.0, for operations and for capsule studies."""


class EncoderSpec(BaseModel):
    """What is left unset follows from the network and the pooling."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1)
    """A timm name, an `hf-hub:` name, a timm folder or a file of weights."""
    architecture: str | None = None
    """The timm architecture that a file's weights belong to."""
    size: tuple[PositiveInt, PositiveInt] | None = None
    """The width and height that every picture is resized to."""
    patches: PositiveInt | None = None
    """Instead of a size: each picture keeps its shape, in at most this many patches."""
    layer: PositiveInt | None = None
    """The block or stage after which the network stops, counted from 1."""
    mean: tuple[float, float, float] | None = None
    std: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
    precision: Precision = "auto"
    pooling: str = LAST_LAYER
    """What is kept of the network's output."""

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if self.size and self.patches:
            raise ValueError("Give a size or a number of patches, not both")
        return self

    def but(self, **changes: Any) -> Self:
        """A checked copy. A new size replaces a number of patches, and the reverse."""
        if changes.get("size") or changes.get("patches"):
            changes = {"size": None, "patches": None} | changes
        return self.model_validate(self.model_dump() | changes)
