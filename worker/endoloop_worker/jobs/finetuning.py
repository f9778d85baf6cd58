"""A thorough round's first part: training the encoder, from its pretrained weights."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from endoloop.capsule.rounds.service import training_segments
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.training.models.service import ENCODER_FILES
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.service import list_with_pictures
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.progress import Progress
from endoloop.media.ingest import STILLS
from endoloop.surgical.rounds.service import training_phases
from endoloop_worker.capsule.finetuning import finetune_on_studies
from endoloop_worker.runtime.job import RunningJob
from endoloop_worker.surgical.finetuning import finetune_on_operations
from endoloop_worker.training.examples import OperationStills, StudyStills
from endoloop_worker.training.schedule import Schedule

_Labels = dict[int, list[NDArray[Any]]]
"""By video id: an operation's phases, or a study's boundaries and segment labels."""


def tune_encoder(job: RunningJob, report: Progress) -> str:
    """Returns the key of its folder. A restarted job goes on from its last checkpoint."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        key = keys.tuned_encoder(row.project_id, row.number)
    files = [job.storage.path(f"{key}/{name}") for name in ENCODER_FILES]
    while has_lost_a_video(job) or not all(file.exists() for file in files):
        labels = _labels_at_first_start(job)
        with job.writing() as db:
            db.storage.delete(key)
            db.get_one(RoundRow, job.subject_id).tuned_on_video_ids = sorted(labels)
        with job.unless_deleted(*labels), job.storage.scratch() as folder:
            _train(job, labels, folder / "encoder", report)
            with job.writing() as db:
                for name in ENCODER_FILES:
                    db.storage.put(f"{key}/{name}", folder / "encoder" / name)
    return key


def has_lost_a_video(job: RunningJob) -> bool:
    """Whether the round's encoder has learned from a video that has since been erased."""
    with job.reading() as db:
        tuned_on = db.get_one(RoundRow, job.subject_id).tuned_on_video_ids
        return not all(db.get(VideoRow, video_id) for video_id in tuned_on)


def clear_checkpoints(db: Transaction, row: RoundRow) -> None:
    """Also those of earlier rounds that failed or were cancelled."""
    db.after_commit.append(partial(db.storage.delete, keys.checkpoints(row.project_id)))


def _labels_at_first_start(job: RunningJob) -> _Labels:
    """Labelling goes on meanwhile, and a checkpoint is of no use with other labels."""
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        remaining = {video.id for video in list_with_pictures(db, row.project)}
        key = keys.tuning_labels(row.project_id, row.number)
        if not job.storage.path(key).exists():
            named = {
                f"{video_id} {place}": array
                for video_id, arrays in _labels_now(db, row.project).items()
                for place, array in enumerate(arrays)
            }
            with job.storage.writing(key) as path:
                np.savez(path, allow_pickle=False, **named)
    labels: _Labels = defaultdict(list)
    with np.load(job.storage.path(key)) as saved:
        for name, array in saved.items():
            labels[int(name.split()[0])].append(array)
    return {each: arrays for each, arrays in labels.items() if each in remaining}


def _labels_now(db: Transaction, project: ProjectRow) -> _Labels:
    videos = list_with_pictures(db, project)
    if project.kind == "surgical":
        return {each: [phases] for each, phases in training_phases(db, videos).items()}
    return {each: list(segments) for each, segments in training_segments(db, videos).items()}


def _train(job: RunningJob, labels: _Labels, out: Path, report: Progress) -> None:
    with job.reading() as db:
        row = db.get_one(RoundRow, job.subject_id)
        project = row.project
    stills = {each: job.storage.path(keys.media(each, STILLS)) for each in labels}
    checkpoints = job.storage.path(keys.checkpoint(row.project_id, row.number))
    pretrained, schedule = job.settings.encoder, Schedule(seed=row.seed, epochs=row.epochs)
    if project.kind == "surgical":
        operations = [OperationStills(stills[each], *labels[each]) for each in labels]
        # Not today's count: phases may have been added or merged since these labels were taken.
        phase_count = 1 + max((int(each.phases.max()) for each in operations), default=0)
        finetune = partial(
            finetune_on_operations, pretrained, operations, phase_count, project.clip_length
        )
        finetune(schedule, checkpoints=checkpoints, out=out, report=report)
    else:
        studies = [StudyStills(stills[each], *labels[each]) for each in labels]
        finetune_on_studies(
            pretrained, studies, schedule, checkpoints=checkpoints, out=out, report=report
        )
