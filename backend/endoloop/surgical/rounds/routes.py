from fastapi import APIRouter

from endoloop.core.accounts.recording import recorded
from endoloop.core.training.models.access import AdminsModel
from endoloop.kit.web import Db
from endoloop.surgical.rounds.ribbons import list_ribbons
from endoloop.surgical.rounds.schemas import Ribbon

router = APIRouter(tags=["rounds"])


@router.get("/models/{model_id}/ribbons", dependencies=[recorded("view_labels")])
def get_ribbons(model: AdminsModel, db: Db) -> list[Ribbon]:
    return list_ribbons(db, model)
