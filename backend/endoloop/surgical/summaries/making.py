"""Summaries of some operations on one track, in as many statements for 200 as for one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import func, select

from endoloop.core.projects.tables import TrackRow
from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import among
from endoloop.kit.db import Transaction
from endoloop.methods import UNKNOWN, loop
from endoloop.methods.labels import DEFINITE, Origin
from endoloop.methods.learnable import count_examples
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop.surgical.editor.timeline import to_recheck
from endoloop.surgical.labels.marks import TrackMarks
from endoloop.surgical.labels.priors import Teachers
from endoloop.surgical.labels.service import OperationLabels, TrackLabels
from endoloop.surgical.labels.tables import STATEMENT_TABLES, MarkRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.labels.values import TrackValues
from endoloop.surgical.queue.questions import timing_of
from endoloop.surgical.raters import timelines
from endoloop.surgical.raters.cases import Case, cases_in_doubt
from endoloop.surgical.summaries.tables import Paired, Worked
from endoloop.surgical.summaries.use import measure_use

Columns = dict[str, Any]

# Under one name, so that a phase is one run whoever labelled its parts.
_LABELLED: dict[Origin, str] = {**dict.fromkeys(DEFINITE, ""), "spread": ""}


def summarise(
    db: Transaction, track: TrackRow, videos: Sequence[VideoRow], teachers: Teachers
) -> tuple[list[Columns], list[Columns]]:
    """The rows of summaries, and of their disputes."""
    disputes: list[Columns] = []
    figures = {
        "exclusive": lambda: _of_phases(db, track, videos, teachers, disputes),
        "overlapping": lambda: _of_marks(db, track, videos),
        "whole_video": lambda: _of_values(db, track, videos),
    }[track.kind]()
    worked, ratings = _work(db, track, videos), timelines.load_rated(db, track, videos)
    summaries = []
    for video, own in zip(videos, figures, strict=True):
        rated, reference = ratings.get(video, (None, None))
        row: Columns = {"video_id": video.id, "track_id": track.id}
        row |= {"label_revision": video.label_revision, "mask_revision": video.mask_revision}
        row |= {"worked": worked[video.id], "rated": rated, "reference": reference}
        summaries.append(row | own)
    return summaries, disputes


def _of_phases(
    db: Transaction,
    track: TrackRow,
    videos: Sequence[VideoRow],
    teachers: Teachers,
    disputes: list[Columns],
) -> Iterator[Columns]:
    loaded, cases = TrackLabels(db, track, videos, teachers), cases_in_doubt(db, track, videos)
    marked = {
        other: timelines.load(db, other, videos, MarkRow.rating_id.is_(None))
        for other in track.project.tracks
        if other.kind == "overlapping"
    }
    left_out, phases = {user.id for user in track.project.excluded_labellers}, track.phases
    strategy = STRATEGIES[track.project.strategy]
    for video in videos:
        labels = trained_on = loaded.of(Tier(video, track))
        if any(row.author_id in left_out for row in labels.rows):
            trained_on = loaded.of(labels.tier, left_out)
        resolved, index = labels.resolved, frame_index(db.storage, video)
        edges_s = np.append(index.times_s, index.duration_s)
        runs = [
            (phases[place].id, float(edges_s[start]), float(edges_s[end]))
            for start, end, place, _ in resolved.spans(_LABELLED)
        ]
        learned = loop.training_set(strategy, {video: trained_on.resolved}).get(video)
        examples = loop.count_stated([trained_on.resolved], len(phases))
        is_spread = any(row.source in {"answered", "adjudicated"} for row in labels.rows)
        disputes += filter(None, (_dispute(db, case, labels) for case in cases[video.id]))
        yield {
            "priors": teachers.digest if is_spread else None,
            "labelled_share": resolved.labelled_share,
            "answers": len({row.batch for row in labels.rows if row.source == "answered"}),
            "is_confirmed": resolved.is_confirmed,
            "is_vouched_for": resolved.is_vouched_for,
            "to_recheck": len(to_recheck(labels)),
            "learnable_samples": 0 if learned is None else int((learned != UNKNOWN).sum()),
            "covered_share": float(((resolved.trusted != UNKNOWN) | resolved.blanked).mean()),
            "examples": [examples.tolist()] if examples.any() else None,
            "runs": runs,
            "used": [
                each
                for other, found in marked.items()
                if (lanes := found.get((video.id, None)))
                for each in measure_use(other, lanes, edges_s, runs)
            ],
            "paired": [pair for case in cases[video.id] for pair in _pairs(case)],
        }


def _of_marks(db: Transaction, track: TrackRow, videos: Sequence[VideoRow]) -> Iterator[Columns]:
    loaded = TrackMarks(db, track, videos)
    left_out = {user.id for user in track.project.excluded_labellers}
    for video in videos:
        marks = loaded.of(Tier(video, track))
        reviewed = sum(end - start for held in marks.resolved.holding for start, end, _ in held)
        examples = count_examples([loaded.of(marks.tier, left_out).at_samples(db)])
        yield _of_share(reviewed / ((video.frames or 1) * len(track.phases))) | {
            "answers": len({row.batch for row in marks.rows if row.source == "answered"}),
            "examples": examples.tolist() if examples.any() else None,
        }


def _of_values(db: Transaction, track: TrackRow, videos: Sequence[VideoRow]) -> Iterator[Columns]:
    loaded = TrackValues(db, track, videos)
    return (_of_share(1 if loaded.of(Tier(video, track)) else 0) for video in videos)


def _of_share(share: float) -> Columns:
    """For a track that is done when all of it is labelled."""
    return {
        **dict.fromkeys(("labelled_share", "covered_share"), share),
        **dict.fromkeys(("is_confirmed", "is_vouched_for"), share == 1),
        **dict.fromkeys(("answers", "to_recheck", "learnable_samples"), 0),
        **dict.fromkeys(("priors", "examples")),
        **dict.fromkeys(("runs", "used", "paired"), ()),
    }


def _dispute(db: Transaction, case: Case, labels: OperationLabels) -> Columns | None:
    clip, decision, timing = case.clip, case.decision, timing_of(db, case.clip)
    since, frame = case.disputed_since(), int(timing["frame"])
    if since is None or clip.video.mask.is_blank(frame):
        return None
    said = [each for each in case.opinions if each.start_frame <= frame < each.end_frame]
    return {
        "clip_id": clip.id,
        "video_id": clip.video_id,
        "track_id": clip.track_id,
        "since": since,
        "is_settled": decision is not None and case.holds(decision, labels),
        "revision": case.revision,
        "timing": timing,
        "opinions": [*dict.fromkeys((each.author_id, case.phase_id(each)) for each in said)],
        "decision": decision and (decision.author_id, case.phase_id(decision)),
        "decided_at": decision and decision.created_at,
    }


def _pairs(case: Case) -> list[Paired]:
    """A clip counts once, even if a late answer has given it a third opinion."""
    by_clip = {
        first.clip_id: Paired(first.author_id, second.author_id, one, other)
        for first, second in case.pairs()
        if (one := case.phase_id(first)) and (other := case.phase_id(second))
    }
    return list(by_clip.values())


def _work(
    db: Transaction, track: TrackRow, videos: Sequence[VideoRow]
) -> defaultdict[int, list[Worked]]:
    table = STATEMENT_TABLES[track.kind]
    stands, batches = table.retracted_at.is_(None), func.count(table.batch.distinct())
    is_own, seconds = stands & table.rating_id.is_(None), func.sum(table.seconds)
    by_author = (
        select(
            table.video_id,
            func.max(table.created_at),
            table.author_id,
            batches.filter(stands).label("changes"),
            seconds.label("seconds"),
            func.coalesce(seconds.filter(table.rating_id.is_not(None)), 0).label("rating_seconds"),
            func.min(table.id).filter(is_own).label("first_label_id"),
            batches.filter(is_own, table.source.not_in(DEFINITE)).label("answers"),
            func.coalesce(seconds.filter(is_own), 0).label("standing_seconds"),
        )
        .where(table.track_id == track.id, among(table.video_id, [each.id for each in videos]))
        .where(table.source != "imported", table.author_id.is_not(None))
        .group_by(table.video_id, table.author_id)
    )
    worked = defaultdict(list)
    for row in db.execute(by_author):
        counts = {name: getattr(row, name) for name in Worked._fields if name != "last_at"}
        worked[row.video_id].append(Worked(**counts, last_at=row[1].isoformat()))
    return worked
