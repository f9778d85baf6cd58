from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response

from endoloop.core.accounts.access import SignedIn
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.kit.errors import ForbiddenError
from endoloop.kit.paging import Paged
from endoloop.kit.web import Db, Id
from endoloop.surgical.access import SurgicalProject, SurgicalTrack
from endoloop.surgical.insights import service
from endoloop.surgical.insights.charts import Chart, write_chart
from endoloop.surgical.insights.courses import Order, Shown
from endoloop.surgical.insights.schemas import Insights
from endoloop.surgical.labels.blindness import blind_video_ids
from endoloop.surgical.phases.service import get_phase
from endoloop.surgical.raters.service import is_adjudicator

router = APIRouter(tags=["insights"])


def _blind_to(project: SurgicalProject, user: SignedIn, db: Db) -> set[int]:
    if user.role != "researcher" and not is_adjudicator(project, user):
        raise ForbiddenError("Only researchers and this project's adjudicators can do this.")
    return blind_video_ids(db, user)


BlindTo = Annotated[set[int], Depends(_blind_to)]


@router.get("/projects/{project_id}/insights", dependencies=[recorded("view_labels")])
def get_insights(
    track: SurgicalTrack,
    blind_to: BlindTo,
    page: Paged,
    db: Db,
    shown: Shown = "all",
    order: Order = "added",
    phase_id: Annotated[Id | None, Query(description="Whose `length` orders them.")] = None,
) -> Insights:
    """What people's labels say about an exclusive track. No model's guess is among them."""
    phase_id = phase_id and get_phase(track, phase_id).id
    return service.gather(db, track, without=blind_to).listing(shown, order, phase_id, page)


@router.get(
    "/projects/{project_id}/insights/{chart}.csv",
    response_class=Response,
    dependencies=[recorded("export_labels")],
)
def export_insights(track: SurgicalTrack, chart: Chart, blind_to: BlindTo, db: Db) -> Response:
    insights = service.gather(db, track, without=blind_to).insights
    labelled = [course.video_id for course in insights.operations if course.runs]
    audit.note(db, video_ids=labelled, detail=f"as the chart of {chart}")
    name = quote(f"{track.project.name}-{track.name}-{chart}.csv", safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(write_chart(chart, insights, track.project), 200, headers, "text/csv")
