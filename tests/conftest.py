import gc
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from endoloop.cli.main import main

pytest_plugins = ["tests.support.fixtures", "tests.support.scheduling"]

# Tiny models gain nothing from threads, which stall each other beside servers and a browser.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

# Looking for garbage would be a quarter of the time of importing everything.
USUAL_THRESHOLDS = gc.get_threshold()
gc.set_threshold(10**6)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Else every full collection walks all that the tests have imported, torch included."""
    gc.freeze()
    gc.set_threshold(*USUAL_THRESHOLDS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI provides everything, so a skip there means that something went untested unnoticed."""
    report = yield
    if report.skipped and os.environ.get("ENDOLOOP_TEST_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skips are forbidden here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Else tiny encoders, here or in child processes, push the user's own out of ~/.cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("share")))
        yield


@pytest.fixture(scope="session")
def sample_data():
    if not (folder := os.environ.get("ENDOLOOP_SAMPLE_DATA")):
        pytest.skip("needs real footage: set ENDOLOOP_SAMPLE_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from tests.support.tiny_encoder import write_tiny_encoder

    return write_tiny_encoder(tmp_path_factory.mktemp("tiny-encoder"))


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def endoloop(capsys):
    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run
