"""What core needs from a kind of project. `surgical/` and `capsule/` each supply one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, Protocol

from sqlalchemy import ColumnElement

from endoloop.core.accounts.tables import Role, UserRow
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.kit.db import Transaction

if TYPE_CHECKING:
    from endoloop.core.datasets.frozen import FrozenTrack
    from endoloop.core.exchange.placing import Placed
    from endoloop.core.exchange.plan import Plan
    from endoloop.core.exchange.schemas import Source, Target
    from endoloop.core.exchange.tables import ImportPartRow, ImportRow
    from endoloop.core.notices.topics import Topic
    from endoloop.core.projects.schemas import NewProject
    from endoloop.core.training.models.tables import ModelRow
    from endoloop.core.videos.tables import VideoRow
    from endoloop.formats.tracks import Track
    from endoloop.formats.videos import Span


@dataclass(frozen=True)
class Casework:
    """The clinical work on one video that masking or erasing it would touch."""

    reader: UserRow | None = None
    signed_versions: Sequence[int] = ()
    withheld_versions: Sequence[int] = ()


class Footage(Protocol):
    """A video's life, from its first decoding to a new mask."""

    def prepare(self, db: Transaction, video: "VideoRow") -> None:
        """It has been decoded for the first time."""

    def apply_mask(self, db: Transaction, video: "VideoRow") -> None:
        """In the commit that saves a mask: drop or move what rests on the old pictures."""

    def casework(self, db: Transaction, video: "VideoRow") -> Casework: ...


class Training(Protocol):
    """What the service says about a round without running it."""

    def find_missing(
        self, db: Transaction, project: ProjectRow, track: TrackRow | None
    ) -> str | None:
        """Why there is too little to learn from, if so."""

    def finetuning_cost(
        self, db: Transaction, project: ProjectRow, track: TrackRow | None, epochs: int
    ) -> float:
        """As the number of pictures that could be encoded in the same time."""

    def seen_by(
        self, db: Transaction, model: "ModelRow", videos: Sequence["VideoRow"]
    ) -> set[int]: ...

    def forget_models(
        self, db: Transaction, project: ProjectRow, models: Sequence["ModelRow"]
    ) -> list[str]:
        """Before they are deleted: free all rows of them. Returns the keys of what they made."""


class Imports(Protocol):
    def known_names(
        self, project: ProjectRow, track: TrackRow | None = None
    ) -> dict[str, "Target"]:
        """What a file may call a label with no choice made, by `phase_key`."""

    def target_called(self, project: ProjectRow, name: str) -> "Target": ...

    def check_target(self, project: ProjectRow, target: "Target") -> "Target": ...

    def refusal(self, db: Transaction, video: "VideoRow") -> str | None:
        """Why the video cannot take labels now, if so."""

    def settle(self, plan: "Plan", labels: list["Placed"], video: "VideoRow") -> list["Placed"]:
        """One video's labels as they would be stored, with a notice for each that clashes."""

    def replaced(self, db: Transaction, video: "VideoRow", labels: list["Placed"]) -> str | None:
        """In words."""

    def states(self, db: Transaction, videos: ColumnElement[bool]) -> Mapping[int, object]:
        """By video: a value that differs once what was prepared for it may be wrong."""

    def prepare(
        self, db: Transaction, video: "VideoRow", plan: "Plan", planned: "VideoRow | None"
    ) -> Any:
        """Only reads. `planned` is the video as the plan has it, if that changes it."""

    def store(
        self, db: Transaction, origin: "ImportRow", plan: "Plan", prepared: Mapping[int, Any]
    ) -> Mapping[int, list[int]]:
        """In few statements. Returns, by video, the ids of what `undo` brings back."""

    def prepare_undo(self, db: Transaction, origin: "ImportRow", part: "ImportPartRow") -> Any: ...

    def undo(
        self,
        db: Transaction,
        origin: "ImportRow",
        parts: "Mapping[ImportPartRow, ImportPartRow | None]",
        prepared: Mapping[int, Any],
    ) -> None:
        """Each part comes with that of the next import into its video."""


class AddedTracks(Protocol):
    """Those that an import brings."""

    def draft(self, project: ProjectRow, track: "Track") -> TrackRow:
        """As it would be, outside the database. Raises `InputError` if it cannot be."""

    def withdraw(self, db: Transaction, origin: "ImportRow") -> None:
        """Once the import is undone: retire those on which nothing else has been labelled."""


class Exports(Protocol):
    def hidden_from(self, db: Transaction, user: UserRow | None) -> set[int]:
        """The ids of the videos whose labels this person may not see at present."""

    def spans(
        self, db: Transaction, videos: Sequence["VideoRow"], sources: Collection["Source"]
    ) -> Iterable[Sequence["Span"]]:
        """Those of each video in turn."""


class SetUp(Protocol):
    def __call__(self, project: ProjectRow, new: "NewProject") -> None:
        """Give a new project its labels and its sample rate."""


class FreezeTracks(Protocol):
    def __call__(self, db: Transaction, project: ProjectRow) -> list["FrozenTrack"]:
        """For a snapshot. Exported spans that name no track belong to the first."""


@dataclass(frozen=True)
class Kind:
    video_noun: str
    label_noun: str
    holds: Literal["phases", "findings"]
    """Which label formats it reads and writes."""
    labeller: Role
    adder: Role
    """Who may add its videos."""
    is_played: bool
    """If not, each frame is shown as a still, and a folder of pictures is ordinary footage."""
    asks_completeness: bool
    """Whether frames that an imported file leaves out can be vouched for as normal."""
    label_file_endings: tuple[str, ...]
    """Of the files that `endoloop add` imports with a folder."""
    set_up: SetUp
    footage: Footage
    training: Training
    imports: Imports
    exports: Exports
    freeze_tracks: FreezeTracks
    topics: Mapping[str, "Topic"]
    """Of its notices. Core sends "assigned"."""
    tracks: AddedTracks | None = None
    """None if its projects have none."""
    is_swallowed: bool = False
    """Its camera enters the body once, and leaves it once."""


def kind_of(project: ProjectRow) -> Kind:
    """Found by its name, so that commands and workers need not build the web application."""
    kind: Kind = import_module(f"endoloop.{project.kind}.kind").KIND
    return kind
