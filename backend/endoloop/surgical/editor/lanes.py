"""An overlapping tier, laid out as a lane for each label."""

from endoloop.core.videos.files import frame_index
from endoloop.kit.db import Transaction
from endoloop.surgical.editor import batches
from endoloop.surgical.editor.schemas import FrameSpan, Lane, Lanes, PresentInterval
from endoloop.surgical.labels import chances
from endoloop.surgical.labels.marks import OperationMarks
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.schemas import Span


def lanes(db: Transaction, tier: Tier, known_revision: int | None) -> Lanes:
    state, index = batches.state_of(db, tier), frame_index(db.storage, tier.video)
    predicted, phases = chances.load_for_labellers(db, tier), tier.track.phases
    likely = [] if predicted is None else chances.pre_labels(predicted, index)
    return Lanes(
        **state.model_dump(),
        frames=index.frames,
        phases_revision=tier.track.phases_revision,
        lanes=None if state.revision == known_revision else _lay_out(OperationMarks(db, tier)),
        pre_labels=[
            Span(start_frame=start, end_frame=end, phase_id=phases[label].id)
            for start, end, label, _ in likely
        ],
    )


def _lay_out(marks: OperationMarks) -> list[Lane]:
    """Neighbours that say the same are one, however many marks drew them."""
    laid = []
    for phase, held in zip(marks.tier.track.phases, marks.resolved.holding, strict=True):
        intervals: list[PresentInterval] = []
        reviewed: list[FrameSpan] = []
        for start, end, place in held:
            if reviewed and reviewed[-1].end_frame == start:
                reviewed[-1].end_frame = end
            else:
                reviewed.append(FrameSpan(start_frame=start, end_frame=end))
            if not (row := marks.rows[place]).is_present:
                continue
            said = row.attributes
            if intervals and (intervals[-1].end_frame, intervals[-1].attributes) == (start, said):
                intervals[-1].end_frame = end
            else:
                intervals.append(PresentInterval(start_frame=start, end_frame=end, attributes=said))
        laid.append(Lane(phase_id=phase.id, intervals=intervals, reviewed=reviewed))
    return laid
