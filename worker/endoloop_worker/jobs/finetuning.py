"""A thorough round's first part: training the encoder, from its pretrained weights."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from sqlalchemy import delete, select

from endoloop.core.training.encoders.files import ENCODER_FILES
from endoloop.core.training.encoders.tables import EncoderRow
from endoloop.core.training.rounds.service import videos_for_rounds
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress
from endoloop.media.ingest import STILLS
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.jobs.encoding import Encoding
from endoloop_worker.jobs.kinds import LOOPS
from endoloop_worker.jobs.training import TuningLabels, TuningRun
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.training.checkpoints import CHECKPOINT_FILE
from endoloop_worker.training.schedule import Schedule


def tune_encoder(job: RunningJob, pretrained: Encoding, report: Progress) -> EncoderRow:
    """A restarted job goes on from its last checkpoint."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        key = keys.tuned_encoder(row.project_id, row.number)
    names = {f"{key}/{name}": name for name in ENCODER_FILES}
    while has_lost_a_video(job) or not all(map(job.storage.exists, names)):
        labels = _labels_at_first_start(job)
        with job.writing() as db:
            db.storage.delete(key)
            db.execute(delete(EncoderRow).filter_by(weights=key))
            db.get_one(RoundRow, job.subject_id).tuned_on_video_ids = sorted(labels)
        with job.unless_deleted(*labels), job.storage.scratch() as folder:
            _train(job, pretrained.spec, labels, out := folder / "encoder", report)
            files = {each: out / name for each, name in names.items()}
            with job.storing(files) as db:
                for each, file in files.items():
                    db.storage.put(each, file)
    # That int8 suited the pretrained weights does not show that it suits these.
    precision = "auto" if pretrained.spec.precision == "int8" else pretrained.spec.precision
    with job.writing() as db:
        return db.scalar(select(EncoderRow).filter_by(weights=key)) or db.insert(
            EncoderRow(
                project_id=row.project_id,
                spec=pretrained.row.spec | {"architecture": None, "precision": precision},
                weights=key,
                is_fine_tuned=True,
                tuned_from_id=pretrained.row.id,
            )
        )


def has_lost_a_video(job: RunningJob) -> bool:
    """Whether the round's encoder has learned from a video that has since been erased."""
    with job.reading() as db:
        tuned_on = db.get_one(RoundRow, job.subject_id).tuned_on_video_ids
        return not all(db.get(VideoRow, video_id) for video_id in tuned_on)


def clear_checkpoints(db: Transaction, row: RoundRow) -> None:
    """Also those of earlier rounds that failed or were cancelled."""
    db.after_commit.append(partial(db.storage.delete, keys.checkpoints(row.project_id)))


def _labels_at_first_start(job: RunningJob) -> TuningLabels:
    """Labelling goes on meanwhile, and a checkpoint is of no use with other labels."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        videos = videos_for_rounds(db, row.project)
        key = keys.tuning_labels(row.project_id, row.number)
        if not job.storage.exists(key):
            today = LOOPS[row.project.kind].tuning_labels(db, row, videos)
            named = {
                f"{video_id} {place}": array
                for video_id, arrays in today.items()
                for place, array in enumerate(arrays)
            }
            with job.storage.writing(key) as path:
                np.savez(path, allow_pickle=False, **named)
    labels: TuningLabels = defaultdict(list)
    with np.load(job.storage.path(key)) as saved:
        for name, array in saved.items():
            labels[int(name.split()[0])].append(array)
    return {video.id: labels[video.id] for video in videos if video.id in labels}


def _train(
    job: RunningJob, spec: EncoderSpec, labels: TuningLabels, out: Path, report: Progress
) -> None:
    """`out` lies in a scratch folder, where checkpoints are drafted too."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        project = row.project
    key = f"{keys.checkpoint(row.project_id, row.number)}/{CHECKPOINT_FILE}"
    (checkpoint := out.parent / CHECKPOINT_FILE).symlink_to(job.storage.path(key))

    def store_checkpoint_and_report(share: float) -> None:
        """A new checkpoint has replaced the link. Any worker can go on from it."""
        if checkpoint.exists() and not checkpoint.is_symlink():
            with job.storing({key: checkpoint}) as db:
                db.storage.put(key, checkpoint)
            checkpoint.unlink(missing_ok=True)
        report(share)

    run = TuningRun(
        project,
        {job.storage.path(keys.media(each, STILLS)): labels[each] for each in labels},
        spec=spec,
        schedule=Schedule(seed=row.seed, epochs=row.epochs),
        checkpoints=out.parent,
        out=out,
        report=store_checkpoint_and_report,
    )
    LOOPS[project.kind].finetune(run)
