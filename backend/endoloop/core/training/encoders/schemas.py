from typing import Annotated

from pydantic import Field, StringConstraints

from endoloop.core.jobs.schemas import Job
from endoloop.kit.settings import Precision
from endoloop.kit.web import Name, Schema

Pixels = Annotated[int, Field(ge=16, le=2048)]
Mean = Annotated[float, Field(ge=0, le=1)]
Deviation = Annotated[float, Field(ge=0.001, le=1)]
Source = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]*$"
    ),
]


class NewEncoder(Schema):
    """What is null follows from the network and from the kind of project."""

    name: Source = Field(
        description="A timm or `hf-hub:` name, or a folder or a file of weights on the server."
    )
    architecture: Name | None = Field(None, description="timm's, for weights that name none.")
    size: list[Pixels] | None = Field(
        None, min_length=2, max_length=2, description="Width and height."
    )
    layer: int | None = Field(None, ge=1, le=100, description="The last block or stage to run.")
    mean: list[Mean] | None = Field(None, min_length=3, max_length=3)
    std: list[Deviation] | None = Field(None, min_length=3, max_length=3)
    precision: Precision = "auto"


class Encoder(Schema):
    """Until a worker has loaded it, only what was asked for is known."""

    id: int
    label: str
    name: str
    architecture: str | None = None
    size: list[int] | None = None
    patches: int | None = Field(None, description="Instead of a size: each picture's own shape.")
    layer: int | None = None
    mean: list[float] | None = None
    std: list[float] | None = None
    precision: Precision = "auto"
    is_fine_tuned: bool
    tuned_from_id: int | None


class EncoderTrial(Schema):
    encoder: Encoder
    job: Job


class KnownEncoder(Schema):
    name: str
    label: str
    note: str


class ProjectEncoder(Schema):
    current: Encoder = Field(description="The one that the next round starts from.")
    trial: EncoderTrial | None = Field(description="Asked for since, and waiting or failed.")
    known: list[KnownEncoder]
    revision: int
