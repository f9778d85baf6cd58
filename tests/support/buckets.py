"""A real S3 server on loopback, and installations that keep their files in it."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import httpx

from tests.support.api import wait_for
from tests.support.servers import free_port, listening, program, running, running_site

ACCESS_KEY, SECRET_KEY = "test-access-key", "test-secret-key"


@contextmanager
def running_minio(folder, port=None):
    """Yields the function that gives the settings of an empty place in its bucket."""
    port = port or free_port()
    endpoint = f"http://127.0.0.1:{port}"
    (folder / "drive/footage").mkdir(parents=True, exist_ok=True)  # It takes a folder as a bucket.
    variables = {
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_CI_CD": "on",  # Else it sets gigabytes of buffers aside.
        "HOME": str(folder),
    }
    command = [program("minio"), "server", folder / "drive", "--address", f"127.0.0.1:{port}"]

    def new_place():
        return {
            "storage_url": f"s3://footage/{uuid4().hex}",
            "storage_endpoint": endpoint,
            "storage_access_key": ACCESS_KEY,
            "storage_secret_key": SECRET_KEY,
        }

    with listening(port, *command, env=os.environ | variables, stdout=subprocess.DEVNULL):
        wait_for(lambda: httpx.get(f"{endpoint}/minio/health/cluster", trust_env=False).is_success)
        yield new_place


@contextmanager
def running_site_apart(backend, folder, **settings):
    """A server and a worker for each queue, each with a data folder of its own."""
    with running_minio(folder / "minio") as new_place, ExitStack() as stack:
        serve = running_site(backend, folder, "--no-worker", **settings, **new_place())
        site = stack.enter_context(serve)
        for queue in ("media", "model"):
            own = site.settings | {"data_dir": folder / queue}
            log = folder / f"{queue}.log"
            stack.enter_context(running("worker", "--queue", queue, log=log, **own))
        yield site
