from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from endoloop.admin.monitoring import metrics, service
from endoloop.admin.monitoring.schemas import Status
from endoloop.core.accounts.access import Admin
from endoloop.kit.web import Db

router = APIRouter(tags=["monitoring"])


@router.get("/status")
def get_status(_admin: Admin, db: Db) -> Status:
    return service.describe(db)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(_admin: Admin, db: Db) -> PlainTextResponse:
    """In Prometheus's text format."""
    return PlainTextResponse(metrics.render(db), media_type=CONTENT_TYPE_LATEST)
