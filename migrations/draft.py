"""Draft the migration from the last one to today's tables: `python migrations/draft.py MESSAGE`."""

import sys
import tempfile
from pathlib import Path

from alembic import command

from endoloop.app import create_app
from endoloop.kit.bundled import MIGRATIONS
from endoloop.kit.db import Installation
from endoloop.kit.migrate import alembic_config, migrating, upgrade
from endoloop.kit.settings import Settings

with tempfile.TemporaryDirectory() as folder:
    installation = Installation(Settings(data_dir=Path(folder), database_url=None))
    create_app(installation)  # Imports every table.
    number = len(list(MIGRATIONS.glob("versions/*.py"))) + 1
    with migrating(installation) as connection:
        upgrade(connection)
        config = alembic_config(connection)
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04d}")
