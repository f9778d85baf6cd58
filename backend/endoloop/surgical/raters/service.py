"""Agreement on clips is between surgeons' own answers, overruled or not."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from endoloop.core.accounts.service import people_by_id
from endoloop.core.accounts.tables import UserRow
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.listing import Condition
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ForbiddenError
from endoloop.methods.metrics.kappa import cohens_kappa
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.raters import agreement
from endoloop.surgical.raters.schemas import Agreement, Concordance, Labeller
from endoloop.surgical.summaries.remembered import Remembered
from endoloop.surgical.summaries.service import select_summaries
from endoloop.surgical.summaries.tables import Paired, SummaryRow, Worked

_Clips = tuple[Sequence[Paired], Sequence[Worked]]


def is_adjudicator(project: ProjectRow, user: UserRow) -> bool:
    return user.role == "admin" or user in project.adjudicators


def require_adjudicator(project: ProjectRow, user: UserRow) -> None:
    if not is_adjudicator(project, user):
        raise ForbiddenError("Only this project's adjudicators can do this.")


def measure(db: Transaction, track: TrackRow, without: Collection[int]) -> Agreement:
    """`without` are the ids of operations to leave out."""
    timelines = agreement.measure_summarised(db, track, without)
    return _on_clips.get(db, track, without).model_copy(update={"timelines": timelines})


def _summarised(db: Transaction, track: TrackRow, videos: Condition) -> dict[int, _Clips]:
    if track.kind != "exclusive":
        return {}
    stored = select_summaries(track, videos, VideoRow.id, SummaryRow.paired, SummaryRow.worked)
    return {
        video_id: ([*map(Paired._make, paired)], [*map(Worked._make, worked)])
        for video_id, paired, worked in db.execute(stored)
    }


_on_clips = Remembered[_Clips, Agreement](
    _summarised, lambda db, track, clips, _: _measure(db, track, clips.values())
)


def _measure(db: Transaction, track: TrackRow, clips: Iterable[_Clips]) -> Agreement:
    pairs: list[Paired] = []
    by_author: dict[int, list[Worked]] = defaultdict(list)
    for paired, worked in clips:
        pairs += paired
        for each in worked:
            if each.first_label_id:
                by_author[each.author_id].append(each)
    people, left_out = people_by_id(db), {user.id for user in track.project.excluded_labellers}
    labellers = [
        Labeller.of(
            _concordance(track, [pair for pair in pairs if author_id in pair[:2]]),
            person=people[author_id],
            answers=sum(each.answers for each in own),
            minutes=sum(each.standing_seconds for each in own) / 60,
            excluded=author_id in left_out,
        )
        for author_id, own in sorted(by_author.items(), key=lambda each: _first_of(each[1]))
    ]
    return Agreement.of(_concordance(track, pairs), labellers=labellers, timelines=None)


def _first_of(work: Sequence[Worked]) -> int:
    return min(each.first_label_id or 0 for each in work)


def _concordance(track: TrackRow, pairs: Sequence[Paired]) -> Concordance:
    places = phase_places(track)
    phases = [(places[each.first_phase_id], places[each.second_phase_id]) for each in pairs]
    agreed = sum(first == second for first, second in phases)
    return Concordance(pairs=len(phases), agreed=agreed, kappa=cohens_kappa(phases))
