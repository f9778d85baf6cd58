from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from endoloop.core.accounts.access import Researcher
from endoloop.core.accounts.recording import recorded
from endoloop.core.projects.access import VisibleProject
from endoloop.core.training.bundles import exports, imports
from endoloop.core.training.bundles.schemas import (
    ModelPreview,
    NewModelImport,
    Packing,
    UploadedModel,
)
from endoloop.core.training.models.access import ResearchersModel
from endoloop.core.training.rounds import service as rounds
from endoloop.core.training.rounds.schemas import Round
from endoloop.kit.web import Db, takes_long

router = APIRouter(tags=["models"])


@router.post("/models/{model_id}/packing", dependencies=[recorded("pack_model")])
def pack_model(model: ResearchersModel, db: Db) -> Packing:
    """Make the model's bundle ready to download, unless it is."""
    return Packing.model_validate({"job": exports.pack(db, model)})


@router.get(
    "/models/{model_id}/bundle",
    response_class=StreamingResponse,
    dependencies=[recorded("export_model")],
)
def download_bundle(model: ResearchersModel, db: Db) -> StreamingResponse:
    """One zip that `endoloop predict` runs and any installation imports."""
    name = f"endoloop-project-{model.project_id}-model-{model.version}.zip"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(exports.stream_bundle(db, model), 200, headers, "application/zip")


@router.post(
    "/projects/{project_id}/model-imports/preview", dependencies=[recorded("preview_model")]
)
def preview_model(
    project: VisibleProject, uploaded: UploadedModel, user: Researcher, db: Db
) -> ModelPreview:
    return imports.preview(db, project, uploaded, by=user)


@router.post(
    "/projects/{project_id}/model-imports", status_code=201, dependencies=[recorded("import_model")]
)
@takes_long
def import_model(project: VisibleProject, new: NewModelImport, user: Researcher, db: Db) -> Round:
    """The round has its model once its job is done. Importing the same again changes nothing."""
    return rounds.describe(db, imports.start(db, project, new, by=user))
