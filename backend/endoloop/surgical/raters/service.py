from collections import defaultdict
from collections.abc import Sequence
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import joinedload

from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ForbiddenError
from endoloop.methods.labels import DEFINITE
from endoloop.methods.metrics.kappa import cohens_kappa
from endoloop.surgical.labels.tables import LabelRow
from endoloop.surgical.phases.service import get_phase, phase_places
from endoloop.surgical.queue import follow_ups, questions
from endoloop.surgical.queue.service import MAX_SECONDS_PER_STEP
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.raters.schemas import (
    Adjudication,
    Agreement,
    Concordance,
    Dispute,
    Labeller,
    Opinion,
)

Pair = tuple[LabelRow, LabelRow]


def require_adjudicator(project: ProjectRow, user: UserRow) -> None:
    if user.role != "admin" and user not in project.adjudicators:
        raise ForbiddenError("Only this project's adjudicators can do this.")


def measure(db: Transaction, project: ProjectRow) -> Agreement:
    labels = _standing_labels(db, project)
    pairs = [(first, second) for first, second in _pairs(labels) if second.phase_id]
    by_author: dict[UserRow, list[LabelRow]] = defaultdict(list)
    for label in labels:
        if label.author and label.source != "imported":
            by_author[label.author].append(label)
    labellers = [
        Labeller.of(
            _concordance(
                project, [pair for pair in pairs if author in {each.author for each in pair}]
            ),
            person=author,
            answers=len({label.batch for label in own if label.source not in DEFINITE}),
            minutes=sum(label.seconds for label in own) / 60,
            excluded=author in project.excluded_labellers,
        )
        for author, own in by_author.items()
    ]
    return Agreement.of(_concordance(project, pairs), labellers=labellers)


def list_disputes(db: Transaction, project: ProjectRow) -> list[Dispute]:
    """Disagreements and "unsure" answers that no definite label has settled, oldest first."""
    labels, places = _standing_labels(db, project), phase_places(project)
    cases: list[Sequence[LabelRow]] = [
        [label] for label in labels if label.source == "answered" and label.phase_id is None
    ]
    cases += [
        (first, second)
        for first, second in _pairs(labels)
        if places.get(first.phase_id or 0) != places.get(second.phase_id or 0)
    ]
    definite = [label for label in labels if label.source in DEFINITE]
    disputes = []
    for case in sorted(cases, key=lambda case: case[-1].id):
        row = db.get_one(ClipRow, case[0].clip_id)
        clip = questions.describe(db, row)
        is_visible = row.video.has_pictures and not row.video.mask.is_blank(clip.frame)
        if is_visible and not any(
            label.video_id == clip.video_id and label.start_frame <= clip.frame < label.end_frame
            for label in definite
        ):
            disputes.append(Dispute(clip=clip, opinions=[_opinion(project, each) for each in case]))
    return disputes


def adjudicate(db: Transaction, clip: ClipRow, decision: Adjudication, by: UserRow) -> None:
    frame = int(frame_index(db.storage, clip.video).samples[clip.sample])
    db.lock(clip.video)
    # Being later is not enough: "cannot be told" has no phase with which to cover an earlier one.
    earlier = (LabelRow.clip_id == clip.id) & (LabelRow.source == "adjudicated")
    db.execute(
        update(LabelRow).where(earlier, LabelRow.retracted_at.is_(None)).values(retracted_at=now())
    )
    db.add(
        LabelRow(
            video_id=clip.video_id,
            start_frame=frame,
            end_frame=frame + 1,
            phase_id=decision.phase_id and get_phase(clip.video.project, decision.phase_id).id,
            source="adjudicated",
            author_id=by.id,
            batch=uuid4(),
            seconds=min(decision.seconds, MAX_SECONDS_PER_STEP),
            clip_id=clip.id,
        )
    )
    follow_ups.refresh(db, clip.video)


def _standing_labels(db: Transaction, project: ProjectRow) -> Sequence[LabelRow]:
    return db.scalars(
        select(LabelRow)
        .join(VideoRow)
        .where(VideoRow.project_id == project.id, LabelRow.retracted_at.is_(None))
        .options(joinedload(LabelRow.clip).load_only(ClipRow.parent_id))
        .order_by(LabelRow.id)
    ).all()


def _pairs(labels: Sequence[LabelRow]) -> list[Pair]:
    """First and second opinions of the same clip, by two different surgeons."""
    firsts = {each.clip_id: each for each in labels if each.source == "answered" and each.phase_id}
    return [
        (first, second)
        for second in labels
        if second.source == "second_opinion" and second.clip
        if (first := firsts.get(second.clip.parent_id)) and first.author_id != second.author_id
    ]


def _concordance(project: ProjectRow, pairs: Sequence[Pair]) -> Concordance:
    places = phase_places(project)
    phases = [
        (places[first.phase_id or 0], places[second.phase_id or 0]) for first, second in pairs
    ]
    agreed = sum(first == second for first, second in phases)
    return Concordance(pairs=len(phases), agreed=agreed, kappa=cohens_kappa(phases))


def _opinion(project: ProjectRow, label: LabelRow) -> Opinion:
    return Opinion.of(label, phase_id=label.phase_id and get_phase(project, label.phase_id).id)
