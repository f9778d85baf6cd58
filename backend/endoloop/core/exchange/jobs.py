"""A large import is a job, as is undoing it. Its request waits, and does it if no worker does.

A worker is the better place: the server's threads share one interpreter with every answer.
"""

from contextlib import suppress
from functools import partial
from time import monotonic, sleep

from pydantic import TypeAdapter
from sqlalchemy import func, select

from endoloop.core.exchange import imports
from endoloop.core.exchange.applying import Order, carry_out
from endoloop.core.exchange.schemas import Import, PendingImport
from endoloop.core.exchange.tables import ImportPartRow, ImportRow
from endoloop.core.jobs import leases
from endoloop.core.jobs import service as jobs
from endoloop.core.jobs.held import HeldJob
from endoloop.core.jobs.presence import count_online
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.kit.db import Installation, Transaction
from endoloop.kit.errors import ConflictError, InputError

MOST_VIDEOS_AT_ONCE, _MOST_LABELS_AT_ONCE = 10, 5000
_WORKER_EXPECTED_WITHIN_S, _LOOK_EVERY_S = 5, 0.25
_ORDER = TypeAdapter(Order)


def fulfil(installation: Installation, import_id: int, order: Order) -> Import:
    """Returns once it is done. The same order again joins the job that the first began."""
    reading = partial(installation.transaction, read_only=True)
    with reading() as db:
        is_small = _is_small(db, imports.get(db, import_id), order)
    if is_small:
        return carry_out(reading, installation.transaction, import_id, order, imports.describe)
    with installation.transaction() as db:
        job_id = _start(db, imports.get(db, import_id), order).id
        due = monotonic() + (_WORKER_EXPECTED_WITHIN_S if count_online(db).media else 0)
    while True:
        with reading() as db:
            imports.get(db, import_id)  # Refuses one that has been dropped.
            job = db.get_one(JobRow, job_id)
            is_unheld = job.state == "queued" or leases.has_lapsed(db, job)
        if job.state not in UNFINISHED:
            break
        if is_unheld and monotonic() >= due:
            _run_here(installation, job_id)
        else:
            sleep(_LOOK_EVERY_S)
    if job.state == "cancelled":
        raise ConflictError("It was cancelled, and nothing has changed.")
    if job.state == "failed":
        raise (InputError if order.choices else ConflictError)(jobs.failure_for_admins(job))
    with reading() as db:
        return imports.describe(imports.get(db, import_id))


def run(job: HeldJob) -> None:
    with job.reading() as db:
        order = _ORDER.validate_python(imports.get(db, job.subject_id).order)
    report = job.stage("Importing labels" if order.choices else "Undoing the import")
    try:
        carry_out(job.reading, job.publishing, job.subject_id, order, lambda _: None, report)
    except InputError as error:  # It quotes files and their names.
        job.fail("The import was refused.", str(error))


def list_pending(db: Transaction, project: ProjectRow) -> list[PendingImport]:
    ordered = select(ImportRow).where(ImportRow.project == project, ImportRow.order.is_not(None))
    found = [(row, imports.last_job(db, row)) for row in db.scalars(ordered.order_by(ImportRow.id))]
    return [
        PendingImport.of(
            row, job=jobs.describe(job, to_admin=True), is_undoing=bool(row.applied_at)
        )
        for row, job in found
        if job and job.state != "cancelled"
    ]


def _is_small(db: Transaction, row: ImportRow, order: Order) -> bool:
    if order.choices:
        labels = [x for file in imports.files_of(row, order.choices) for x in file.labels]
        videos, count = len({label.video for label in labels}), len(labels)
    else:
        sizes = select(func.count(), func.coalesce(func.sum(ImportPartRow.labels), 0))
        videos, count = db.execute(sizes.where(ImportPartRow.import_id == row.id)).one()
    return bool(row.undone_at) or (videos <= MOST_VIDEOS_AT_ONCE and count <= _MOST_LABELS_AT_ONCE)


def _start(db: Transaction, row: ImportRow, order: Order) -> JobRow:
    db.lock(row)
    if order.choices:
        imports.require_draft(row)
    if (job := imports.last_job(db, row)) and (job.state in UNFINISHED or row.undone_at):
        if row.order and _ORDER.validate_python(row.order).choices != order.choices:
            raise ConflictError("This import is being applied with other choices.")
        return job
    row.order = _ORDER.dump_python(order, mode="json")
    return jobs.enqueue(db, "import_labels", row.project_id, row.id)


def _run_here(installation: Installation, job_id: int) -> None:
    with installation.transaction() as db:
        lease = leases.take_over(db, job_id)
    if lease:
        job = HeldJob(installation, lease)
        with suppress(leases.LeaseLostError), job.failing_on_error():
            run(job)
