"""`endoloop serve`, `worker` and `demo` as processes."""

import signal

import pytest

from tests.support.api import wait_for
from tests.support.servers import BACKENDS, running, running_site


@pytest.mark.parametrize("backend", BACKENDS)
def test_work_waits_for_a_worker_and_ctrl_c_leaves_nothing(backend, tmp_path, plain_video):
    with running_site(backend, tmp_path, "--no-worker") as site:
        admin = site.admin
        assert admin.get("/workers/online") == {"media": 0, "model": 0}
        video = admin.add_video(admin.new_project("surgical"), plain_video)
        with running(
            "worker", "--queue", "media", log=tmp_path / "worker", **site.settings
        ) as worker:
            wait_for(lambda: admin.get(f"/videos/{video['id']}")["frames"])
            assert admin.get("/workers/online") == {"media": 1, "model": 0}
            worker.signal_all(signal.SIGINT)
            worker.wait_until_gone()
            assert worker.process.returncode == 0
        assert admin.get("/workers/online") == {"media": 0, "model": 0}
