"""`endoloop openapi`"""

import json
import tempfile
from pathlib import Path


def openapi() -> None:
    """Print the HTTP API's OpenAPI description."""
    from endoloop.app import create_app
    from endoloop.kit.db import Installation
    from endoloop.kit.settings import Settings

    with tempfile.TemporaryDirectory() as folder:
        app = create_app(
            Installation(Settings(data_dir=Path(folder), database_url=None, storage_url=None))
        )
        print(json.dumps(app.openapi(), indent=2))
