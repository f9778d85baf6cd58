"""Changing many rows while others work: prepare by reading, and then write in few statements."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, insert, select

from endoloop.kit.db import Base, Row, Transaction
from endoloop.kit.progress import Progress, ignore_progress

Result = TypeVar("Result")

_MOST_PARAMETERS = 1000


class Prepared(Generic[Result]):
    """Work on each of many rows, done without a lock, and done again where a row has changed.

    `states` gives, by id and in few statements, all that the work rests on.
    """

    def __init__(
        self,
        states: Callable[[Transaction], Mapping[int, object]],
        work: Callable[[Transaction, int], Result],
    ) -> None:
        self._states, self._work = states, work
        self._done: dict[int, tuple[object, Result]] = {}

    def catch_up(self, db: Transaction, report: Progress = ignore_progress) -> dict[int, Result]:
        """Call it while reading, again for what changed in that time, and last with the locks."""
        states, earlier, done = self._states(db), self._done, {}
        for row_id, state in states.items():
            is_current = row_id in earlier and earlier[row_id][0] == state
            done[row_id] = earlier[row_id] if is_current else (state, self._work(db, row_id))
            report(len(done) / len(states))
        self._done = done
        return {row_id: result for row_id, (_, result) in done.items()}


@contextmanager
def unlocked(db: Transaction) -> Iterator[None]:
    """For a request that has changed nothing yet: the block only reads, and holds up nobody."""
    db.commit()
    snapshot = {"isolation_level": "REPEATABLE READ"} if db.is_postgresql else {}
    db.connection(execution_options={"read_only": True, **snapshot})
    yield
    db.commit()


@contextmanager
def writing(db: Transaction) -> Iterator[None]:
    """Lets one that only reads store what it derived. It then reads on at a later moment."""
    reading = dict(db.connection().get_execution_options())
    if not reading.get("read_only"):
        yield
        return
    db.commit()
    latest = {"isolation_level": "READ COMMITTED"} if db.is_postgresql else {}
    db.connection(execution_options={"read_only": False, **latest})
    yield
    db.commit()
    db.connection(execution_options=reading)


@contextmanager
def in_turn(db: Transaction, lock: Lock) -> Iterator[None]:
    """One that only reads waits for the lock, and then sees what its last holder stored.

    One that writes does not wait, since the holder may be waiting for it.
    """
    reading = dict(db.connection().get_execution_options())
    if not reading.get("read_only"):
        yield
        return
    db.commit()
    with lock:
        db.connection(execution_options=reading)
        yield


def among(column: SQLColumnExpression[Any], ids: Collection[int]) -> ColumnElement[bool]:
    """Both databases limit a statement's parameters, so many ids are written into its text."""
    is_long = len(ids) > _MOST_PARAMETERS
    return column.in_(bindparam(None, list(ids), expanding=True, literal_execute=is_long))


def insert_all(db: Transaction, table: type[Base], rows: Sequence[Mapping[str, object]]) -> None:
    """Their ids ascend. All rows name the same columns."""
    if rows:
        db.execute(insert(table).execution_options(render_nulls=True), rows)


def lock_all(db: Transaction, table: type[Row], which: ColumnElement[bool]) -> None:
    """In the order of their ids, so that two callers cannot wait for each other."""
    db.execute(select(table.id).where(which).order_by(table.id).with_for_update(key_share=True))
