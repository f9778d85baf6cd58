"""The web application: every subject's routes, and the compiled frontend."""

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Field
from sqlalchemy import select

from endoloop.admin.audit_search import routes as audit
from endoloop.admin.erasure import routes as erasure
from endoloop.admin.monitoring import routes as monitoring
from endoloop.admin.monitoring.requests import RequestMonitor
from endoloop.admin.people import routes as people
from endoloop.admin.sign_on import routes as sign_on
from endoloop.capsule.finding_types import routes as finding_types
from endoloop.capsule.letterhead import routes as letterhead
from endoloop.capsule.opinions import routes as opinions
from endoloop.capsule.reader import routes as reader
from endoloop.capsule.reports import routes as reports
from endoloop.capsule.similar import routes as similar
from endoloop.capsule.templates import routes as templates
from endoloop.capsule.worklist import routes as worklist
from endoloop.core.accounts import routes as accounts
from endoloop.core.accounts.access import require_caller
from endoloop.core.datasets import routes as datasets
from endoloop.core.exchange import routes as exchange
from endoloop.core.jobs import routes as jobs
from endoloop.core.lookups import routes as lookups
from endoloop.core.masking import routes as masking
from endoloop.core.news import routes as news
from endoloop.core.notices import routes as notices
from endoloop.core.projects import routes as projects
from endoloop.core.release import routes as release
from endoloop.core.training.bundles import routes as bundles
from endoloop.core.training.encoders import routes as encoders
from endoloop.core.training.measurements import routes as measurements
from endoloop.core.training.models import routes as models
from endoloop.core.training.rounds import routes as rounds
from endoloop.core.videos import routes as videos
from endoloop.core.videos import tus
from endoloop.kit.bodies import BodyLimits
from endoloop.kit.browsers import BrowserGuard, page_response
from endoloop.kit.bundled import FRONTEND
from endoloop.kit.db import Installation
from endoloop.kit.errors import EndoloopError, InputError, NotFoundError, StaleError, ThrottledError
from endoloop.kit.replies import WaitingLine
from endoloop.kit.web import Db, Schema
from endoloop.surgical.comments import routes as comments
from endoloop.surgical.editor import routes as editor
from endoloop.surgical.guide import routes as guide
from endoloop.surgical.insights import routes as insights
from endoloop.surgical.phases import routes as phases
from endoloop.surgical.queue import routes as queue
from endoloop.surgical.raters import routes as raters
from endoloop.surgical.rounds import routes as ribbons
from endoloop.surgical.tracks import routes as tracks

API = "/api/v1"
_FAULTS_SHOWN = 10
_FAULT_CHARACTERS = 500


class Problem(Schema):
    """Every refusal: a sentence that can be shown as it is."""

    detail: str
    revision: int | None = Field(None, description="The current one, if an old one was named.")


def create_app(installation: Installation) -> FastAPI:
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(
        title="Endoloop",
        version="1",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.installation = installation
    app.add_middleware(WaitingLine)
    app.add_middleware(BodyLimits, require_caller=require_caller)
    app.add_middleware(BrowserGuard)
    app.add_middleware(RequestMonitor, prefix=API)
    app.exception_handler(EndoloopError)(_refuse)
    app.exception_handler(RequestValidationError)(_refuse_invalid)

    api = APIRouter(prefix=API, responses={"4XX": {"model": Problem}})
    api.get("/health", tags=["health"])(get_health)
    # Routes are tried in order, so the busiest come first.
    for subject in (
        queue,
        editor,
        news,
        videos,
        notices,
        accounts,
        sign_on,
        people,
        projects,
        phases,
        tracks,
        guide,
        comments,
        finding_types,
        jobs,
        encoders,
        models,
        bundles,
        measurements,
        opinions,
        raters,
        reader,
        reports,
        templates,
        worklist,
        letterhead,
        similar,
        rounds,
        ribbons,
        exchange,
        insights,
        lookups,
        datasets,
        masking,
        release,
        erasure,
        audit,
        monitoring,
        tus,
    ):
        api.include_router(subject.router)
    app.include_router(api)

    app.mount("/assets", StaticFiles(directory=FRONTEND / "assets", check_dir=False))
    app.get("/{path:path}", include_in_schema=False)(_page)
    return app


def get_health(db: Db) -> dict[str, str]:
    db.execute(select(1))
    return {"status": "ok"}


def _page(path: str) -> HTMLResponse:
    """The frontend has one page, and routes by itself."""
    if path.startswith("api/"):
        raise NotFoundError("The API has no such route.")
    if not (FRONTEND / "index.html").exists():
        raise NotFoundError("The frontend has not been built. Run `make frontend`.")
    return page_response((FRONTEND / "index.html").read_text(encoding="utf-8"))


def _refuse(_request: Request, error: EndoloopError) -> JSONResponse:
    headers = {"Retry-After": str(error.wait_s)} if isinstance(error, ThrottledError) else None
    current = {"revision": error.revision} if isinstance(error, StaleError) else {}
    return JSONResponse({"detail": str(error), **current}, error.status, headers)


def _refuse_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = [
        f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"[:_FAULT_CHARACTERS]
        for fault in error.errors()[:_FAULTS_SHOWN]
    ]
    if (more := len(error.errors()) - len(faults)) > 0:
        faults.append(f"and {more:,} more")
    return _refuse(request, InputError("; ".join(faults)))
