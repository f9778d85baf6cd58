"""A report, put together from the review as it stands."""

from base64 import b64encode
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from endoloop.capsule.letterhead import service as letterheads
from endoloop.capsule.reader import readings
from endoloop.capsule.reader.labels import StudyLabels
from endoloop.capsule.reader.reviews import find_review, get_reading
from endoloop.capsule.reader.schemas import Landmark, Landmarks
from endoloop.capsule.reader.service import describe_review
from endoloop.capsule.reader.tables import VerdictRow
from endoloop.capsule.reports.schemas import (
    Assessment,
    BowelPosition,
    FindingExtent,
    Region,
    Report,
    ReportedFinding,
    ReportedLandmark,
    ReportedModel,
    ReportedSmallBowel,
)
from endoloop.capsule.scores.schemas import ScoreName
from endoloop.capsule.scores.service import fill_in
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.files import frame_index, open_pack
from endoloop.core.videos.schemas import RecordingGap
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.media.index import FrameIndex
from endoloop.media.ingest import STILLS
from endoloop.methods.ranges import count_frames
from endoloop.methods.segments import frames_in
from endoloop.methods.transit import SmallBowel, small_bowel

NOTICE = "Endoloop is research software, not a medical device."

_Clock = NDArray[np.float64] | None


def draft_report(db: Transaction, video: VideoRow, version: int) -> Report:
    review, stored = describe_review(db, video), find_review(db, video)
    reading, index = get_reading(db, video, review.reading_id), frame_index(db.storage, video)
    model = None if review.model_hidden else reading.model
    segmentation = readings.load(db, reading)
    flags = segmentation.flags(model)
    glimpsed = np.logical_or.reduceat(
        frames_in(review.seen, index.frames), segmentation.boundaries[:-1]
    )
    assessment = Assessment(**(stored.assessment if stored else {}))
    marks, clock = review.landmarks, index.capture_times_s
    bowel, marked = _small_bowel(marks, assessment, index), StudyLabels(db, video).findings

    with open_pack(db.storage, video, STILLS) as stills:

        def picture(frame: int, entered_s: float | None = None) -> dict[str, object]:
            return {
                "frame": frame,
                "time_s": _time(clock, frame) if entered_s is None else entered_s,
                "jpeg_base64": b64encode(stills[frame]).decode(),
            }

        landmarks = [
            ReportedLandmark.of(
                mark,
                **picture(mark.frame, mark.time_s),
                name=name,
                camera_time_s=None if mark.time_s is None else _time(clock, mark.frame),
            )
            for name, mark in marks
            if mark
        ]
        findings = [
            ReportedFinding.of(
                finding,
                **picture(finding.frame or 0),
                kind=finding.type.kind if finding.type else "lesion",
                region=region_of(finding.frame or 0, marks),
                extent=FindingExtent.of(
                    finding, duration_s=_between(clock, finding.start_frame, finding.end_frame - 1)
                ),
                position=_position(finding, bowel),
            )
            for finding in marked
        ]
    return Report(
        version=version,
        signed_at=None,
        reader=review.reviewer.name if review.reviewer else None,
        patient_code=video.patient_code,
        study_name=video.name,
        recorded_on=video.recorded_on,
        device=video.device,
        assessment=assessment,
        landmarks=landmarks,
        gastric_transit_s=_transit(marks.gastric, marks.duodenal, clock),
        small_bowel_transit_s=_transit(marks.duodenal, marks.caecal, clock),
        small_bowel=_describe_bowel(bowel) if bowel else None,
        findings=findings,
        scores=[
            fill_in(name, marked, bowel, assessment.score_corrections)
            for name in get_args(ScoreName)
            if name in assessment.included_scores
        ],
        frames=index.frames,
        frames_displayed=review.frames_seen,
        frames_blanked=count_frames(video.blanks),
        gaps=[*map(RecordingGap.of, index.gaps)],
        frames_lost=index.lost_frames,
        has_pictures_left_out=bool(video.left_out),
        flagged_segments=int(flags.sum()),
        flagged_segments_displayed=int((flags & glimpsed).sum()),
        model=_describe_model(model, reading.frames_read) if model else None,
        by_suspected_blood=review.by_suspected_blood,
        notice=NOTICE,
        letterhead=letterheads.for_reports(db, video.project_id),
    )


def with_current_pictures(db: Transaction, video: VideoRow, signed: Report) -> Report:
    """For the screen alone: the signed words, with pictures under today's mask."""
    shown = signed.model_copy(deep=True)
    with open_pack(db.storage, video, STILLS) as stills:
        for picture in shown.pictures:
            picture.jpeg_base64 = b64encode(stills[picture.frame]).decode()
    return shown


def region_of(frame: int, landmarks: Landmarks) -> Region | None:
    """None where a missing landmark leaves it open. A capsule may never reach the caecum."""
    marks = [landmarks.gastric, landmarks.duodenal, landmarks.caecal]
    passed = max(
        (place for place, mark in enumerate(marks, 1) if mark and mark.frame <= frame), default=0
    )
    regions: tuple[Region, ...] = get_args(Region)
    return regions[passed] if passed >= 2 or marks[passed] else None


def _time(clock: _Clock, frame: int) -> float | None:
    return None if clock is None else float(clock[frame])


def _between(clock: _Clock, first: int, last: int) -> float | None:
    return None if clock is None else float(clock[last] - clock[first])


def _transit(start: Landmark | None, end: Landmark | None, clock: _Clock) -> float | None:
    """Entered times and the camera's may count from different moments, so they are never mixed."""
    if start is None or end is None:
        return None
    if start.time_s is None or end.time_s is None:
        return _between(clock, start.frame, end.frame)
    return end.time_s - start.time_s


def _small_bowel(marks: Landmarks, assessment: Assessment, index: FrameIndex) -> SmallBowel | None:
    """A caecum that was reached but is not marked would put the colon into the last tertile."""
    if assessment.completeness == "complete" and not marks.caecal:
        return None
    duodenal, caecal = (mark.frame if mark else None for mark in (marks.duodenal, marks.caecal))
    return small_bowel(duodenal, caecal, index.frames, index.capture_times_s)


def _describe_bowel(bowel: SmallBowel) -> ReportedSmallBowel:
    return ReportedSmallBowel(
        basis="frames" if bowel.times_s is None else "time",
        reaches_caecum=bowel.reaches_caecum,
        tertile_starts=[bowel.frame_at(third / 3) for third in range(3)],
        recorded_s=_between(bowel.times_s, bowel.first_frame, bowel.last_frame),
    )


def _position(finding: VerdictRow, bowel: SmallBowel | None) -> BowelPosition | None:
    frame = finding.frame or 0
    if bowel is None or frame not in bowel:
        return None
    return BowelPosition(
        share=bowel.share(frame),
        tertile=bowel.tertile(frame),
        first_share=bowel.share(finding.start_frame),
        last_share=bowel.share(finding.end_frame - 1),
    )


def _describe_model(model: ModelRow, frames_read: int | None) -> ReportedModel:
    metrics = model.metrics or {}
    return ReportedModel.of(
        model,
        calibrated=model.threshold is not None,
        sensitivity=metrics.get("by_finding", []),
        cross_fitted_by=metrics.get("cross_fitted_by"),
        is_imported=model.origin is not None,
        frames_read=frames_read,
    )
