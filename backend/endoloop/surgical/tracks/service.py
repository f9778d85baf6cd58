from sqlalchemy import ColumnElement, select
from sqlalchemy.orm.attributes import set_committed_value

from endoloop.core.audit import service as audit
from endoloop.core.projects.schemas import Track
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.spelling import phase_key
from endoloop.kit.bulk import Prepared, lock_all, unlocked
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError, InputError
from endoloop.kit.revisions import Seen
from endoloop.surgical.footage import plan_first_questions
from endoloop.surgical.labels.tables import MarkRow
from endoloop.surgical.labels.tiers import Tier
from endoloop.surgical.phases.service import own_phases, start_list
from endoloop.surgical.queue.changes import QueueChange, states, store
from endoloop.surgical.queue.tables import ClipRow
from endoloop.surgical.tracks.schemas import NewTrack, TrackChanges


def add_track(db: Transaction, project: ProjectRow, new: NewTrack) -> TrackRow:
    """The same again, as after a lost reply, gives the track that is there."""
    with unlocked(db):
        prepared = _first_questions(draft_track(project, new), _decoded(project))
        prepared.catch_up(db)
    db.lock(project)
    if repeated := next((track for track in project.tracks if _is_same(track, new)), None):
        return repeated
    track = store_track(db, project, new)
    lock_all(db, VideoRow, _decoded(project))
    store(db, (change.on(track) for change in prepared.catch_up(db).values()))
    return track


def draft_track(project: ProjectRow, new: NewTrack) -> TrackRow:
    """As it would be, outside the database."""
    track = TrackRow(**new.model_dump(exclude={"phases"}))
    set_committed_value(track, "project", project)  # Assigning it would add it to the project.
    start_list(track, new.phases)
    for number, phase in enumerate(track.all_phases, 1):
        phase.id = number
    return track


def store_track(db: Transaction, project: ProjectRow, new: NewTrack) -> TrackRow:
    """With the project locked. It has no questions yet."""
    track = TrackRow(**new.model_dump(exclude={"phases"}), retired=False)
    project.tracks.append(track)
    with db.no_autoflush:
        _require_valid(track)
        start_list(track, new.phases)
    db.flush()
    audit.note_side_effect(db, "change_tracks", f"added “{track.name}”")
    return track


def change_track(db: Transaction, track: TrackRow, changes: TrackChanges, seen: Seen) -> None:
    db.lock(track.project)
    db.lock(track)
    before = Track.of(track)
    with seen.changing(db, track, "this track", lambda: Track.of(track)), db.no_autoflush:
        for field, value in changes.model_dump(exclude_unset=True).items():
            if value is not None or field == "parent_track_id":
                setattr(track, field, value)
        _require_valid(track)
        if track.parent_track_id != before.parent_track_id:
            for step in track.all_phases:
                step.revision += step.parent_phase_id is not None
                step.parent_phase_id = None
    _require_used_attributes(db, track, before.attributes)
    if before.retired and not track.retired:
        ask_openings(db, track)
    name = f"“{track.name}”"
    deeds = {
        f"renamed “{before.name}” to {name}": track.name != before.name,
        f"{'retired' if track.retired else 'brought back'} {name}": track.retired != before.retired,
        f"changed the attributes of {name}": track.attributes != before.attributes,
        f"changed the track above {name}": track.parent_track_id != before.parent_track_id,
    }
    audit.note(db, detail=", ".join(deed for deed, is_done in deeds.items() if is_done))


def ask_openings(db: Transaction, track: TrackRow) -> None:
    """In each operation that has had no question on this track, or on one of its instruments."""
    videos = _decoded(track.project)
    if track.kind == "exclusive":
        videos &= VideoRow.id.not_in(select(ClipRow.video_id).filter_by(track_id=track.id))
    lock_all(db, VideoRow, videos)
    store(db, _first_questions(track, videos).catch_up(db).values())


def _decoded(project: ProjectRow) -> ColumnElement[bool]:
    return (VideoRow.project_id == project.id) & VideoRow.is_admitted


def _first_questions(track: TrackRow, videos: ColumnElement[bool]) -> Prepared[QueueChange]:
    def work(db: Transaction, video_id: int) -> QueueChange:
        video = db.get_one(VideoRow, video_id, populate_existing=True)
        return plan_first_questions(db, Tier(video, track))

    return Prepared(lambda db: states(db, videos), work)


def _is_same(track: TrackRow, new: NewTrack) -> bool:
    fields = new.model_dump(exclude={"phases"}) | {"retired": False}
    names = [phase.name for phase in own_phases(track)]
    return names == [phase.name for phase in new.phases] and all(
        getattr(track, field) == value for field, value in fields.items()
    )


def _require_valid(track: TrackRow) -> None:
    tracks = track.project.tracks
    rivals = [each for each in tracks if each is not track and not (each.retired or track.retired)]
    for other in rivals:
        # Files name tracks, and are matched as loosely as this.
        if phase_key(other.name) == phase_key(track.name):
            raise ConflictError(f"There is already a track called “{other.name}”.")
    if tracks[0].retired:
        raise InputError("A project's first track cannot be retired.")
    if track.attributes and track.kind != "overlapping":
        raise InputError("Only an overlapping track has attributes.")
    for attribute, values in track.attributes.items():
        if len({value.casefold() for value in values}) < len(values):
            raise InputError(f"“{attribute}” has the same value twice.")
    for each in (track, *tracks):
        _require_valid_parent(each)


def _require_valid_parent(track: TrackRow) -> None:
    above = track
    while above.parent_track_id:
        above = get_track(track.project, above.parent_track_id)
        if above is track:
            raise InputError(f"“{track.name}” cannot be within itself.")
        if {track.kind, above.kind} != {"exclusive"}:
            raise InputError("Only an exclusive track can be within another, which is exclusive.")
        if above.retired and not track.retired:
            raise InputError(
                f"“{track.name}” is within “{above.name}”, so it cannot be used without it."
            )


def _require_used_attributes(
    db: Transaction, track: TrackRow, before: dict[str, list[str]]
) -> None:
    """Or intervals would say what their track does not know."""
    removed = {
        (name, value)
        for name, values in before.items()
        for value in values
        if value not in track.attributes.get(name, [])
    }
    standing = select(MarkRow.attributes).filter_by(track_id=track.id, retracted_at=None)
    for attributes in db.scalars(standing).all() if removed else []:
        for name, value in removed & attributes.items():
            raise ConflictError(f"“{name}: {value}” has been used in labels, so it has to stay.")
