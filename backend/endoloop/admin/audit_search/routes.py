from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from endoloop.admin.audit_search import service
from endoloop.admin.audit_search.schemas import (
    AuditAction,
    AuditPage,
    AuditSearch,
    PagedAuditSearch,
)
from endoloop.core.accounts.access import Admin
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit.actions import ACTIONS
from endoloop.kit.web import Db, installation_of

router = APIRouter(tags=["audit"])


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


@router.get("/audit/entries", dependencies=[recorded("view_audit")])
def search_audit(search: Annotated[PagedAuditSearch, Query()], _admin: Admin, db: Db) -> AuditPage:
    return service.find(db, search, search.before, search.limit)


@router.get(
    "/audit/entries.csv", response_class=CsvResponse, dependencies=[recorded("export_audit")]
)
def export_audit(
    search: Annotated[AuditSearch, Query()], _admin: Admin, request: Request
) -> CsvResponse:
    """Every entry that the search finds."""
    headers = {
        "Content-Disposition": 'attachment; filename="endoloop-audit.csv"',
        "Cache-Control": "no-store",
    }
    return CsvResponse(service.export(installation_of(request), search), headers=headers)


@router.get("/audit/actions")
def list_audit_actions(_admin: Admin) -> list[AuditAction]:
    return [AuditAction.of(action, name=name) for name, action in ACTIONS.items()]
