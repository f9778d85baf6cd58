"""What recording a release's data folder and opening it again share."""

from contextlib import chdir, contextmanager
from hashlib import sha256
from pathlib import Path

from fastapi.testclient import TestClient

from endoloop.app import create_app
from endoloop.kit.migrate import open_installation
from endoloop.kit.settings import Settings
from tests.support.api import Api

STORED = Path(__file__).with_name("stored")


@contextmanager
def opened(folder, data_dir="data", database_url=None):
    """The installation, and a client that is not signed in."""
    # Models store the encoder's path, and features are kept apart by their precision.
    with chdir(folder):
        installation = open_installation(
            Settings(
                data_dir=data_dir,
                database_url=database_url,
                broker_url=None,
                encoder="encoder",
                precision="float32",
                reserve_bytes=0,
            )
        )
        app = create_app(installation)
        yield installation, Api(lambda: TestClient(app, base_url="http://testserver/api/v1"))
        installation.engine.dispose()


def reply_to(client, path):
    response = client.http.get(path)
    assert response.is_success, f"{path}: {response.text}"
    if response.headers["Content-Type"] == "application/json":
        return response.json()
    return sha256(response.content).hexdigest()
