from pydantic import Field

from endoloop.kit.web import Schema


class TrainedModel(Schema):
    id: int
    version: int
    active: bool
    through_encoder_only: bool = Field(description="Its encoder was fine-tuned on the video.")


class RelatedVideo(Schema):
    id: int
    name: str
    project_name: str
    same_footage: bool = Field(description="Otherwise it has only the same patient code.")


class Erasure(Schema):
    """What a video's erasure touches, and what it does not."""

    signed_reports: int
    snapshots: int = Field(description="It leaves these, and their exports on the server.")
    models: list[TrainedModel] = Field(description="Trained on it. `delete_models` deletes them.")
    successors: list[int] = Field(
        description="The versions of the models that then take over from the active ones."
    )
    calibrated_encoders: list[str] = Field(
        description="Those that stay, but then lose an int8 calibration that may be made from it."
    )
    running_round: int | None = Field(description="Its number. It repeats what used the video.")
    related_videos: list[RelatedVideo] = Field(description="In any project. They stay.")
