"""The tracks that an import adds."""

from pydantic import ValidationError
from sqlalchemy import select

from endoloop.core.exchange.plan import Plan
from endoloop.core.exchange.tables import ImportRow
from endoloop.core.projects.service import get_track
from endoloop.core.projects.tables import ProjectRow, TrackRow
from endoloop.formats.spelling import phase_key
from endoloop.formats.tracks import Track
from endoloop.kit.db import Transaction
from endoloop.kit.errors import InputError
from endoloop.kit.revisions import Seen
from endoloop.surgical.labels.tables import STATEMENT_TABLES
from endoloop.surgical.tracks.schemas import NewTrack, TrackChanges
from endoloop.surgical.tracks.service import change_track, draft_track, store_track

_ALWAYS_THERE = {phase_key("No phase"), phase_key("Out of body")}


def draft(project: ProjectRow, track: Track) -> TrackRow:
    return draft_track(project, _new_track(track))


def add_all(db: Transaction, origin: ImportRow, plan: Plan) -> dict[TrackRow, TrackRow]:
    """Each draft, and what it has become."""
    added = {
        to.row: store_track(db, origin.project, _new_track(to.new))
        for to in plan.destinations.values()
        if to.row and to.new
    }
    origin.added_track_ids = [track.id for track in added.values()]
    return added


def withdraw(db: Transaction, origin: ImportRow) -> None:
    """A retired track gives up its name, so that a corrected file can bring it anew."""
    parents = {track.parent_track_id for track in origin.project.tracks if not track.retired}
    for track_id in set(origin.added_track_ids) - parents:
        if not _has_standing(db, track_id=track_id):
            track = get_track(origin.project, track_id)
            name = f"{track.name[:170]} (undone import {origin.id})"
            change_track(db, track, TrackChanges(name=name, retired=True), Seen(None))


def _has_standing(db: Transaction, **columns: int) -> bool:
    tables = STATEMENT_TABLES.values()
    standing = (select(table.id).filter_by(retracted_at=None, **columns) for table in tables)
    return any(db.scalar(each.limit(1)) for each in standing)


def _new_track(track: Track) -> NewTrack:
    """With the first spelling of each name."""
    names: dict[str, str] = {}
    for name in track.labels:
        names.setdefault(phase_key(name), name)
    given = _ALWAYS_THERE if track.kind == "exclusive" else {phase_key("No phase")}
    attributes: dict[str, tuple[str, dict[str, str]]] = {}
    for name, values in track.attributes.items() if track.kind == "overlapping" else ():
        for value in values:
            attributes.setdefault(name.casefold(), (name, {}))[1].setdefault(
                value.casefold(), value
            )
    try:
        return NewTrack(
            name=track.name,
            kind=track.kind,
            phases=[{"name": name} for key, name in names.items() if key not in given],
            attributes={name: sorted(values.values()) for name, values in attributes.values()},
        )
    except ValidationError as error:
        fault = error.errors()[0]
        part = " ".join(each for each in fault["loc"] if isinstance(each, str))
        raise InputError(f"Its {part}: {fault['msg']}.") from error
