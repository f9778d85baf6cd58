from fastapi import APIRouter

from endoloop.core.accounts.access import Researcher
from endoloop.core.accounts.recording import recorded
from endoloop.core.projects.access import ChosenTrack, VisibleProject, get_visible
from endoloop.core.training.models import service as models
from endoloop.core.training.models.access import ResearchersModel
from endoloop.core.training.models.schemas import Model
from endoloop.core.training.rounds import service
from endoloop.core.training.rounds.estimate import estimate_round
from endoloop.core.training.rounds.schemas import (
    PAPERS_EPOCHS,
    Epochs,
    Estimate,
    NewRound,
    Readiness,
    Round,
)
from endoloop.core.training.rounds.tables import RoundRow
from endoloop.kit.bulk import unlocked
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["rounds"])


@router.get("/projects/{project_id}/rounds")
def list_rounds(project: VisibleProject, _user: Researcher, db: Db) -> list[Round]:
    remaining = models.remaining_video_ids(db, project.id)
    return [service.describe(db, row, remaining) for row in service.list_rounds(db, project)]


@router.get("/projects/{project_id}/round-readiness")
def get_round_readiness(
    project: VisibleProject, track: ChosenTrack, _user: Researcher, db: Db
) -> Readiness:
    return Readiness(missing=service.find_missing(db, project, track))


@router.get("/projects/{project_id}/round-estimate")
def get_round_estimate(
    project: VisibleProject,
    track: ChosenTrack,
    _user: Researcher,
    db: Db,
    epochs: Epochs = PAPERS_EPOCHS,
) -> Estimate:
    return estimate_round(db, project, track, epochs)


@router.post(
    "/projects/{project_id}/rounds", status_code=201, dependencies=[recorded("start_round")]
)
def start_round(project: VisibleProject, new_round: NewRound, user: Researcher, db: Db) -> Round:
    return service.describe(db, service.start_round(db, project, new_round, by=user))


@router.get("/rounds/{round_id}")
def get_round(round_id: Id, user: Researcher, db: Db) -> Round:
    return service.describe(db, get_visible(db, RoundRow, round_id, user))


@router.post("/models/{model_id}/activation", dependencies=[recorded("activate_model")])
def activate_model(model: ResearchersModel, db: Db) -> Model:
    """Make this the model that pre-labels operations or flags studies."""
    with unlocked(db):
        seen = service.seen_by(db, model)
    service.activate(db, model, seen)
    return models.describe(db, model)
