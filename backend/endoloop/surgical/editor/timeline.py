"""An operation's labels, laid out as the editor's tracks."""

import numpy as np
from sqlalchemy import bindparam, func, select

from endoloop.core.videos.files import frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.media.index import FrameIndex
from endoloop.methods import UNKNOWN
from endoloop.methods.spreading import timeline as spreading
from endoloop.surgical.editor.schemas import (
    AnswerMark,
    LabelledSpan,
    Origin,
    SpreadSpan,
    Timeline,
    VideoLabelling,
)
from endoloop.surgical.labels import priors as finished
from endoloop.surgical.labels.predictions import load_for_labellers
from endoloop.surgical.labels.service import OperationLabels, overlay
from endoloop.surgical.labels.spans import for_every_frame, spans_of, stretches
from endoloop.surgical.labels.tables import DEFINITE, LabelRow
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue import follow_ups
from endoloop.surgical.queue.schemas import Span

_REVISION = select(func.count() + func.count(LabelRow.retracted_at)).where(
    LabelRow.video_id == bindparam("video"), LabelRow.source.in_(DEFINITE)
)


def revision(db: Transaction, video: VideoRow) -> int:
    """Labels are only ever added or retracted, so counting both never repeats a number."""
    return db.execute(_REVISION, {"video": video.id}).scalar_one()


def timeline(db: Transaction, video: VideoRow, *, with_model: bool = True) -> Timeline:
    index, project = frame_index(db.storage, video), video.project
    # Read first: if an edit slips in between, the client's next one fails instead of hiding it.
    current_revision = revision(db, video)
    labels = OperationLabels(db, video)
    spread = labels.spread(finished.priors_for(db, video))
    predictions = load_for_labellers(db, video) if with_model else None
    predicted = predictions.whole_video if predictions else np.full(len(index.samples), UNKNOWN)
    phases = project.phases
    return Timeline(
        video_id=video.id,
        revision=current_revision,
        frames=index.frames,
        confirmed=labels.is_confirmed,
        finished=finished.is_finished(db, video),
        labelled_share=float((overlay([labels.known(), spread.trusted()]) != UNKNOWN).mean()),
        labels=_best_reading(labels, index, spread, predicted),
        answers=[
            AnswerMark(
                frame=each.start_frame,
                phase_id=each.phase_id and phases[labels.places[each.phase_id]].id,
            )
            for each in labels.answers
        ],
        spread=_spread_track(video, index, spread),
        predicted=spans_of(project, for_every_frame(index, predicted)) if predictions else None,
        to_recheck=_to_recheck(labels, index),
    )


def summarise(db: Transaction, video: VideoRow) -> VideoLabelling:
    labels = OperationLabels(db, video)
    queued = [clip for clip in follow_ups.waiting_clips(db, video) if clip.state == "queued"]
    trusted = labels.trusted(finished.priors_for(db, video))
    return VideoLabelling(
        video_id=video.id,
        queued=len(queued) if video.split == "train" else 0,
        answers=len({label.batch for label in labels.answers}),
        labelled_share=float((trusted != UNKNOWN).mean()),
        finished=finished.is_finished(db, video),
        confirmed=labels.is_confirmed,
        awaits_full_labelling=video.split == "validation" and not labels.is_vouched_for,
        to_recheck=len(_to_recheck(labels, frame_index(db.storage, video))),
    )


def _best_reading(
    labels: OperationLabels,
    index: FrameIndex,
    spread: spreading.Timeline,
    predicted: np.typing.NDArray[np.integer],
) -> list[LabelledSpan]:
    # Nothing changes but at a sample or at a label's end, so the frames between are left out.
    ends = [end for label in labels.definite for end in (label.start_frame, label.end_frame)]
    edges = np.unique(np.concatenate([index.samples, [0, index.frames, *ends]]))
    top = labels.top_labels(edges[:-1])
    samples = index.samples[1:].searchsorted(edges[:-1], side="right")
    trusted = spread.trusted()
    inferred = overlay([trusted, predicted, spread.phases])[samples]
    phases = overlay([labels.phases_of(top), inferred])
    is_predicted = ((trusted == UNKNOWN) & (predicted != UNKNOWN)).astype(int)[samples]

    def origin(edge: int) -> Origin:
        if top[edge] != UNKNOWN:
            source: Origin = labels.definite[top[edge]].source
            return source
        return "predicted" if is_predicted[edge] else "spread"

    phase_ids = [phase.id for phase in labels.video.project.phases]
    return [
        LabelledSpan(
            start_frame=edges[start],
            end_frame=edges[end],
            phase_id=phase_ids[phases[start]],
            source=origin(start),
        )
        for start, end in stretches(phases, top, is_predicted * (top == UNKNOWN))
        if phases[start] != UNKNOWN
    ]


def _spread_track(
    video: VideoRow, index: FrameIndex, spread: spreading.Timeline
) -> list[SpreadSpan]:
    edges, trusted = [0, *index.samples[1:].tolist(), index.frames], spread.trusted() != UNKNOWN
    phases = video.project.phases
    return [
        SpreadSpan(
            start_frame=edges[start],
            end_frame=edges[end],
            phase_id=phases[spread.phases[start]].id,
            confidence=float(spread.confidence[start:end].mean()),
            trusted=bool(trusted[start]),
        )
        for start, end in stretches(spread.phases, trusted)
        if spread.phases[start] != UNKNOWN
    ]


def _to_recheck(labels: OperationLabels, index: FrameIndex) -> list[Span]:
    project = labels.video.project
    redefined = {phase.id: phase.redefined_at for phase in project.all_phases if phase.redefined_at}
    if not redefined:
        return []
    top = labels.top_labels(np.arange(index.frames))
    showing = [
        (labels.definite[top[start]], start, end)
        for start, end in stretches(top)
        if top[start] != UNKNOWN
    ]
    showing += [
        (each, each.start_frame, each.end_frame)
        for each in labels.answers
        if top[each.start_frame] == UNKNOWN
    ]
    return [
        Span(start_frame=start, end_frame=end, phase_id=get_phase(project, label.phase_id).id)
        for label, start, end in sorted(showing, key=lambda shown: shown[1])
        if label.phase_id in redefined and label.created_at < redefined[label.phase_id]
    ]
