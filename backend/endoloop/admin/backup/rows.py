"""Tables as JSON lines that both databases read alike.

Tables are reflected, not imported: a backup may be of any revision.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.schema import AddConstraint, DropConstraint

from endoloop.admin.backup.manifest import TableContent, checksum
from endoloop.kit.db import SQLITE_SEQUENCES
from endoloop.kit.errors import InputError
from endoloop.kit.storage import flush_to_disk

_BATCH = 1000


def reflect(connection: sa.Connection) -> list[sa.Table]:
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return [table for name, table in metadata.tables.items() if name != "alembic_version"]


def dump(connection: sa.Connection, table: sa.Table, path: Path) -> TableContent:
    # As text, JSON's null and SQL's stay apart.
    columns = [
        sa.cast(column, sa.Text).label(column.name) if isinstance(column.type, sa.JSON) else column
        for column in table.columns
    ]
    every_row = sa.select(*columns).order_by(*table.primary_key).execution_options(yield_per=_BATCH)
    rows = 0
    with path.open("w", encoding="ascii") as file:
        for row in connection.execute(every_row).mappings():
            file.write(json.dumps(dict(row), default=_as_text, sort_keys=True) + "\n")
            rows += 1
    flush_to_disk(path)
    size, last_id = path.stat().st_size, _last_id(connection, table)
    return TableContent(size=size, sha256=checksum(path), rows=rows, last_id=last_id)


def load(connection: sa.Connection, table: sa.Table, path: Path, last_id: int | None) -> None:
    columns = [
        sa.column(column.name, None if isinstance(column.type, sa.JSON) else column.type)
        for column in table.columns
    ]
    insert = sa.table(table.name, *columns).insert()
    with path.open(encoding="ascii") as file:
        while lines := list(islice(file, _BATCH)):
            rows = [
                {name: _from_text(value, table.c[name].type) for name, value in row.items()}
                for row in map(json.loads, lines)
            ]
            connection.execute(insert, rows)
    if last_id:
        _continue_ids_after(connection, table, last_id)


@contextmanager
def references_checked_last(
    connection: sa.Connection, tables: Sequence[sa.Table]
) -> Iterator[None]:
    """A row may point to a later one, even in its own table. SQLite's checks must be off."""
    is_sqlite = connection.dialect.name == "sqlite"
    keys = [] if is_sqlite else [key for table in tables for key in table.foreign_key_constraints]
    for key in keys:
        connection.execute(DropConstraint(key))
    yield
    for key in keys:
        connection.execute(AddConstraint(key))
    if is_sqlite and (broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
        raise InputError(f"The backup's table {broken.table} points to a row that it lacks.")


def _as_text(value: date | UUID | bytes) -> str:
    if isinstance(value, date):
        return value.isoformat()
    # SQLite keeps a UUID as these 32 digits.
    return value.hex if isinstance(value, UUID) else b64encode(value).decode()


def _from_text(value: Any, kind: sa.types.TypeEngine[Any]) -> object:
    if value is None:
        return None
    match kind:
        case sa.DateTime():
            return datetime.fromisoformat(value)
        case sa.Date():
            return date.fromisoformat(value)
        case sa.Uuid():
            return UUID(value)
        case sa.LargeBinary():
            return b64decode(value)
    return value


def _last_id(connection: sa.Connection, table: sa.Table) -> int | None:
    last_id: int | None = None
    if connection.dialect.name == "sqlite":
        last_id = connection.scalar(sa.select(SQLITE_SEQUENCES.c.seq).filter_by(name=table.name))
    elif "id" in table.c:
        last_id = connection.scalar(sa.select(sa.func.pg_sequence_last_value(_sequence_of(table))))
    return last_id


def _continue_ids_after(connection: sa.Connection, table: sa.Table, last_id: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(SQLITE_SEQUENCES.delete().filter_by(name=table.name))
        connection.execute(SQLITE_SEQUENCES.insert().values(name=table.name, seq=last_id))
    else:
        connection.execute(sa.select(sa.func.setval(_sequence_of(table), last_id)))


def _sequence_of(table: sa.Table) -> sa.ColumnElement[Any]:
    return sa.func.pg_get_serial_sequence(table.name, "id")
