"""How much of each phase an instrument is present for, of the time that was reviewed for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from endoloop.core.projects.tables import TrackRow
from endoloop.surgical.insights.schemas import Moment, TrackUse, Use
from endoloop.surgical.summaries.tables import Used


def total_use(track: TrackRow, by_video: Mapping[int, Sequence[Used]]) -> TrackUse:
    """`track` is an overlapping one. Partly labelled operations count as far as they go."""
    label_ids = {label.id for label in track.phases}
    cells: dict[tuple[int, int], dict[int, Used]] = defaultdict(dict)
    for video_id, used in by_video.items():
        for each in used:
            if each.label_id in label_ids:
                cells[each.label_id, each.phase_id][video_id] = each
    uses = []
    for (label_id, phase_id), cell in sorted(cells.items()):
        best = max(cell, key=lambda video_id: (cell[video_id].example[:2], video_id))
        uses.append(
            Use(
                label_id=label_id,
                phase_id=phase_id,
                present_s=sum(each.present_s for each in cell.values()),
                reviewed_s=sum(each.reviewed_s for each in cell.values()),
                operations=len(cell),
                example=Moment(video_id=best, start_s=cell[best].example[2]),
            )
        )
    return TrackUse(track_id=track.id, uses=uses)
