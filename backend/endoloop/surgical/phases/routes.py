from fastapi import APIRouter

from endoloop.core.accounts.access import Admin, SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.projects.schemas import (
    AddedPhase,
    NewPhase,
    Phase,
    PhaseMerger,
)
from endoloop.kit.web import Db, Id
from endoloop.surgical.access import SurgicalProject
from endoloop.surgical.phases import presets, service

router = APIRouter(tags=["projects"])


@router.put("/projects/{project_id}/phases/{phase_id}", dependencies=[recorded("change_phases")])
def change_phase(project: SurgicalProject, phase_id: Id, changes: NewPhase, _admin: Admin) -> Phase:
    """Rename or redefine a phase. Its labels stay."""
    phase = service.get_phase(project, phase_id)
    service.change_phase(project, phase, changes)
    return Phase.of(phase)


@router.post(
    "/projects/{project_id}/phases", status_code=201, dependencies=[recorded("change_phases")]
)
def add_phase(project: SurgicalProject, new_phase: AddedPhase, _admin: Admin, db: Db) -> Phase:
    db.lock(project)
    return Phase.of(db.insert(service.add_phase(project, new_phase)))


@router.post(
    "/projects/{project_id}/phases/{phase_id}/merger",
    status_code=204,
    dependencies=[recorded("change_phases")],
)
def merge_phase(
    project: SurgicalProject, phase_id: Id, merger: PhaseMerger, _admin: Admin, db: Db
) -> None:
    """Its labels count as the other phase's from now on, and are marked for another look."""
    db.lock(project)
    into = service.get_phase(project, merger.into_phase_id)
    service.merge_phase(project, service.get_phase(project, phase_id), into)


@router.get("/phase-presets/cholec80")
def get_cholec80_phases(_user: SignedIn) -> list[NewPhase]:
    return presets.CHOLEC80
