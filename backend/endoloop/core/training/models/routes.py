from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.training.encoders.files import EncoderFile
from endoloop.core.training.models import service
from endoloop.core.training.models.access import ResearchersModel
from endoloop.core.training.models.schemas import Model
from endoloop.kit import keys
from endoloop.kit.errors import NotFoundError
from endoloop.kit.storage.responses import stored_response
from endoloop.kit.web import Db

router = APIRouter(tags=["models"])


@router.get("/models/{model_id}")
def get_model(model: ResearchersModel, db: Db) -> Model:
    return service.describe(db, model)


@router.get(
    "/models/{model_id}/weights",
    response_class=FileResponse,
    dependencies=[recorded("export_model")],
)
def download_model(model: ResearchersModel, request: Request, db: Db) -> Response:
    service.encoder_of(model)
    name = f"endoloop-project-{model.project_id}-model-{model.version}.safetensors"
    return stored_response(request, db.storage, keys.weights(model.id), filename=name)


@router.get(
    "/models/{model_id}/encoder/{name}",
    response_class=FileResponse,
    dependencies=[recorded("export_model")],
)
def download_encoder(
    model: ResearchersModel, name: EncoderFile, request: Request, db: Db
) -> Response:
    """The two files of a fine-tuned encoder. In a folder, they serve as `--encoder`."""
    if not (encoder := service.encoder_of(model)).is_fine_tuned:
        raise NotFoundError(f"Model {model.version} uses the pretrained {encoder.label}.")
    audit.note(db, detail=f"{name} of the encoder of model {model.version}")
    return stored_response(request, db.storage, f"{encoder.weights}/{name}", filename=name)
