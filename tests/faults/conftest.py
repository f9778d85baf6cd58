"""Two installations that all faults share, and the check with which every fault ends."""

import sys
from uuid import uuid4

import pytest
from sqlalchemy import select

from endoloop.surgical.labels.tables import LabelRow
from tests.faults.deployment import Deployment
from tests.faults.hosts import Disk, own_postgres, own_redis
from tests.support.api import wait_for
from tests.support.footage import numbered_pictures, write_video
from tests.support.servers import backends_of


@pytest.fixture(scope="package")
def footage(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("needs Linux, for its file leases")
    path = tmp_path_factory.mktemp("footage") / "plain.mp4"
    return write_video(path, numbered_pictures(120), fps=1)


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory, footage, tiny_encoder):
    with (
        Disk(tmp_path_factory.mktemp("embedded") / "disk") as disk,
        Deployment(disk, footage, tiny_encoder) as deployment,
    ):
        deployment.set_up()
        yield deployment


@pytest.fixture(scope="package")
def on_postgresql(tmp_path_factory, footage, tiny_encoder):
    folder = tmp_path_factory.mktemp("distributed")
    with (
        own_postgres() as postgres,
        own_redis(folder) as redis,
        Disk(folder / "disk") as disk,
        Deployment(disk, footage, tiny_encoder, postgres, redis) as deployment,
    ):
        deployment.set_up()
        yield deployment


@pytest.fixture(params=backends_of("faults"))
def site(request):
    site = request.getfixturevalue(f"on_{request.param}")
    site.revive()
    site.prepare_answer(uuid4())().raise_for_status()
    yield site
    expect_no_job_stuck(site)
    expect_no_job_published_twice(site)
    expect_no_answer_lost(site)
    assert [name for name, each in site.commands.items() if each.process.poll() is not None] == []


def expect_no_job_stuck(site):
    unfinished = "SELECT * FROM jobs WHERE state IN ('queued', 'running')"
    wait_for(lambda: site.sql(unfinished), lambda jobs: not jobs)
    wait_for(site.scratch_files, lambda names: not names)


def expect_no_job_published_twice(site):
    published = site.sql("SELECT job_id FROM publications ORDER BY job_id")
    assert published == site.sql("SELECT id FROM jobs WHERE state = 'done' ORDER BY id")
    rounds = "SELECT number FROM rounds JOIN jobs ON jobs.id = job_id WHERE state = 'done'"
    assert sorted(site.sql("SELECT version FROM models")) == sorted(site.sql(rounds))


def expect_no_answer_lost(site):
    with site.installation.transaction(read_only=True) as db:
        labels = db.scalars(select(LabelRow).filter_by(source="answered", retracted_at=None))
        stored = [(label.batch, label.phase_id) for label in labels]
    assert sorted(stored) == sorted(site.acknowledged.items())
