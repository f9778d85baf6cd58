"""An operation's labels, laid out as the editor's tracks."""

from endoloop.core.videos.files import frame_index
from endoloop.kit.db import Transaction
from endoloop.media.index import FrameIndex
from endoloop.methods import UNKNOWN
from endoloop.methods.breaks import cut, stretch_of
from endoloop.methods.labels import DEFINITE, Origin
from endoloop.methods.runs import stretches
from endoloop.methods.spreading import timeline as spreading
from endoloop.surgical.editor import batches
from endoloop.surgical.editor.schemas import (
    AnswerMark,
    LabelledSpan,
    ShownSource,
    SpreadSpan,
    Timeline,
)
from endoloop.surgical.labels.predictions import load_for_labellers
from endoloop.surgical.labels.priors import is_finished
from endoloop.surgical.labels.service import OperationLabels
from endoloop.surgical.labels.spans import frame_edges, spans_of
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.queue.schemas import Span

# Answers, and how sure the spread is, have tracks of their own.
_SHOWN_AS: dict[Origin, ShownSource] = {
    **{source: source for source in DEFINITE},
    "spread": "spread",
    "guessed": "spread",
    "predicted": "predicted",
}


def timeline(db: Transaction, tier: Tier, *, with_model: bool = True) -> Timeline:
    index, phases = frame_index(db.storage, tier.video), tier.track.phases
    state = batches.state_of(db, tier)
    labels = OperationLabels(db, tier)
    resolved = labels.resolved
    predictions = load_for_labellers(db, tier) if with_model else None
    predicted = predictions.whole_video if predictions else None
    return Timeline(
        **state.model_dump(),
        frames=index.frames,
        confirmed=resolved.is_confirmed,
        finished=tier.rating is None and is_finished(db, tier),
        labelled_share=resolved.labelled_share,
        labels=[
            LabelledSpan(start_frame=start, end_frame=end, phase_id=phases[phase].id, source=source)
            for first, last, phase, source in resolved.spans(_SHOWN_AS, predicted)
            for start, end in cut(first, last, () if source in DEFINITE else tier.video.breaks)
        ],
        answers=[
            AnswerMark(
                frame=each.start_frame,
                phase_id=each.phase_id and phases[labels.places[each.phase_id]].id,
            )
            for each in labels.answers
        ],
        spread=_spread_track(tier, index, resolved.spread),
        predicted=None if predicted is None else spans_of(tier.track, index, predicted),
        to_recheck=to_recheck(labels),
    )


def _spread_track(tier: Tier, index: FrameIndex, spread: spreading.Timeline) -> list[SpreadSpan]:
    edges, trusted = frame_edges(index), spread.trusted() != UNKNOWN
    phases, recorded = tier.track.phases, stretch_of(index.samples, tier.video.breaks)
    return [
        SpreadSpan(
            start_frame=edges[start],
            end_frame=edges[end],
            phase_id=phases[spread.phases[start]].id,
            confidence=float(spread.confidence[start:end].mean()),
            trusted=bool(trusted[start]),
        )
        for start, end in stretches(spread.phases, trusted, recorded)
        if spread.phases[start] != UNKNOWN
    ]


def to_recheck(labels: OperationLabels) -> list[Span]:
    track = labels.tier.track
    redefined = {phase.id: phase.redefined_at for phase in track.all_phases if phase.redefined_at}
    if not redefined:
        return []
    showing = [(start, end, labels.rows[place]) for start, end, place in labels.resolved.holding()]
    showing += [
        (each.start_frame, each.end_frame, each)
        for each in labels.answers
        if not any(start <= each.start_frame < end for start, end, _ in showing)
    ]
    return [
        Span(start_frame=start, end_frame=end, phase_id=get_phase(track, label.phase_id).id)
        for start, end, label in sorted(showing, key=lambda shown: shown[0])
        if label.phase_id in redefined and label.created_at < redefined[label.phase_id]
    ]
