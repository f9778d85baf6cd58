"""An operation's stored labels, loaded for `resolve`. Phases are places in the project's list."""

from collections.abc import Collection
from typing import Self

from sqlalchemy import bindparam, select

from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.labels import Label, resolve
from endoloop.surgical.labels.priors import priors_for
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.queue.tables import ClipRow

_STANDING = (
    select(LabelRow, ClipRow.reason)
    .outerjoin(LabelRow.clip)
    .where(LabelRow.video_id == bindparam("video"), LabelRow.retracted_at.is_(None))
    .order_by(LabelRow.id)
)


class OperationLabels:
    def __init__(self, db: Transaction, video: VideoRow, without: Collection[int] = ()) -> None:
        """`without` are the ids of authors to leave out. What they overruled stays overruled."""
        index = frame_index(db.storage, video)
        self.video, self.places = video, phase_places(video.project)
        self.rows: list[LabelRow] = []
        """In the order of `resolved.labels`."""
        labels = []
        for row, reason in db.execute(_STANDING, {"video": video.id}):
            is_left_out = row.author_id in without
            if row.source == "second_opinion" or (is_left_out and row.source != "adjudicated"):
                continue
            phase = UNKNOWN if is_left_out or not row.phase_id else self.places[row.phase_id]
            is_spot_check = reason == "spot_check"
            labels.append(Label(row.start_frame, row.end_frame, phase, row.source, is_spot_check))
            self.rows.append(row)
        self.resolved = resolve(
            labels,
            index.frames,
            len(video.project.phases),
            samples=index.samples,
            blanked=blanked_samples(db.storage, video),
            priors=priors_for(db, video),
        )

    @classmethod
    def for_training(cls, db: Transaction, video: VideoRow) -> Self:
        return cls(db, video, {user.id for user in video.project.excluded_labellers})

    @property
    def answers(self) -> list[LabelRow]:
        return [self.rows[place] for place in self.resolved.answers]
