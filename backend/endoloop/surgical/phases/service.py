"""A surgical project's phases."""

from collections.abc import Sequence

from endoloop.core.projects.schemas import AddedPhase, NewPhase, NewProject
from endoloop.core.projects.tables import PhaseRow, ProjectRow
from endoloop.formats.spelling import phase_key
from endoloop.kit.db import now
from endoloop.kit.errors import InputError, NotFoundError

RESERVED_KEYS = {"u": "unsure", "w": "watch more", "z": "undo"}

MAX_PHASES = 30
_AFTER_ALL_PHASES = 1000


def set_up(project: ProjectRow, new: NewProject) -> None:
    phases = new.phases
    if len(phases) < 2:
        raise InputError("A surgical project needs at least two phases.")
    rows = [PhaseRow(position=place, **phase.model_dump()) for place, phase in enumerate(phases)]
    rows += [
        PhaseRow(kind=kind, name=name, key=key, definition=definition, position=place)
        for place, (kind, name, key, definition) in enumerate(
            [
                ("no_phase", "No phase", "n", "Inside the body, but none of the phases."),
                ("out_of_body", "Out of body", "o", "The camera is outside the patient."),
            ],
            start=_AFTER_ALL_PHASES,
        )
    ]
    _require_distinct(rows)
    project.all_phases, project.sample_rate = rows, new.sample_rate


def phase_places(project: ProjectRow) -> dict[int, int]:
    """Phase id -> its index in arrays. A merged phase has that of the one that absorbed it."""
    places = {phase.id: place for place, phase in enumerate(project.phases)}
    return {phase.id: places[phase.merged_into_id or phase.id] for phase in project.all_phases}


def get_phase(project: ProjectRow, phase_id: int) -> PhaseRow:
    """A merged phase's id still works, as an answer may have been on its way."""
    place = phase_places(project).get(phase_id)
    if place is None:
        raise NotFoundError("This project has no such phase.")
    return project.phases[place]


def add_phase(project: ProjectRow, new: AddedPhase) -> PhaseRow:
    own = [phase for phase in project.phases if phase.kind == "phase"]
    if len(own) >= MAX_PHASES:
        raise InputError(f"A project can have {MAX_PHASES} phases at most.")
    added = PhaseRow(kind="phase", name=new.name, key=new.key, definition=new.definition)
    after = get_phase(project, new.after_phase_id).position if new.after_phase_id else -1
    own.insert(sum(phase.position <= after for phase in own), added)
    for position, phase in enumerate(own):
        phase.position = position
    for phase_id in new.taken_from_ids:
        get_phase(project, phase_id).redefined_at = now()
    project.all_phases.append(added)
    _require_distinct(project.phases)
    return added


def merge_phase(project: ProjectRow, phase: PhaseRow, into: PhaseRow) -> None:
    """Labels keep the id that they were given, and are read as `into` from now on."""
    if phase is into or phase.kind != "phase":
        raise InputError(f"“{phase.name}” cannot be merged into “{into.name}”.")
    if sum(each.kind == "phase" for each in project.phases) <= 2:
        raise InputError("A surgical project needs at least two phases.")
    for each in project.all_phases:
        if phase.id in {each.id, each.merged_into_id}:
            each.merged_into_id, each.redefined_at = into.id, now()


def change_phase(project: ProjectRow, phase: PhaseRow, changes: NewPhase) -> None:
    phase.name, phase.key, phase.definition = changes.name, changes.key, changes.definition
    _require_distinct(project.phases)


def _require_distinct(phases: Sequence[PhaseRow]) -> None:
    """Keys must tell phases apart for surgeons, and names for imported files."""
    by_key = dict(RESERVED_KEYS)
    by_name: dict[str, str] = {}
    for phase in reversed(phases):
        if other := by_key.get(phase.key):
            raise InputError(
                f"“{phase.name}” cannot have the key {phase.key}: it is for “{other}”."
            )
        if other := by_name.get(phase_key(phase.name)):
            raise InputError(f"“{phase.name}” is too like “{other}”, which the project has too.")
        by_key[phase.key] = by_name[phase_key(phase.name)] = phase.name
