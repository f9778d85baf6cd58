from typing import Annotated

from fastapi import Depends

from endoloop.core.accounts.access import Admin
from endoloop.core.audit import service as audit
from endoloop.core.projects.access import get_visible
from endoloop.core.training.models.tables import ModelRow
from endoloop.kit.web import Db, Id


def _model(model_id: Id, admin: Admin, db: Db) -> ModelRow:
    model = get_visible(db, ModelRow, model_id, admin)
    audit.note(db, detail=f"model {model.version}")
    return model


AdminsModel = Annotated[ModelRow, Depends(_model)]
