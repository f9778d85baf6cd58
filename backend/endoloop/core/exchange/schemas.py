from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from endoloop.core.accounts.schemas import Person
from endoloop.core.jobs.schemas import Job
from endoloop.formats.limits import MAX_COLUMNS
from endoloop.formats.tables.mapping import UNMAPPED, Mapping
from endoloop.formats.tracks import TrackKind
from endoloop.formats.writer import FormatName
from endoloop.kit.web import Id, Name, Schema
from endoloop.methods.verdicts import FindingKind

Source = Literal["answered", "spread", "imported", "predicted", "rated"]
"""`rated` labels are on a rater's own timeline, and the others on the project's."""
Target = Id | FindingKind
"""A phase or a finding type. A kind stands for a new type of that kind."""
FrameRate = Annotated[float, Field(ge=0.001, le=1000)] | Literal["own"]
OverlapRule = Literal["majority", "later", "unlabelled"]
Omission = Literal["unmatched", "unreadable", "past_end"]
NoticeKind = Literal[
    "unreadable", "overlap", "past_end", "no_frames", "inferred", "no_room", "not_read"
]
RaterRule = Literal["where_several", "always", "never"]


class ImportChoices(Schema):
    """The answers to what a preview asks."""

    mapping: Mapping = Field(
        UNMAPPED,
        description="What the columns of every table mean. It is laid over a saved mapping. Its "
        "`fps` is for tables that do not count frames, and takes the place of a saved one.",
    )
    mappings: dict[str, Mapping] = Field(
        default_factory=dict, description="By a table's `key`, in place of its saved mapping."
    )
    videos: dict[str, Id | None] = Field(
        default_factory=dict, description="By their names in the files. Null leaves one out."
    )
    names: dict[str, Target | None] = Field(
        default_factory=dict,
        description="A phase's or finding type's id, or the kind of a new type. Null leaves out. "
        "`Track: name` speaks of that track of the files alone.",
    )
    tracks: dict[str, Id | TrackKind | None] = Field(
        default_factory=dict, description="A track's id, or the kind of a new one. Null leaves out."
    )
    raters: RaterRule | None = Field(
        None,
        description="When the files' raters get timelines of their own. By default where several "
        "labelled the same frames, unless `overlaps` is given.",
    )
    fps: FrameRate | None = Field(
        None, description="For files that count frames at no stated rate. `own`: each video's."
    )
    overlaps: OverlapRule | None = Field(None, description="What holds where phases disagree.")
    leave_out: list[Omission] = Field(default_factory=list)
    keep_inferred: bool = Field(False, description="Take spread and predicted labels as true.")
    complete: bool | dict[Id, bool] = Field(
        default_factory=dict,
        description="Whether unlisted frames are normal: in all studies, or by their ids.",
    )


class FileRow(Schema):
    place: str = Field(description="Such as `phases.csv, line 12`.")


class Mention(FileRow):
    """A name in the files, and where it first appears."""

    name: str
    labels: int
    left_out: bool


class VideoMatch(Mention):
    video_id: int | None
    fault: str | None = Field(description="Why that video cannot take labels.")


class TrackMatch(Mention):
    track_id: int | None
    new_kind: TrackKind | None = Field(description="If it becomes a new track.")
    fault: str | None


class RaterMatch(Mention):
    own_timelines: int = Field(description="In how many videos the rater gets them.")


class NameMatch(Mention):
    key: str = Field(description="What to call it in `names`.")
    track: str | None = Field(description="In the files, if they have several.")
    track_id: int | None = Field(description="The project's track that it goes to.")
    is_new: bool = Field(description="It comes with a new track, and needs no target.")
    target: Target | None
    is_known: bool = Field(description="Whether it matches with no choice made.")


class Notice(FileRow):
    message: str


class Notices(Schema):
    kind: NoticeKind
    count: int
    first: list[Notice]


class Effect(Schema):
    video_id: int
    video_name: str
    labels: int
    covered_share: float
    replaces: str | None
    raters: list[str] = Field(description="Those who get timelines of their own.")


class MappingAnswer(Schema):
    text: str
    mapping: Mapping = Field(description="To be laid over the table's `given`.")


class MappingQuestion(FileRow):
    field: str = Field(description="The field of a mapping that answers it.")
    text: str
    answers: list[MappingAnswer] = Field(description="None where a value has to be typed.")
    with_options: str = Field(description="Its text, and how to answer on the command line.")


class TablePreview(Schema):
    """The files that have the same columns, and are mapped as one."""

    key: str = Field(description="What to call it in `mappings`.")
    file_names: list[str]
    layout: str | None = Field(description="The known layout that they have.")
    columns: list[str]
    rows: list[list[str]] = Field(description="The first few of the first file.")
    saved_as: str | None = Field(description="The saved mapping that they are read with.")
    given: Mapping = Field(description="What was saved or chosen.")
    mapping: Mapping = Field(description="The same, with a proposal for the rest.")
    reusable: Mapping = Field(description="The part of that which can be saved for other files.")
    questions: list[MappingQuestion]
    faults: list[str] = Field(description="Why a file cannot be read with this mapping.")


class ImportSpan(Schema):
    start_frame: int
    end_frame: int
    name: str = Field(description="As in the files.")


class ImportLane(Schema):
    title: str
    spans: list[ImportSpan]


class ImportTimeline(Schema):
    """Where a video's labels would fall, with those whose names have no match yet."""

    video_id: int
    lanes: list[ImportLane]


class ImportPreview(Schema):
    tables: list[TablePreview]
    timeline: ImportTimeline | None = Field(description="If one was asked for, and there is one.")
    videos: list[VideoMatch]
    names: list[NameMatch] = Field(description="Of the matched videos' phases or findings.")
    tracks: list[TrackMatch] = Field(description="None where plain phases meet a single track.")
    raters: list[RaterMatch] = Field(description="None where there is nothing to choose or tell.")
    asks_fps: bool
    fps: FrameRate | None = Field(description="As chosen, or `own` if the files' lengths fit.")
    notices: list[Notices]
    effects: list[Effect]
    obstacles: list[str] = Field(description="It can be applied once there is none.")


class DraftImport(Schema):
    id: int
    file_names: list[str]


class PendingImport(DraftImport):
    """A large one that is being applied or undone, or whose job has failed."""

    job: Job
    is_undoing: bool


class Import(DraftImport):
    author: Person | None = Field(description="Null for the command line.")
    applied_at: datetime
    video_names: list[str]
    labels: int
    undone_by: Person | None
    undone_at: datetime | None


class NewSavedMapping(Schema):
    name: Name
    columns: list[Annotated[str, Field(max_length=2000)]] = Field(
        min_length=1, max_length=MAX_COLUMNS, description="It applies to tables with just these."
    )
    mapping: Mapping
    replaces_id: Id | None = Field(None, description="The one that these columns have so far.")


class SavedMapping(Schema):
    id: int
    name: str
    key: str = Field(description="That of the tables which it applies to.")
    columns: list[str]
    mapping: Mapping


class ExportFormat(Schema):
    name: FormatName
    title: str
    is_per_video: bool = Field(description="Several videos come as a zip.")
