import json
from datetime import date, datetime
from hashlib import sha256
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.core.jobs.schemas import Job
from endoloop.core.jobs.tables import JobKind
from endoloop.core.videos.tables import HoldReason, Split, VideoState
from endoloop.kit.web import Id, Name, Schema

MAX_PARTS = 200

UploadId = Annotated[
    str, Field(pattern=r"^[0-9a-f]{32}$", description="The end of a tus upload's URL.")
]


class VideoDetails(Schema):
    name: Name | None = Field(None, description="By default a pseudonym.")
    patient_code: Name | None = Field(None, description="By default a new patient's pseudonym.")
    original_name: Name | None = Field(
        None, description="What label files call it, if it has no `name`. By default its file's."
    )
    key: str | None = Field(
        None,
        min_length=1,
        max_length=MAX_PARTS * 500,
        description="A repeat with the same key adds nothing. By default the first upload's id.",
    )
    recorded_on: date | None = None
    device: Name | None = None
    split: Split | None = Field(None, description="By default the patient's, or one in five.")
    allow_duplicate: bool = Field(False, description="Even if the project has this footage.")
    release: bool = Field(False, description="It is anonymous already, so need not be held.")


class NewVideo(VideoDetails):
    upload_ids: list[UploadId] = Field(
        min_length=1, max_length=MAX_PARTS, description="Several are joined, in this order."
    )


class FileOutline(Schema):
    size: int
    start_sha256: str = Field(description="Of its first 1,048,576 bytes.")


class FolderOutline(Schema):
    sizes: dict[str, int] = Field(min_length=1, description="Of its frames, by their file names.")


class FootageOutline(Schema):
    """Enough of it to tell whether it has been added, without sending it."""

    name: Name
    parts: list[FileOutline | FolderOutline] = Field(min_length=1, max_length=MAX_PARTS)
    keeps_name: bool = Field(True, description="If not, other footage may have that name.")

    @property
    def key(self) -> str:
        """To add it with. The name counts, since recorders' files can begin and end alike."""
        parts = [part.model_dump() for part in self.parts]
        return sha256(
            json.dumps([self.name.casefold(), parts], sort_keys=True).encode()
        ).hexdigest()


class VideoChanges(Schema):
    """Fields left out stay as they are. A new split applies to all of the patient's videos."""

    name: Name | None = None
    patient_code: Name | None = None
    recorded_on: date | None = None
    device: Name | None = None
    split: Split | None = None
    assignee_id: Id | None = None


VideoOrder = Literal["oldest", "newest", "name"]


class VideoQuery(Schema):
    search: str = Field(
        "",
        max_length=200,
        pattern=r"^[^\x00]*$",
        description="Words of the name, patient code, date or device. Admins' also find files.",
    )
    split: Split | None = None
    order: VideoOrder = Field("oldest", description="The first two go by when it was added.")


class VideoSearch(VideoQuery):
    ids: list[Id] | None = Field(None, max_length=20_000)
    patient_code: Name | None = None
    assignee_id: Id | None = Field(None, description="Null finds those that have none.")
    state: VideoState | None = None
    only_admitted: bool = Field(False, description="Those that are decoded, and not held.")


class VideoCounts(Schema):
    total: int
    waiting_for: list[JobKind] = Field(description="The kinds of the videos' unfinished jobs.")


class RecordingGap(Schema):
    """Where the recording has no frames."""

    frame: int = Field(description="The first after it.")
    start_s: float
    end_s: float = Field(description="Pictures carry no time, so among them this is `start_s`.")
    missing_pictures: int = Field(description="By the numbers in the names of a folder's files.")


class Video(Schema):
    id: int
    project_id: int
    name: str
    patient_code: str
    recorded_on: date | None
    device: str | None
    split: Split
    assignee: Person | None
    state: VideoState
    job: Job
    original_name: str | None = Field(description="For admins only, if it was given a pseudonym.")
    source_names: list[str] = Field(
        description="For admins only: its files, in the order in which they play."
    )
    held_for: HoldReason | None = Field(description="The job's failure explains any but `release`.")
    awaits_release: bool = Field(description="It is held for that, or will be once it is decoded.")
    added_by: Person | None
    is_duplicate: bool = Field(description="Whether it is held as one.")
    frames: int | None = Field(description="Set once the video is decoded.")
    duration_s: float | None
    width: int | None
    height: int | None
    gaps: list[RecordingGap]
    lost_frames: int = Field(description="To damage, with nothing to tell when they were.")
    left_out: list[str] = Field(description="Pictures of its folder that are none of its frames.")
    has_pictures: bool = Field(description="Once it is decoded, released and masked.")
    mask_revision: int = Field(description="Pictures asked for with `?mask=` this may be cached.")
    revision: int = Field(description="Of what `PATCH` changes.")
    created_at: datetime

    @classmethod
    def of(cls, row: Any, **computed: object) -> Self:
        """Without the names of its files, unless they are given."""
        left_out = ["An admin can see which."] if row.left_out else []
        discreet = {"original_name": None, "source_names": [], "left_out": left_out}
        return super().of(row, **discreet | computed)


class SplitMove(Schema):
    """A video that changes split unasked, to stay with its patient's others."""

    video_id: int
    name: str
    split: Split = Field(description="The new one.")


class ChangedVideo(Video):
    moves: list[SplitMove]


class FrameTimes(Schema):
    times_s: list[float] = Field(description="When each frame starts in the playable copy.")
    samples: list[int] = Field(description="The frame of each sample.")
    gaps: list[RecordingGap]
