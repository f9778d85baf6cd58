"""Opening an installation: bringing its database up to this release, or checking that it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from endoloop.kit import keys
from endoloop.kit.bundled import MIGRATIONS, RELEASE
from endoloop.kit.db import Installation
from endoloop.kit.errors import EndoloopError
from endoloop.kit.identity import (
    InstallationRow,
    advice_on,
    mark_as_in_use,
    noun_of,
    pair_with_folder,
    require_own_folder,
)
from endoloop.kit.settings import Settings
from endoloop.kit.storage import open_storage

_NOT_PERMITTED = "42501"


def open_installation(settings: Settings) -> Installation:
    """Connect, and apply whatever migrations the database lacks."""
    with _explaining_folder_errors(settings):
        installation = Installation(settings)
        with migrating(installation) as connection:
            upgrade(connection)
            pair_with_folder(connection, installation.storage)
        mark_as_in_use(installation)
    return installation


def open_unchanged(settings: Settings) -> Installation:
    """Connect to an installation that exists, whichever release it is of."""
    with _explaining_folder_errors(settings):
        is_set_up = (storage := open_storage(settings)).exists(keys.INSTALLATION_ID)
    if not is_set_up:
        raise EndoloopError(
            f"{storage} is not a {noun_of(storage)} that `endoloop serve` has set up. "
            f"{advice_on(storage)}"
        )
    with _explaining_folder_errors(settings):
        mark_as_in_use(installation := Installation(settings))
    with connect(installation).execution_options(read_only=True) as connection:
        if revision_of(connection) is None:
            raise EndoloopError(
                f"{installation.engine.url} holds no installation. Check ENDOLOOP_DATABASE_URL."
            )
        require_own_folder(connection, installation.storage)
    return installation


def open_current(settings: Settings) -> Installation:
    """For a command beside the server: it sets up no installation, and changes no table."""
    installation = open_unchanged(settings)
    with connect(installation).execution_options(read_only=True) as connection:
        if (found := _known_revision_of(connection)) != revisions()[-1]:
            raise EndoloopError(
                f"{installation.engine.url} is of an earlier release (tables {found}) than this "
                f"Endoloop {RELEASE}. Upgrade the server first, or run `endoloop migrate`."
            )
    return installation


def require_same_release(installation: Installation) -> None:
    """A worker never migrates: it would change the tables under a running server."""
    with installation.transaction(read_only=True) as db:
        revision = revision_of(db.connection())
        release = db.scalar(sa.select(InstallationRow.server_release)) or RELEASE
    if (release, revision) != (RELEASE, revisions()[-1]):
        raise EndoloopError(
            f"This worker is of Endoloop {RELEASE} (tables {revisions()[-1]}), and the server of "
            f"{release} (tables {revision}). Install the same release on both, server first."
        )


def connect(installation: Installation) -> sa.Connection:
    try:
        connection = installation.engine.connect()
    except sa.exc.OperationalError as error:
        cause = str(error.orig).splitlines()[0]
        raise EndoloopError(f"Cannot open {installation.engine.url}: {cause}") from error
    if connection.dialect.name == "postgresql":
        _require_unicode(connection)
    return connection


def _require_unicode(connection: sa.Connection) -> None:
    """Another encoding would seem to work, until the first name that it cannot spell."""
    with connection.begin():
        encoding = connection.scalar(sa.text("SHOW server_encoding"))
    if encoding != "UTF8":
        connection.close()
        raise EndoloopError(
            f"{connection.engine.url} has the encoding {encoding}. Create the database with "
            "`createdb --encoding UTF8 --template template0`."
        )


@contextmanager
def migrating(installation: Installation) -> Iterator[sa.Connection]:
    """One transaction, in which tables may be changed."""
    with connect(installation) as connection:
        try:
            if connection.dialect.name == "sqlite":
                # SQLite alters a table by replacing it, which would delete the rows pointing to it.
                connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            with connection.begin():
                if connection.dialect.name == "postgresql":
                    # Two commands may start at the same moment.
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(1)))
                yield connection
        except sa.exc.ProgrammingError as error:
            if getattr(error.orig, "sqlstate", None) != _NOT_PERMITTED:
                raise
            raise EndoloopError(
                f"Cannot set up {installation.engine.url}: {str(error.orig).splitlines()[0]}. "
                "Its user has to own the database."
            ) from error
        finally:
            connection.invalidate()


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    _known_revision_of(connection)
    command.upgrade(alembic_config(connection), revision)


def _known_revision_of(connection: sa.Connection) -> str | None:
    if (found := revision_of(connection)) not in {None, *revisions()}:
        raise EndoloopError(
            f"{connection.engine.url} is of a later release (tables {found}) than this "
            f"Endoloop {RELEASE}. Install that release."
        )
    return found


def revision_of(connection: sa.Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


@cache
def revisions() -> list[str]:
    """Oldest first."""
    return [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()][::-1]


@contextmanager
def _explaining_folder_errors(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EndoloopError(
            f"Cannot use the data folder {settings.data_dir}: {error.strerror}."
        ) from error


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
