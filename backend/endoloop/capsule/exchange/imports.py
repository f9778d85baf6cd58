"""Imported findings. They replace a study's earlier import, and remove no physician's verdict."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, func, select, update

from endoloop.capsule.finding_types.service import add_type, find_type, get_type
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import find_review
from endoloop.capsule.reader.tables import ReviewRow, VerdictKind, VerdictRow
from endoloop.core.exchange.matching import pick_target
from endoloop.core.exchange.placing import Placed
from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.schemas import Target
from endoloop.core.exchange.tables import ImportPartRow, ImportRow
from endoloop.core.projects.schemas import NewFindingType
from endoloop.core.projects.tables import FindingTypeRow, ProjectRow, TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.spelling import phase_key
from endoloop.formats.vocabulary import KINDS, UNTYPED
from endoloop.kit.bulk import among, insert_all
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError
from endoloop.methods import UNKNOWN
from endoloop.methods.verdicts import FindingKind, Verdict, meaning_of, resolve

_LONGEST_NAME = 200


def known_names(project: ProjectRow, track: TrackRow | None = None) -> dict[str, Target]:
    return {**UNTYPED, **{phase_key(each.name): each.id for each in project.finding_types}}


def target_called(project: ProjectRow, name: str) -> Target:
    known = KINDS | known_names(project)
    return pick_target(name, known, [each.name for each in project.finding_types])


def check_target(project: ProjectRow, target: Target) -> Target:
    return get_type(project, target).id if isinstance(target, int) else target


def refusal(db: Transaction, video: VideoRow) -> str | None:
    review = find_review(db, video)
    return f"The report of “{video.name}” is signed." if review and review.is_signed else None


def settle(plan: Plan, labels: list[Placed], video: VideoRow) -> list[Placed]:
    """Findings may overlap."""
    return labels


def replaced(db: Transaction, video: VideoRow, labels: Sequence[Placed]) -> str | None:
    study, parts = StudyLabels(db, video), []
    if earlier := _imported(study):
        findings = sum(verdict.kind == "finding" for verdict in earlier)
        parts.append(f"an earlier import, with {findings} finding{'s' * (findings != 1)}")
    own = [verdict for verdict in study.stated if verdict.source != "imported"]
    new = [
        Verdict(each.start, each.end, meaning_of(_type_of(video.project, each)[0]), "imported")
        for each in labels
    ]
    before = resolve(own, study.frames, video.blanks).meanings
    after = resolve(own + new, study.frames, video.blanks).meanings
    if overruled := int(((before != UNKNOWN) & (before != after)).sum()):
        parts.append(f"a physician's verdict on {overruled:,} frame{'s' * (overruled != 1)}")
    return ", and ".join(parts) or None


def states(db: Transaction, videos: ColumnElement[bool]) -> Mapping[int, object]:
    is_standing = (VerdictRow.video_id == VideoRow.id) & VerdictRow.retracted_at.is_(None)
    standing = select(func.sum(VerdictRow.id)).where(is_standing).scalar_subquery()
    own = select(VideoRow.id, ReviewRow.is_signed, standing).outerjoin_from(VideoRow, ReviewRow)
    return {row[0]: tuple(row) for row in db.execute(own.where(videos).order_by(VideoRow.id))}


class _Stored(NamedTuple):
    kind: VerdictKind
    type_id: int | None
    start_frame: int
    end_frame: int


class _Study(NamedTuple):
    labels: Sequence[Placed]
    normal: list[_Stored]
    replaced_ids: list[int]
    own_findings: set[_Stored]


def prepare(db: Transaction, video: VideoRow, plan: Plan, planned: VideoRow | None) -> _Study:
    assert planned, "Only a new track concerns the other videos."
    study = StudyLabels(db, video)
    own = (each for each in study.findings if each.source != "imported")
    return _Study(
        plan.labels[planned],
        [_Stored("normal", None, *frames) for frames in plan.completely_read(planned)],
        [verdict.id for verdict in _imported(study)],
        {_Stored(each.kind, each.type_id, each.start_frame, each.end_frame) for each in own},
    )


def store(
    db: Transaction, origin: ImportRow, plan: Plan, prepared: Mapping[int, _Study]
) -> dict[int, list[int]]:
    _retract_imported(db, prepared)
    meanings: dict[tuple[str, Target], tuple[VerdictKind, int | None]] = {}

    def stored(label: Placed) -> _Stored:
        if (key := (label.entry.label.phase, label.target)) not in meanings:
            meanings[key] = _meaning(db, origin.project, label)
        return _Stored(*meanings[key], label.start, label.end)

    rows = [
        {
            **each._asdict(),
            "frame": (each.start_frame + each.end_frame - 1) // 2
            if each.kind == "finding"
            else None,
            "video_id": video_id,
            "source": "imported",
            "key": uuid4(),
            "author_id": origin.author_id,
        }
        for video_id, study in prepared.items()
        for each in dict.fromkeys([*map(stored, study.labels), *study.normal])
        # A project's own export, brought back, would otherwise double the physicians' findings.
        if each not in study.own_findings
    ]
    insert_all(db, VerdictRow, rows)
    return {video_id: study.replaced_ids for video_id, study in prepared.items()}


def prepare_undo(db: Transaction, origin: ImportRow, part: ImportPartRow) -> bool:
    """Whether its report is signed."""
    return refusal(db, part.video) is not None


def undo(
    db: Transaction,
    origin: ImportRow,
    parts: Mapping[ImportPartRow, ImportPartRow | None],
    prepared: Mapping[int, bool],
) -> None:
    for part, later in parts.items():
        if later:
            later.set_aside = part.set_aside  # This one is replaced already, and may not come back.
        elif prepared[part.video_id]:
            raise ConflictError(
                f"The report of “{part.video.name}” has been signed since. To undo this import, "
                "a physician must first amend it."
            )
    last = [part for part, later in parts.items() if not later]
    _retract_imported(db, [part.video_id for part in last])
    back = among(VerdictRow.id, [each for part in last for each in part.set_aside])
    db.execute(update(VerdictRow).where(back).values(retracted_at=None))


def _retract_imported(db: Transaction, video_ids: Collection[int]) -> None:
    standing = update(VerdictRow).filter_by(source="imported", retracted_at=None)
    db.execute(standing.where(among(VerdictRow.video_id, video_ids)).values(retracted_at=now()))


def _imported(study: StudyLabels) -> list[VerdictRow]:
    return [verdict for verdict in study.verdicts if verdict.source == "imported"]


def _type_of(
    project: ProjectRow, label: Placed
) -> tuple[FindingKind, FindingTypeRow | NewFindingType | None]:
    """Its kind and its type, which the project may not have yet."""
    name, target = label.entry.label.phase, label.target
    if isinstance(target, int):
        return (known := get_type(project, target)).kind, known
    if target in {"normal", UNTYPED.get(phase_key(name))}:
        return target, None
    printable = "".join(filter(str.isprintable, " ".join(name.split()))).strip()
    new = NewFindingType(name=printable[:_LONGEST_NAME] or "Unnamed", kind=target)
    found = find_type(project, new.name) or new
    return found.kind, found


def _meaning(db: Transaction, project: ProjectRow, label: Placed) -> tuple[VerdictKind, int | None]:
    """Normal frames are no finding: Kvasir-Capsule's would fill a report with thousands."""
    kind, found = _type_of(project, label)
    type_row = add_type(db, project, found) if isinstance(found, NewFindingType) else found
    if kind == "normal" or (kind == "not_assessable" and type_row is None):
        return kind, None
    return "finding", type_row.id if type_row else None
