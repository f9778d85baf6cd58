"""Taking a snapshot: a long read of one moment, and then a short write."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.datasets import pseudonyms
from endoloop.core.datasets.frozen import FrozenSpan, FrozenTrack
from endoloop.core.datasets.tables import DatasetExportRow, SnapshotRow, SnapshotVideoRow
from endoloop.core.exchange.exports import LABELLED
from endoloop.core.exchange.schemas import Source
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import list_decoded
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.videos import Span
from endoloop.kit.bulk import insert_all
from endoloop.kit.bundled import RELEASE
from endoloop.kit.db import Transaction, now
from endoloop.kit.errors import ConflictError


@dataclass(frozen=True)
class Moment:
    """A project as it was read, still with its real names. Spans are by video id."""

    videos: Sequence[VideoRow]
    tracks: Sequence[FrozenTrack]
    spans: dict[int, list[Span]]
    spans_with_predictions: dict[int, list[Span]]


def read_moment(db: Transaction, project_id: int) -> Moment:
    """In a transaction that only reads, which sees one moment and holds up nobody."""
    project = db.get_one(ProjectRow, project_id)
    kind, videos = kind_of(project), list_decoded(db, project)
    if not videos:
        raise ConflictError(f"“{project.name}” has no decoded {kind.video_noun} yet.")

    def spans(sources: Collection[Source]) -> dict[int, list[Span]]:
        found = kind.exports.spans(db, videos, sources)
        return {video.id: list(own) for video, own in zip(videos, found, strict=True)}

    tracks = kind.freeze_tracks(db, project)
    return Moment(videos, tracks, spans([*LABELLED, "rated"]), spans([*LABELLED, "predicted"]))


def keep(
    db: Transaction, project: ProjectRow, moment: Moment, name: str | None, by: UserRow | None
) -> SnapshotRow:
    db.lock(project)  # An erasure has either happened, or will find the snapshot.
    left = set(db.scalars(select(VideoRow.id).filter_by(project_id=project.id)))
    videos = [video for video in moment.videos if video.id in left]
    names = pseudonyms.name_videos(db, project, videos)
    patients = pseudonyms.name_patients(db, project, videos)
    raters = pseudonyms.name_raters(db, project, _raters_in(moment))
    for figure in chain.from_iterable(track.agreement for track in moment.tracks):
        figure.raters = sorted(raters[each] for each in figure.raters)
    places = {track.name: place for place, track in enumerate(moment.tracks)}

    def frozen(spans: Iterable[Span]) -> list[FrozenSpan]:
        return [
            FrozenSpan(
                places.get(span.track.name, 0),
                int(span.start),
                int(span.end),
                span.name,
                span.source or "",
                span.rater and raters[span.rater],
                dict(span.attributes),
                span.is_present,
            )
            for span in spans
        ]

    snapshot = SnapshotRow(
        project=project,
        name=_free_name(db, project, name),
        author=by,
        release=RELEASE,
        tracks=[track.model_dump() for track in moment.tracks],
        videos_taken=len(moment.videos),
    )
    db.insert(snapshot)
    members = [
        {
            "snapshot_id": snapshot.id,
            "video_id": video.id,
            "pseudonym": names[video.id],
            "patient": patients[video.id],
            "split": video.split,
            "masked_regions": video.masked_regions,
            "blanks": video.blanks,
            "spans": frozen(moment.spans[video.id]),
            "spans_with_predictions": frozen(moment.spans_with_predictions[video.id]),
        }
        for video in sorted(videos, key=lambda each: names[each.id])
    ]
    insert_all(db, SnapshotVideoRow, members)
    audit.note(db, project_id=project.id, detail=f"snapshot #{snapshot.id}")
    return snapshot


def list_snapshots(db: Transaction, project: ProjectRow) -> Sequence[SnapshotRow]:
    """The newest first."""
    own = select(SnapshotRow).filter_by(project_id=project.id).order_by(SnapshotRow.id.desc())
    exports = selectinload(SnapshotRow.exports).joinedload(DatasetExportRow.job)
    return db.scalars(own.options(exports)).all()


def count_holding(db: Transaction, video: VideoRow) -> int:
    return len(db.scalars(select(SnapshotVideoRow.id).filter_by(video_id=video.id)).all())


def _raters_in(moment: Moment) -> set[str]:
    spans = chain(*moment.spans.values(), *moment.spans_with_predictions.values())
    figures = chain.from_iterable(track.agreement for track in moment.tracks)
    return {span.rater for span in spans if span.rater}.union(*(each.raters for each in figures))


def _free_name(db: Transaction, project: ProjectRow, wanted: str | None) -> str:
    taken = set(db.scalars(select(SnapshotRow.name).filter_by(project_id=project.id)))
    if wanted in taken:
        raise ConflictError(f"“{project.name}” already has a snapshot called “{wanted}”.")
    today = f"{now():%Y-%m-%d}"
    usual = chain([today], (f"{today} ({number})" for number in count(2)))
    return wanted or next(name for name in usual if name not in taken)
