"""A round's picks enter the queue in a short commit, while surgeons go on answering."""

from collections.abc import Callable, Collection, Mapping, Sequence

from endoloop.core.projects.service import get_track
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import Prepared, among, lock_all
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.queue.changes import NewClip, QueueChange, states, store
from endoloop.surgical.rounds.service import training_tiers
from endoloop_worker.jobs.training import Publish
from endoloop_worker.runtime.job import RunningJob


def prepare_queue(
    job: RunningJob,
    model: ModelRow,
    pick: Callable[[Transaction, RoundRow, list[Tier]], Mapping[int, Sequence[NewClip]]],
    plan: Callable[[Transaction, Tier, Sequence[NewClip], ModelRow], QueueChange],
    report: Progress,
    only: Collection[int] | None = None,
) -> Publish:
    """`pick` chooses among all the round's operations, or `only` those, and gives clips by id."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        tiers = [x for x in training_tiers(db, row) if only is None or x.video.id in only]
        picks = pick(db, row, tiers)
        revision = get_track(row.project, model.track_id).phases_revision
    pool = among(VideoRow.id, [tier.video.id for tier in tiers]) & (VideoRow.split == "train")

    def work(db: Transaction, video_id: int) -> QueueChange:
        video = db.get_one(VideoRow, video_id)
        tier = Tier(video, get_track(video.project, model.track_id))
        # A pick's label is a place in the list, which may have been merged or reordered since.
        is_same = tier.track.phases_revision == revision
        own = [each for each in picks.get(video_id, ()) if is_same or each.label is None]
        return plan(db, tier, own, model)

    prepared = Prepared(lambda db: states(db, pool), work)
    with job.reading() as db:
        prepared.catch_up(db, report)
    with job.reading() as db:
        prepared.catch_up(db)

    def publish(db: Transaction) -> None:
        lock_all(db, VideoRow, pool)
        changes = prepared.catch_up(db).values()
        store(db, changes)
        queued = sum(clip.model_id is not None for each in changes for clip in each.added)
        row = db.get_one(RoundRow, job.subject_id)
        row.clips_queued = (row.clips_queued or 0) + queued

    return publish
