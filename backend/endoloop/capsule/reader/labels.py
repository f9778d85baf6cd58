"""What the stored verdicts say about a study's frames. Unseen is not normal."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from endoloop.capsule.reader.tables import VerdictRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN
from endoloop.methods.ranges import Range, ranges_where
from endoloop.methods.segments import frames_in, label_segments


class StudyLabels:
    """A lesion stands until it is removed itself: no dismissal, import or signature hides it."""

    def __init__(self, db: Transaction, video: VideoRow) -> None:
        self.frames = video.frames or 0
        standing = (VerdictRow.video_id == video.id) & VerdictRow.retracted_at.is_(None)
        in_time_order = select(VerdictRow).order_by(VerdictRow.start_frame, VerdictRow.id)
        self.verdicts = db.scalars(in_time_order.where(standing)).all()
        self.findings = [verdict for verdict in self.verdicts if verdict.kind == "finding"]
        self.lesions = [finding for finding in self.findings if finding.meaning == "lesion"]
        self.blanked = frames_in(video.blanks, self.frames)
        self.visible_lesions = [
            each
            for each in self.lesions
            if not self.blanked[each.start_frame : each.end_frame].all()
        ]

    @property
    def is_vouched_for(self) -> bool:
        """Whether it can measure a model: a review that is half done cannot."""
        return any(verdict.source != "reviewed" for verdict in self.verdicts)

    def of_segments(self, boundaries: NDArray[np.int64]) -> NDArray[np.int8]:
        normal = frames_in(self.ranges("normal"), self.frames)
        normal &= ~frames_in(self.ranges("not_assessable"), self.frames)
        labels = label_segments(boundaries, self.ranges("lesion"), ranges_where(normal))
        labels[np.logical_or.reduceat(self.blanked, boundaries[:-1])] = UNKNOWN
        return labels

    def ranges(self, meaning: str) -> list[Range]:
        return [
            (each.start_frame, each.end_frame) for each in self.verdicts if each.meaning == meaning
        ]
