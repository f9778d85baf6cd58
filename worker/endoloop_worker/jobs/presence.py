"""An overlapping track's head in the service: train it, measure it and queue its doubts."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.models.comparison import compare
from endoloop.core.training.models.schemas import Comparison, LabelPrecision, PresenceMetrics
from endoloop.core.training.models.service import encoder_of, is_active
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.progress import Progress
from endoloop.media.breaks import sample_breaks
from endoloop.methods import UNKNOWN
from endoloop.methods.learnable import learnable_labels
from endoloop.surgical.labels import chances
from endoloop.surgical.labels.chances import Chances
from endoloop.surgical.labels.predictions import key_of
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.presence.ranges import pick_ranges, plan_ranges, queue_ranges
from endoloop.surgical.queue.changes import NewClip
from endoloop.surgical.rounds.effort import count_effort
from endoloop.surgical.rounds.service import (
    find_missing,
    reviewed_states,
    training_states,
)
from endoloop_worker.jobs.features import Features
from endoloop_worker.jobs.picks import prepare_queue
from endoloop_worker.jobs.training import (
    SCORED,
    Measured,
    Publish,
    PublishVideo,
    Trained,
    TrainingRun,
    stored_output,
)
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.surgical.encoder import regions_of
from endoloop_worker.tools.head import PresenceHead, ReviewedOperation, train_head
from endoloop_worker.tools.scoring import means, score_labels

States = NDArray[np.int8]


def read_new_video(
    job: RunningJob, video: VideoRow, model: ModelRow | None, features: Features
) -> PublishVideo:
    assert model, "Without one, the project's first track takes the video."
    head = PresenceHead.load(job.storage.path(keys.weights(model.id)))
    made = _predict(job, head, video, regions_of(features, encoder_of(model).pooling))

    def publish(db: Transaction, video: VideoRow) -> None:
        reader = db.get_one(ModelRow, model.id)
        chances.save(db, video, reader, made)
        if video.split == "train" and is_active(db, reader):
            tier = Tier(video, get_track(video.project, model.track_id))
            queue_ranges(db, tier, reader)

    return publish


def train(run: TrainingRun) -> Trained:
    with run.job.reading() as db:
        row, videos = run.round(db), run.videos(db)
        track = get_track(row.project, row.track_id)
        phase_ids = [phase.id for phase in track.phases]
        answers, minutes = count_effort(db, track)
        training = training_states(db, videos, track)
        if not (learned := learnable_labels(training.values())):
            raise ConflictError(find_missing(db, row.project, track))
        validation = [video for video in videos if video.id in run.held_out.measured]
        truth = reviewed_states(db, validation, track)
        before = stored_output(db, chances.load, run.active, run.held_out.compared & truth.keys())

    regions = {video.id: regions_of(run.features[video.id], run.pooling) for video in videos}
    operations = [ReviewedOperation(regions[each], training[each][:, learned]) for each in training]
    head = train_head(operations, row.seed, run.stage("Training", 0, 0.7))
    report, made = run.stage("Scoring operations", 0.7, SCORED), {}
    for video in videos:
        made[video.id] = _predict(run.job, head, video, regions[video.id])
        report(len(made) / len(videos))
    after = {each: np.full(truth[each].shape, np.nan, np.float32) for each in truth}
    for each, in_all_labels in after.items():
        in_all_labels[:, learned] = made[each]

    def save_output(model: ModelRow) -> Publish:
        with run.job.reading() as db:
            for video in run.saving(db):
                run.unpublished.append(key_of(video, model))
                chances.save(db, video, model, made[video.id])
        if not model.activated_at:
            return lambda _db: None
        return _prepare_doubts(run.job, model, run.picking())

    return Trained(
        save_weights=head.save,
        save_output=save_output,
        settings={"regions": operations[0].regions.shape[1]},
        examples=sum(int((each.states != UNKNOWN).any(1).sum()) for each in operations),
        answers=answers,
        minutes=minutes,
        training_video_ids=list(training),
        validation_video_ids=list(truth),
        metrics=_metrics(truth, after, phase_ids),
        comparison=_compare(run.active, truth, before, after),
        phase_ids=[phase_ids[place] for place in learned],
    )


def take_over(job: RunningJob, row: RoundRow) -> Publish:
    with job.reading() as db:
        model = db.get_one(ModelRow, row.model_id)
    return _prepare_doubts(job, model, job.stage("Choosing clips"))


def measure(
    job: RunningJob,
    model: ModelRow,
    video_ids: Sequence[int],
    active: ModelRow | None = None,
    compared: Collection[int] = (),
) -> Measured:
    with job.reading() as db:
        track = db.get_one(TrackRow, model.track_id)
        after = stored_output(db, chances.load, model, video_ids)
        truth = reviewed_states(db, [db.get_one(VideoRow, each) for each in after], track)
        before = stored_output(db, chances.load, active, truth.keys() & compared)
        metrics = _metrics(truth, after, [phase.id for phase in track.phases])
    return Measured(list(truth), metrics, _compare(active, truth, before, after))


def _predict(job: RunningJob, head: PresenceHead, video: VideoRow, regions: Features) -> Chances:
    with job.reading() as db:
        sample_rate = db.get_one(ProjectRow, video.project_id).sample_rate
    breaks = sample_breaks(frame_index(job.storage, video))
    return head.predict(regions, sample_rate or 1, blanked_samples(job.storage, video), breaks)


def _prepare_doubts(job: RunningJob, model: ModelRow, report: Progress) -> Publish:
    def pick(db: Transaction, row: RoundRow, tiers: list[Tier]) -> Mapping[int, list[NewClip]]:
        return pick_ranges(db, tiers, row.budget, model)

    return prepare_queue(job, model, pick, plan_ranges, report)


def _metrics(
    truth: Mapping[int, States], predicted: Mapping[int, Chances], phase_ids: Sequence[int]
) -> PresenceMetrics | None:
    if not truth:
        return None
    pooled = np.concatenate([predicted[each] for each in truth])
    if not (scores := score_labels(np.concatenate([*truth.values()]), pooled)):
        return None
    labels = [LabelPrecision.of(each, phase_id=phase_ids[place]) for place, each in scores.items()]
    return PresenceMetrics.model_validate({**means(scores.values()), "labels": labels})


def _compare(
    active: ModelRow | None,
    truth: Mapping[int, States],
    before: Mapping[int, Chances],
    after: Mapping[int, Chances],
) -> Comparison | None:
    """On the labels that both know: over all samples, with the paired test by operation."""

    def precisions(video_ids: Collection[int]) -> tuple[float, float] | None:
        states = np.concatenate([truth[each] for each in video_ids])
        old, new = (np.concatenate([own[each] for each in video_ids]) for own in (before, after))
        shared = np.where(np.isnan(old + new), UNKNOWN, states).astype(np.int8)
        if not (earlier := score_labels(shared, old)):
            return None
        was, now = (means(each.values()) for each in (earlier, score_labels(shared, new)))
        return was["mean_average_precision"], now["mean_average_precision"]

    if active is None or not before or not (overall := precisions(before)):
        return None
    return compare(active, [pair for each in before if (pair := precisions([each]))], overall)
