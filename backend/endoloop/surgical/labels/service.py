"""What an operation's stored labels say. Phases in arrays are places in the project's list."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, select

from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.segments import frames_in
from endoloop.methods.spreading.evidence import Answer, Evidence
from endoloop.methods.spreading.priors import Priors
from endoloop.methods.spreading.timeline import Timeline, spread
from endoloop.surgical.labels.tables import DEFINITE, ClipRow, LabelRow
from endoloop.surgical.phases.service import phase_places

Phases = NDArray[np.int64]

_STANDING = (
    select(LabelRow, ClipRow.reason)
    .outerjoin(LabelRow.clip)
    .where(LabelRow.video_id == bindparam("video"), LabelRow.retracted_at.is_(None))
    .order_by(LabelRow.id)
)


class OperationLabels:
    def __init__(self, db: Transaction, video: VideoRow, without: Collection[int] = ()) -> None:
        """`without` are the ids of authors to leave out."""
        self.video = video
        self.samples = frame_index(db.storage, video).samples
        self.blanked = frames_in(
            self.samples.searchsorted(video.blanks).tolist(), len(self.samples)
        )
        self.places = phase_places(video.project)
        standing = db.execute(_STANDING, {"video": video.id}).all()
        self._spot_checks = {label for label, reason in standing if reason == "spot_check"}
        labels = [label for label, _ in standing if label.author_id not in without]
        self.answers = [label for label in labels if label.source == "answered"]
        self._untellable = {
            label.clip_id
            for label in labels
            if label.source == "adjudicated" and not label.phase_id
        }
        self.definite = [label for label in labels if label.source in DEFINITE and label.phase_id]

    @classmethod
    def for_training(cls, db: Transaction, video: VideoRow) -> Self:
        return cls(db, video, {user.id for user in video.project.excluded_labellers})

    @property
    def is_confirmed(self) -> bool:
        """An edit opens a confirmed operation again."""
        by_editor = [label for label in self.definite if label.source in {"edited", "confirmed"}]
        return bool(by_editor) and by_editor[-1].source == "confirmed"

    @property
    def is_vouched_for(self) -> bool:
        """Whether it can measure a model: answers are too sparse, and a draft may be half done."""
        return any(label.source in {"imported", "confirmed"} for label in self.definite)

    def top_labels(self, frames: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each of the ascending `frames`, the index in `definite` of the label that holds."""
        top = np.full(len(frames), UNKNOWN, dtype=np.int64)
        for index, label in enumerate(self.definite):
            start, end = np.searchsorted(frames, [label.start_frame, label.end_frame])
            top[start:end] = index
        return top

    def phases_of(self, top: NDArray[np.int64]) -> Phases:
        places = [self.places[label.phase_id or 0] for label in self.definite]
        return np.array([*places, UNKNOWN], dtype=np.int64)[top]

    def known(self) -> Phases:
        """Each sample's definite phase."""
        top = self.top_labels(self.samples)
        known = self.phases_of(top)
        last = top[-1]
        if last != UNKNOWN and self.definite[last].source == "edited" and not self.is_vouched_for:
            # "From here on" runs to the end only because its author has not got further yet.
            known[np.flatnonzero(top != last).max(initial=-1) + 2 :] = UNKNOWN
        return known

    def evidence(self, priors: Priors | None = None) -> Evidence:
        answers: list[Answer] = []
        skipped: set[int] = set()
        ranges = [(label.start_frame, label.end_frame) for label in self.answers]
        for label, (start, end) in zip(
            self.answers, self.samples.searchsorted(ranges).tolist(), strict=True
        ):
            if label.phase_id is None or label.clip_id in self._untellable:
                skipped.update(range(start, end))
            else:
                is_spot_check = label in self._spot_checks
                answers.append(Answer(start, self.places[label.phase_id], is_spot_check))
        return Evidence(
            samples=len(self.samples),
            phase_count=len(self.video.project.phases),
            answers=tuple(answers),
            known=self.known(),
            skipped=frozenset(skipped),
            blanked=self.blanked if self.video.blanks else None,
            priors=priors,
        )

    def spread(self, priors: Priors) -> Timeline:
        """From the answers alone, so that it stays still while an editor draws over it."""
        return spread(replace(self.evidence(priors), known=None))

    def stated(self) -> Phases:
        """Only what someone said about a sample itself."""
        phases = np.full(len(self.samples), UNKNOWN, dtype=np.int64)
        for answer in self.evidence().answers:
            phases[answer.sample] = answer.phase
        return overlay([self.known(), phases])

    def where_visible(self, phases: Phases) -> Phases:
        """Labels of blanked samples stand, but no model is trained or measured on black."""
        return np.where(self.blanked, UNKNOWN, phases)

    def trusted(self, priors: Priors) -> Phases:
        """Definite labels, and answers spread as far as is safe."""
        return overlay([self.known(), self.spread(priors).trusted()])


def overlay(layers: Sequence[NDArray[np.integer]]) -> Phases:
    """The first layer that knows each place."""
    return np.select([layer != UNKNOWN for layer in layers], layers, UNKNOWN).astype(np.int64)
