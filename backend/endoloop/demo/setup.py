"""The demo's two projects. Only the footage is made up: all else is the real pipeline's work."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from endoloop.core.accounts import service as accounts
from endoloop.core.accounts.passwords import hash_password
from endoloop.core.accounts.schemas import NewUser
from endoloop.core.accounts.tables import Role, UserRow
from endoloop.core.exchange.applying import import_files
from endoloop.core.jobs.tables import UNFINISHED, JobRow
from endoloop.core.projects import service as projects
from endoloop.core.projects.schemas import NewProject
from endoloop.core.training.rounds.schemas import NewRound
from endoloop.core.training.rounds.service import queue_round
from endoloop.core.videos.local_files import add_local_file
from endoloop.core.videos.schemas import VideoDetails
from endoloop.core.videos.tables import Split
from endoloop.demo.footage.operation import write_operation
from endoloop.demo.footage.study import write_study
from endoloop.kit import keys
from endoloop.kit.db import Installation, now
from endoloop.kit.errors import ConflictError, EndoloopError
from endoloop.surgical.phases import presets

ROLES: tuple[Role, ...] = ("admin", "surgeon", "physician")
SURGICAL = "Cholecystectomy (generated footage)"
CAPSULE = "Capsule studies (generated footage)"

_OPERATION_SECONDS, _STUDY_FRAMES = 70, 80
_USERS = [NewUser(username=role, name=f"Demo {role}", role=role) for role in ROLES]


@dataclass(frozen=True)
class _Sample:
    number: int
    split: Split
    labelled: bool


_SAMPLES = [
    _Sample(1, "train", labelled=True),
    _Sample(2, "train", labelled=True),
    _Sample(3, "validation", labelled=True),
    _Sample(4, "train", labelled=False),
]


def set_up_demo(installation: Installation, say: Callable[[str], None]) -> tuple[list[str], str]:
    """Needs a running worker. Returns the usernames and a password that is new at each start."""
    if not installation.storage.exists(keys.DEMO_READY):
        _create_accounts_and_projects(installation)
        say("Generating footage…")
        with installation.storage.scratch() as folder:
            phase_files = _add_operations(installation, folder)
            findings = _add_studies(installation, folder)
        say("Decoding and encoding it (the first run downloads DINOv2-S)…")
        _wait_for_jobs(installation)
        say("Training both models…")
        _import_and_train(installation, phase_files, findings)
        _wait_for_jobs(installation)
        installation.storage.write_bytes(keys.DEMO_READY, b"")

    password = secrets.token_hex(6)
    password_hash = hash_password(password)
    with installation.transaction() as db:
        for user in db.scalars(select(UserRow).where(UserRow.username.in_(ROLES))).all():
            accounts.reset_password(db, user, password_hash)
    return list(ROLES), password


def _create_accounts_and_projects(installation: Installation) -> None:
    with installation.transaction() as db:
        if names := set(db.scalars(select(UserRow.name))):
            is_demo = names == {user.name for user in _USERS}
            raise ConflictError(
                f"{db.settings.data_dir} holds a demo that was cut off. Delete it and start again."
                if is_demo
                else f"{db.settings.data_dir} holds other data. Give the demo another --data-dir."
            )
        _, surgeon, physician = (accounts.create_user(db, user) for user in _USERS)
        surgical = NewProject(
            name=SURGICAL, kind="surgical", phases=presets.CHOLEC80, member_ids=[surgeon.id]
        )
        projects.create_project(db, surgical)
        projects.create_project(
            db, NewProject(name=CAPSULE, kind="capsule", member_ids=[physician.id])
        )


def _add_operations(installation: Installation, folder: Path) -> list[tuple[str, bytes]]:
    phase_files = []
    for sample in _SAMPLES:
        path = folder / f"operation{sample.number}.mp4"
        runs = write_operation(path, _OPERATION_SECONDS, seed=sample.number)
        add_local_file(installation, SURGICAL, _details(path, sample), path)
        rows = [
            f"{frame}\t{presets.CHOLEC80[phase].name}\n"
            for start, end, phase in runs
            for frame in range(start, end)
        ]
        if sample.labelled:
            phase_files.append(
                (f"{path.stem}-phase.txt", "".join(["Frame\tPhase\n", *rows]).encode())
            )
    return phase_files


def _add_studies(installation: Installation, folder: Path) -> bytes:
    rows = ["study,start_frame,end_frame,finding\n"]
    for sample in _SAMPLES:
        path = folder / f"study{sample.number}"
        lesions = write_study(path, _STUDY_FRAMES, seed=sample.number)
        add_local_file(installation, CAPSULE, _details(path, sample), path)
        if sample.labelled:
            rows += [f"{path.name},{start},{end},Angiectasia\n" for start, end in lesions]
    return "".join(rows).encode()


def _details(path: Path, sample: _Sample) -> VideoDetails:
    return VideoDetails(
        name=path.stem,
        patient_code=f"DEMO-{sample.number}",
        recorded_on=now().date() - timedelta(days=len(_SAMPLES) - sample.number),
        device="Generated",
        split=sample.split,
        release=True,
    )


def _import_and_train(
    installation: Installation, phase_files: list[tuple[str, bytes]], findings: bytes
) -> None:
    with installation.transaction() as db:
        admin = db.scalars(select(UserRow).where(UserRow.role == "admin")).one()
        surgical = projects.get_project_called(db, SURGICAL)
        capsule = projects.get_project_called(db, CAPSULE)
        import_files(db, surgical, phase_files, by=admin)
        import_files(db, capsule, [("findings.csv", findings)], complete=True, by=admin)
        for project in (surgical, capsule):
            queue_round(db, project, NewRound(budget=8), "quick", by=admin)


def _wait_for_jobs(installation: Installation) -> None:
    while True:
        with installation.transaction(read_only=True) as db:
            jobs = db.scalars(select(JobRow)).all()
        for job in jobs:
            if job.failure:
                raise EndoloopError(
                    f"{job.failure}\nThen delete {installation.settings.data_dir} and start again."
                )
        if not any(job.state in UNFINISHED for job in jobs):
            return
        time.sleep(0.25)
