"""Searching a study, and the findings of its project, for what looks like one of its frames."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from endoloop.capsule.reader import readings
from endoloop.capsule.reader.reviews import find_review
from endoloop.capsule.reader.service import is_model_hidden
from endoloop.capsule.reader.tables import VerdictRow
from endoloop.capsule.similar import descriptors
from endoloop.capsule.similar.schemas import (
    Indexing,
    SimilarFinding,
    SimilarFrame,
    SimilarFrames,
    SuggestedTypes,
)
from endoloop.core.jobs.tables import UNFINISHED
from endoloop.core.videos.service import list_with_pictures
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.methods import similarity
from endoloop.methods.segments import segment_of_frames
from endoloop.methods.similarity import Descriptors, Region

_MOST_FRAMES, _MOST_FINDINGS, _MOST_TYPES = 9, 6, 3


class _Example(NamedTuple):
    video: VideoRow
    finding: VerdictRow
    frame: int


@dataclass(frozen=True)
class _Library:
    """The findings that can be held against a frame."""

    examples: list[_Example]
    described: Descriptors
    left_out: list[VideoRow]


def require_assistable(db: Transaction, video: VideoRow, frame: int) -> None:
    if is_model_hidden(video, find_review(db, video)):
        raise ConflictError("A validation or test study is read without a model’s help.")
    if frame >= (video.frames or 0):
        raise InputError(f"Frame {frame} is no part of “{video.name}”.")
    if not video.has_pictures or any(start <= frame < end for start, end in video.blanks):
        raise ConflictError("This frame is masked.")


def find_similar(
    db: Transaction, video: VideoRow, frame: int, region: Region | None
) -> SimilarFrames:
    version = _version_to_search(db, video, frame)
    described, reading = descriptors.load(db, video, version), readings.best_reading(db, video)
    if described is None or reading is None:
        indexing = _indexing(db, [video], version)
        return SimilarFrames(indexing=indexing, frames=None, findings=[], studies_left_out=0)
    if region and not similarity.has_cells(described):
        raise ConflictError("This project’s encoder keeps only whole pictures, not their regions.")
    if region and not similarity.touches_view(region):
        raise InputError("That region holds nothing of the capsule’s view.")

    asked, library = described[[frame]], _library(db, video, frame, version, described)
    own, others = (
        similarity.likeness(each, asked, region) for each in (described, library.described)
    )
    segments = segment_of_frames(readings.load(db, reading).boundaries)
    frames = similarity.most_alike(described, own.cosines, segments, _MOST_FRAMES, besides=frame)
    each_apart = np.arange(len(library.examples))
    places = similarity.most_alike(library.described, others.cosines, each_apart, _MOST_FINDINGS)
    return SimilarFrames(
        indexing=_indexing(db, library.left_out, version),
        frames=[
            SimilarFrame.of(video, video_id=video.id, frame=each, region=own.region(each))
            for each in frames
        ],
        findings=[_describe(library.examples[each], others.region(each)) for each in places],
        studies_left_out=len(library.left_out),
    )


def suggest_types(db: Transaction, video: VideoRow, frame: int) -> SuggestedTypes:
    version = _version_to_search(db, video, frame)
    if (described := descriptors.load(db, video, version)) is None:
        return SuggestedTypes(indexing=_indexing(db, [video], version), type_ids=[])
    library = _library(db, video, frame, version, described)
    offered = {
        place: finding.type.id
        for place, (_, finding, _) in enumerate(library.examples)
        if finding.type and not finding.type.retired
    }
    ranked = similarity.rank_types(
        library.described[list(offered)], list(offered.values()), described[[frame]]
    )
    indexing = _indexing(db, library.left_out, version)
    return SuggestedTypes(indexing=indexing, type_ids=ranked[:_MOST_TYPES])


def index(db: Transaction, video: VideoRow) -> None:
    """All that a search from this study needs."""
    descriptors.request(db, [video, *_findings_by_study(db, video)])


def _version_to_search(db: Transaction, video: VideoRow, frame: int) -> str:
    require_assistable(db, video, frame)
    if versions := descriptors.encoded_by(db, video):
        return versions[0]
    when = "Try again when it has been" if video.state == "processing" else "The next round does so"
    raise ConflictError(f"This study has not been encoded yet. {when}.")


def _findings_by_study(db: Transaction, video: VideoRow) -> dict[VideoRow, list[VerdictRow]]:
    """Never those of a validation or test study, which must not shape any training label."""
    studies = {each.id: each for each in list_with_pictures(db, video.project)}
    standing = select(VerdictRow).filter_by(kind="finding", retracted_at=None).join(VideoRow)
    taught = standing.filter_by(project_id=video.project_id, split="train")
    found = defaultdict(list)
    for finding in db.scalars(taught.order_by(VerdictRow.id)):
        if study := studies.get(finding.video_id):
            found[study].append(finding)
    return found


def _library(
    db: Transaction, video: VideoRow, frame: int, version: str, own: Descriptors
) -> _Library:
    """Without the findings that hold the frame itself, or whose own frame is blanked."""
    examples, parts, left_out = [], [own[:0]], []
    for study, findings in _findings_by_study(db, video).items():
        if (described := descriptors.load(db, study, version)) is None:
            left_out.append(study)
            continue
        shown = [
            _Example(study, each, each.frame)
            for each in findings
            if each.frame is not None and described["whole"][each.frame].any()
            if not (study is video and each.start_frame <= frame < each.end_frame)
        ]
        examples += shown
        parts.append(described[[each.frame for each in shown]])
    return _Library(examples, np.concatenate(parts), left_out)


def _describe(example: _Example, region: Region | None) -> SimilarFinding:
    video, finding, frame = example
    return SimilarFinding(
        video_id=video.id,
        mask_revision=video.mask_revision,
        frame=frame,
        region=region,
        study_name=video.name,
        type_name=finding.type_name,
    )


def _indexing(db: Transaction, videos: list[VideoRow], version: str) -> Indexing:
    jobs = descriptors.last_jobs(db, [x for x in videos if descriptors.is_due(db, x, version)])
    if any(job is None or job.state == "done" for job in jobs):
        return "due"
    if any(job and job.state in UNFINISHED for job in jobs):
        return "under_way"
    return "failed" if jobs else "done"
