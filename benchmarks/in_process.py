"""An installation of its own, whose jobs run in the benchmark's process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import select

from endoloop.core.accounts.schemas import NewUser
from endoloop.core.accounts.service import create_user
from endoloop.core.accounts.tables import UserRow
from endoloop.core.jobs import leases
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.schemas import NewProject
from endoloop.core.projects.service import create_project, get_project_called
from endoloop.core.training.rounds.schemas import NewRound
from endoloop.core.training.rounds.service import start_round
from endoloop.kit.db import Installation
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from endoloop_worker.runtime.execution import perform


@contextmanager
def installation_with(project: NewProject, **settings: Any) -> Iterator[Installation]:
    with TemporaryDirectory() as folder:
        installation = open_installation(
            Settings(data_dir=Path(folder), database_url=None, broker_url=None, **settings)
        )
        with installation.transaction() as db:
            create_user(db, NewUser(username="admin", name="Admin", role="admin"))
            create_project(db, project)
        yield installation


def run_jobs(installation: Installation) -> None:
    while True:
        with installation.transaction() as db:
            if failure := db.scalar(select(JobRow.failure).where(JobRow.state == "failed")):
                raise RuntimeError(failure)
            job_id = db.scalar(
                select(JobRow.id).where(JobRow.state == "queued").order_by(JobRow.id)
            )
            lease = leases.claim(db, job_id) if job_id else None
        if lease is None:
            return
        perform(installation, lease)


def run_round(installation: Installation, project_name: str) -> int:
    """With the default settings. Returns its id."""
    with installation.transaction() as db:
        project, admin = get_project_called(db, project_name), db.scalars(select(UserRow)).one()
        round_id = start_round(db, project, NewRound(), by=admin).id
    run_jobs(installation)
    return round_id
