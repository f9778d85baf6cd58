"""All that was ever said in the clips about one frame, and whether that is a dispute."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select, tuple_
from sqlalchemy.orm import contains_eager

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction, now
from endoloop.kit.revisions import Seen
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.raters.schemas import Adjudication

_ON_CLIPS = (
    select(LabelRow)
    .join(LabelRow.clip)
    .options(contains_eager(LabelRow.clip))
    .order_by(LabelRow.id)
    .execution_options(populate_existing=True)
)


class Case:
    def __init__(self, clip: ClipRow, labels: Sequence[LabelRow]) -> None:
        self.clip = clip
        decisions = [each for each in labels if each.source == "adjudicated"]
        self.revision = sum(2 if each.retracted_at else 1 for each in decisions)
        self.decisions = [each for each in decisions if not each.retracted_at]
        self.decision = self.decisions[-1] if self.decisions else None
        self.opinions = [
            each for each in labels if each.source != "adjudicated" and not each.retracted_at
        ]

    def phase_id(self, said: LabelRow | Adjudication) -> int | None:
        """In terms of today's phases."""
        return said.phase_id and get_phase(self.clip.track, said.phase_id).id

    def pairs(self) -> list[tuple[LabelRow, LabelRow]]:
        """Each second opinion, with another surgeon's answer to the clip that it repeats."""
        return [
            (first, second)
            for second in self.opinions
            if second.source == "second_opinion" and second.clip
            for first in self.opinions
            if first.source == "answered" and first.clip_id == second.clip.parent_id
            if first.phase_id and first.author_id != second.author_id
        ]

    def disputed_since(self) -> int | None:
        """The id of the label that made it a dispute. Any frame may be adjudicated, though."""
        causes = [each for each in self.opinions if each.source == "answered" and not each.phase_id]
        causes += [
            second
            for first, second in self.pairs()
            if self.phase_id(first) != self.phase_id(second)
        ]
        return min((each.id for each in causes + self.decisions), default=None)

    def holds(self, decision: LabelRow, labels: OperationLabels) -> bool:
        """An edit or an import may have drawn another phase over it since."""
        held = labels.resolved.definite[self.clip.sample]
        return not decision.phase_id or bool(held == labels.places[decision.phase_id])

    def retract(self, seen: Seen) -> None:
        author = self.decision and self.decision.author
        seen.require(self.revision, "this dispute", author.name if author else "Someone")
        for decision in self.decisions:
            decision.retracted_at = now()


def case_of(db: Transaction, clip: ClipRow) -> Case:
    about = _ON_CLIPS.where(
        ClipRow.video_id == clip.video_id,
        ClipRow.track_id == clip.track_id,
        ClipRow.sample == clip.sample,
    )
    return Case(clip, db.scalars(about).all())


def is_opened_by(db: Transaction, clip: ClipRow, label: LabelRow) -> bool:
    """Whether this answer, just stored, has made its frame a dispute."""
    may_be = label.source == "second_opinion" or label.phase_id is None
    return may_be and case_of(db, clip).disputed_since() == label.id


def cases_in_doubt(
    db: Transaction, track: TrackRow, videos: Sequence[VideoRow]
) -> defaultdict[int, list[Case]]:
    """By video id, those with more than plain answers."""
    chosen = (LabelRow.track_id == track.id) & among(LabelRow.video_id, [x.id for x in videos])
    in_doubt = (
        select(ClipRow.video_id, ClipRow.sample)
        .join(LabelRow)
        .where(chosen, LabelRow.retracted_at.is_(None))
        .where((LabelRow.source != "answered") | LabelRow.phase_id.is_(None))
        .correlate(None)
    )
    clips: dict[tuple[int, int], ClipRow] = {}
    labels = defaultdict(list)
    frame = tuple_(ClipRow.video_id, ClipRow.sample)
    for label in db.scalars(_ON_CLIPS.where(chosen, frame.in_(in_doubt))):
        assert label.clip
        labels[clips.setdefault((label.video_id, label.clip.sample), label.clip)].append(label)
    cases = defaultdict(list)
    for clip, said in labels.items():
        cases[clip.video_id].append(Case(clip, said))
    return cases
