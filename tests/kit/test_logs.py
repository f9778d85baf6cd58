"""Every way by which a name could reach a log. test_compose.py reads those of real services."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import logging, multiprocessing, sys, threading, warnings
import sqlalchemy as sa
from endoloop.kit.logs import configure_logs, logged_process
from endoloop.kit.settings import Settings

name, ours = sys.argv[1], logging.getLogger("endoloop.test")
configure_logs(Settings())

def fail():
    raise ValueError(name)

def fail_as_a_job():
    with logged_process(Settings(), job_id=7):
        fail()

class Stubborn:
    def __del__(self):
        fail()

ours.info("Video %d, %s, failed: %s", 12, name, FileNotFoundError(2, "Not found", name))
ours.info("%d is no number", name)
try:
    try:
        sa.create_engine("sqlite://").connect().execute(sa.text("SELECT x, :n"), {"n": name})
    except Exception as error:
        raise ExceptionGroup(name, [error])
except Exception:
    ours.exception("A query failed", extra={"video_id": 12})
logging.getLogger("celery.app.trace").error("Task %(id)s: %(exc)s", {"id": 3, "exc": name},
    extra={"data": name})
logging.getLogger("uvicorn.error").error(ValueError(name))
logging.getLogger("PIL").warning(f"Cannot read {name}")
warnings.warn(name)
Stubborn()
for runner in (
    threading.Thread(target=fail),
    multiprocessing.get_context("fork").Process(target=fail_as_a_job),
):
    runner.start()
    runner.join()
fail()
"""


def log_of_script(monkeypatch, log_format):
    monkeypatch.setenv("ENDOLOOP_LOG_FORMAT", log_format)
    command = [sys.executable, "-c", SCRIPT, "Mustermann"]
    return subprocess.run(command, capture_output=True, text=True).stderr


@pytest.mark.parametrize("log_format", ["", "text"])
def test_failures_are_logged_without_what_they_quote(monkeypatch, log_format):
    log = log_of_script(monkeypatch, log_format)
    assert "Mustermann" not in log
    assert "failed: FileNotFoundError (ENOENT)" in log
    assert "caused by OperationalError (SQLITE_ERROR)" in log
    assert log.count("Uncaught exception") == 4
    assert log.count("Message withheld") == 2
    assert "UserWarning" in log
    if not log_format:
        *_, job, last = map(json.loads, log.splitlines())
        assert (job["job_id"], job["level"]) == (7, "error")
        assert last["exception"].startswith("ValueError\n")
        assert last["exception"].endswith("in fail")
