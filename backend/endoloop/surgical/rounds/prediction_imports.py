"""Predictions from a team's own model become a round, whose model has no weights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256

import numpy as np
from sqlalchemy import select

from endoloop.core.accounts.tables import UserRow
from endoloop.core.audit import service as audit
from endoloop.core.exchange.matching import VideoFinder
from endoloop.core.jobs import leases
from endoloop.core.jobs.held import HeldJob
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.training.bundles.imports import match_names, require_matched
from endoloop.core.training.bundles.schemas import PhaseMatch
from endoloop.core.training.models.service import active_model
from endoloop.core.training.models.tables import ModelRow
from endoloop.core.training.rounds.schemas import NewRound
from endoloop.core.training.rounds.service import learnable_track, queue_round
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.core.videos.files import blanked_samples, frame_index
from endoloop.core.videos.service import list_decoded, list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.bulk import unlocked
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.surgical.labels import chances, predictions
from endoloop.surgical.labels.chances import Chances
from endoloop.surgical.labels.predictions import Predictions
from endoloop.surgical.phases.service import phase_places
from endoloop.surgical.rounds.prediction_files import Predicted
from endoloop.surgical.rounds.schemas import PredictionChoices, PredictionPreview
from endoloop.surgical.rounds.tables import PredictionImportRow

_LEAST_COVERED = 0.9
_DOUBT = 0.1  # Spread over all phases, so that the search still asks where a model is sure.


def preview(
    db: Transaction, project: ProjectRow, files: Sequence[Predicted], choices: PredictionChoices
) -> PredictionPreview:
    track = _track(project, choices)
    found, unmatched = _match_videos(db, project, files)
    matches = match_names(track, _names(found), {})
    return PredictionPreview(
        video_ids=[video.id for video in found],
        unmatched_videos=unmatched,
        matches=[PhaseMatch(name=name, phase_id=each) for name, each in matches.items()],
        needs_fps=any(
            not (file.rate or file.fits(frame_index(db.storage, video)))
            for video, file in found.items()
        ),
        becomes_active=active_model(db, project.id, track.id) is None,
    )


def start(
    db: Transaction,
    installation: Installation,
    project: ProjectRow,
    files: Sequence[Predicted],
    choices: PredictionChoices,
    by: UserRow,
) -> RoundRow:
    """A repeat gets the first one's round.

    Files go by the round's number, so the round comes first. This request holds its job until
    they are all written, and a worker measures none of them before.
    """
    with unlocked(db):
        track = _track(project, choices)
        asked, output = _work_out(db, track, files, choices)
    db.lock(project)  # As erasing a video does.
    if earlier := _standing(db, project, asked.digest):
        audit.note(db, detail=f"they were there already, as round {earlier.number}")
        return earlier
    asked.round = row = queue_round(db, project, NewRound(track_id=track.id), "predictions", by)
    db.insert(asked)
    videos, lease = list_videos(db, project), leases.claim(db, row.job.id)
    assert lease, "Nobody else can see it yet."
    db.commit()

    job = HeldJob(installation, lease)
    with suppress(leases.LeaseLostError), job.failing_on_error():
        report = job.stage("Saving the predictions")
        with unlocked(db):
            for done, video in enumerate(videos, 1):
                _save(db, video, ModelRow(version=row.number), output.get(video.id))
                report(done / len(videos))
        with job.writing() as writing:
            writing.get_one(PredictionImportRow, asked.id).is_stored = True
            leases.requeue(writing, writing.get_one(JobRow, job.id))
    db.refresh(row.job)
    return row


def _work_out(
    db: Transaction, track: TrackRow, files: Sequence[Predicted], choices: PredictionChoices
) -> tuple[PredictionImportRow, Mapping[int, Predictions | Chances]]:
    found, unmatched = _match_videos(db, track.project, files)
    if unmatched and not choices.leave_out_unmatched:
        raise InputError(f"The project has no processed operation called “{unmatched[0]}”.")
    finder = VideoFinder(list_videos(db, track.project))
    learned = sorted({finder.get(each).id for each in choices.learned_video_ids})
    places, phase_ids = _places(track, _names(found), choices), [x.id for x in track.phases]
    digest = sha256(repr((phase_ids, learned, [video.id for video in found])).encode())
    output: dict[int, Predictions | Chances] = {}
    for video, file in found.items():
        given = file.chances(frame_index(db.storage, video), choices.fps)
        digest.update((array := _in_labels(file, given, places, track)).tobytes())
        output[video.id] = (
            _as_phases(db, video, array, file) if track.kind == "exclusive" else array
        )
    asked = PredictionImportRow(
        digest=digest.hexdigest(), phase_ids=phase_ids, learned_video_ids=learned, is_stored=False
    )
    return asked, output


def _save(
    db: Transaction, video: VideoRow, model: ModelRow, output: Predictions | Chances | None
) -> None:
    if isinstance(output, Predictions):
        predictions.save(db, video, model, output)
    elif output is not None:
        chances.save(db, video, model, output)
    else:  # In an earlier release, a request that never committed may have had this number.
        db.storage.delete(keys.imported_prediction(video.id, model.version))


def _track(project: ProjectRow, choices: PredictionChoices) -> TrackRow:
    learnable_track(project, choices.track_id)
    return get_track(project, choices.track_id)


def _match_videos(
    db: Transaction, project: ProjectRow, files: Sequence[Predicted]
) -> tuple[dict[VideoRow, Predicted], list[str]]:
    finder, unmatched = VideoFinder(list_decoded(db, project)), []
    found: dict[VideoRow, Predicted] = {}
    for file in files:
        if not (video := finder.find(file.video)):
            unmatched.append(file.video)
        elif (other := found.setdefault(video, file)) is not file:
            raise InputError(f"{other.file} and {file.file} both predict “{video.name}”. Keep one.")
    if not found:
        named = f", such as “{unmatched[0]}”" if unmatched else ""
        raise ConflictError(f"None of the operations in these files{named} is in the project.")
    return dict(sorted(found.items(), key=lambda each: each[0].id)), unmatched


def _names(found: Mapping[VideoRow, Predicted]) -> list[str]:
    return list(dict.fromkeys(name for file in found.values() for name in file.names))


def _places(track: TrackRow, names: list[str], choices: PredictionChoices) -> dict[str, int]:
    """Of the names that are not left out, in the track's list."""
    pairs = (each.rpartition("=") for each in choices.phases)
    chosen = {name: int(phase_id) if phase_id else None for name, _, phase_id in pairs}
    matches = match_names(track, names, chosen)
    kept = {name: each for name, each in matches.items() if each or name not in chosen}
    if not kept:
        raise InputError("Every name in the files is left out.")
    return {name: phase_places(track)[each] for name, each in require_matched(kept).items()}


def _in_labels(
    file: Predicted, own: Chances, places: Mapping[str, int], track: TrackRow
) -> Chances:
    """(samples, labels) Of names that share a label, phases add up, and instruments do not."""
    merged = np.full((len(own), len(track.phases)), np.nan, np.float32)
    if isinstance(file.content, Sequence):  # Intervals name only what they saw.
        merged[:, list(places.values())] = 0
    for name, column in zip(file.names, own.T, strict=True):
        if (place := places.get(name)) is not None:
            pair = np.stack([merged[:, place], column])
            is_exclusive = track.kind == "exclusive"
            merged[:, place] = np.nansum(pair, 0) if is_exclusive else np.fmax(*pair)
    return merged


def _as_phases(db: Transaction, video: VideoRow, given: Chances, file: Predicted) -> Predictions:
    """A short gap keeps the phase before it, as a blank does."""
    given = np.nan_to_num(given)
    is_said = given.any(1)
    covered = (is_said | blanked_samples(db.storage, video)).mean()
    if covered < _LEAST_COVERED or not is_said.any():
        raise InputError(
            f"{file.file}: it gives a phase for only {is_said.mean():.0%} of “{video.name}”. Check "
            "the frame rate, and write “No phase” where the model sees none."
        )
    filled = given[is_said][(is_said.cumsum() - 1).clip(min=0)]
    shares, phases = filled / filled.sum(1, keepdims=True), filled.argmax(1)
    return Predictions((1 - _DOUBT) * shares + _DOUBT / given.shape[1], phases, phases)


def _standing(db: Transaction, project: ProjectRow, digest: str) -> RoundRow | None:
    alike = select(RoundRow).join(PredictionImportRow).join(JobRow)
    alike = alike.where(RoundRow.project_id == project.id, PredictionImportRow.digest == digest)
    return db.scalar(alike.where(RoundRow.model_id.is_not(None) | JobRow.state.in_(UNFINISHED)))
