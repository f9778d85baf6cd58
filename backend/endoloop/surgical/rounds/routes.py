from typing import Annotated

from fastapi import APIRouter, Query, Request, UploadFile

from endoloop.core.accounts.access import Researcher
from endoloop.core.accounts.recording import recorded
from endoloop.core.projects.access import VisibleProject
from endoloop.core.training.models.access import ResearchersModel
from endoloop.core.training.rounds import service as rounds
from endoloop.core.training.rounds.schemas import Round
from endoloop.kit.paging import Paged
from endoloop.kit.web import Db, installation_of, only_reads
from endoloop.surgical.rounds import prediction_imports
from endoloop.surgical.rounds.prediction_files import Predicted, read_predictions
from endoloop.surgical.rounds.ribbons import list_ribbons
from endoloop.surgical.rounds.schemas import PredictionChoices, PredictionPreview, Ribbon

router = APIRouter(tags=["rounds"])

Choices = Annotated[PredictionChoices, Query()]


@router.get("/models/{model_id}/ribbons", dependencies=[recorded("view_labels")])
def get_ribbons(model: ResearchersModel, user: Researcher, page: Paged, db: Db) -> list[Ribbon]:
    return list_ribbons(db, model, user, page)


@router.post(
    "/projects/{project_id}/prediction-imports/preview", dependencies=[recorded("view_videos")]
)
@only_reads
def preview_predictions(
    project: VisibleProject, files: list[UploadFile], choices: Choices, _user: Researcher, db: Db
) -> PredictionPreview:
    return prediction_imports.preview(db, project, _read(files), choices)


@router.post(
    "/projects/{project_id}/prediction-imports",
    status_code=201,
    dependencies=[recorded("import_predictions")],
)
def import_predictions(
    project: VisibleProject,
    files: list[UploadFile],
    choices: Choices,
    user: Researcher,
    request: Request,
    db: Db,
) -> Round:
    """Label files, or tables of `Frame` and a chance for each label, for some or all operations.

    The round has its model once its job is done. Importing the same again changes nothing.
    """
    db.commit()  # Reading takes seconds, and SQLite's write lock would hold up every answer.
    row = prediction_imports.start(
        db, installation_of(request), project, _read(files), choices, user
    )
    return rounds.describe(db, row)


def _read(files: list[UploadFile]) -> list[Predicted]:
    return list(read_predictions([(x.filename or "The file", x.file.read()) for x in files]))
