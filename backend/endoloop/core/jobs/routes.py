from fastapi import APIRouter

from endoloop.core.accounts.access import Researcher, SignedIn, require_role
from endoloop.core.accounts.recording import recorded
from endoloop.core.audit import service as audit
from endoloop.core.jobs import presence, service
from endoloop.core.jobs.schemas import Job, WorkersOnline
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.access import get_visible
from endoloop.kit.web import Db, Id

router = APIRouter(tags=["jobs"])

_ADMINS_JOBS = {"decode", "screen", "encode", "assist", "try_encoder", "measure", "import_labels"}


@router.get("/jobs/{job_id}")
def get_job(job_id: Id, user: SignedIn, db: Db) -> Job:
    return service.describe(get_visible(db, JobRow, job_id, user), to_admin=user.role == "admin")


@router.post("/jobs/{job_id}/cancellation", dependencies=[recorded("cancel_job")])
def cancel_job(job_id: Id, user: Researcher, db: Db) -> Job:
    job = get_visible(db, JobRow, job_id, user)
    if job.kind in _ADMINS_JOBS:
        require_role(user, "admin")
    service.cancel(db, job)
    audit.note(db, detail=f"{job.kind} job {job.id}")
    return Job.of(job)


@router.get("/workers/online")
def count_workers_online(_user: SignedIn, db: Db) -> WorkersOnline:
    return presence.count_online(db)
