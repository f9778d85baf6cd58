"""Connections and transactions, alike on SQLite and PostgreSQL."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, BinaryIO, ClassVar, Literal, TypeVar

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from endoloop.kit.errors import DatabaseUnavailableError, NotFoundError, StorageUnavailableError
from endoloop.kit.folders import close_data_folder
from endoloop.kit.settings import Settings
from endoloop.kit.storage import Storage, open_storage

READING_TURNS, WRITING_TURNS = 12, 8
"""How many requests may have a transaction at once. Apart, so that no reader waits for a lock."""
_SPARE_CONNECTIONS = 10
"""For downloads, the audit log's thread, and a request's second transaction."""
_DISK_FULL_CODES = {"SQLITE_FULL", "53100"}
SQLITE_SEQUENCES = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))

logger = logging.getLogger(__name__)


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite forgets time zones, so both databases store plain UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {datetime: UtcDateTime, Literal: sa.String(32)}


class Row(Base):
    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now)

    @classmethod
    def __table_cls__(cls, *arguments: Any, **options: Any) -> sa.Table:
        # Ids name files and cached URLs, so SQLite may not hand out a deleted row's id again.
        return sa.Table(*arguments, sqlite_autoincrement=True, **options)


def reference(table: type[Row], *, cascade: bool = False, index: bool = False) -> Mapped[Any]:
    """A foreign key; with `cascade`, the row goes when the one that it points to does."""
    key = sa.ForeignKey(f"{table.__tablename__}.id", ondelete="CASCADE" if cascade else None)
    return mapped_column(key, index=index)


AnyRow = TypeVar("AnyRow", bound=Base)


class Transaction(Session):
    """One unit of work on an installation's rows and files."""

    def __init__(self, engine: sa.Engine, settings: Settings, storage: Storage) -> None:
        super().__init__(engine, expire_on_commit=False)
        self.settings = settings
        self.storage = storage
        self.after_commit: list[Callable[[], None]] = []

    def insert(self, row: AnyRow) -> AnyRow:
        """Add a row and give it its id."""
        self.add(row)
        self.flush()
        return row

    def reserve_ids(self, table: type[Row], count: int) -> list[int]:
        """For rows whose files are written first. Once this commits, no other row gets them."""
        name = table.__tablename__
        if self.is_postgresql:
            following = sa.select(sa.func.nextval(sa.func.pg_get_serial_sequence(name, "id")))
            return list(self.scalars(following.select_from(sa.func.generate_series(1, count))))
        own = SQLITE_SEQUENCES.update().filter_by(name=name)
        raised = own.values(seq=SQLITE_SEQUENCES.c.seq + count).returning(SQLITE_SEQUENCES.c.seq)
        if (last := self.scalar(raised)) is None:
            self.execute(SQLITE_SEQUENCES.insert().values(name=name, seq=(last := count)))
        return list(range(last - count + 1, last + 1))

    def lock(self, row: Row) -> None:
        """Wait for other transactions that locked this row, and see what they changed."""
        self.flush()
        try:
            self.refresh(row, with_for_update={"key_share": True, "of": type(row)})
        except sa.exc.InvalidRequestError as error:
            raise NotFoundError("This has been deleted meanwhile.") from error

    def clock(self) -> datetime:
        """For times that machines compare with each other's. SQLite serves only one machine."""
        if not self.is_postgresql:
            return now()
        moment: datetime = self.execute(sa.select(sa.func.clock_timestamp())).scalar_one()
        return moment.astimezone(UTC)

    def abort_if_silent(self, seconds: float) -> None:
        """Have the server end this transaction, and free its locks, if this process freezes."""
        if self.is_postgresql:
            limit = ("idle_in_transaction_session_timeout", f"{seconds * 1000:.0f}ms")
            self.execute(sa.select(sa.func.set_config(*limit, True)))

    @property
    def is_postgresql(self) -> bool:
        return self.get_bind().dialect.name == "postgresql"


class Installation:
    """The database and files that one set of settings names."""

    def __init__(self, settings: Settings) -> None:
        close_data_folder(settings.data_dir)
        self.settings = settings
        self.storage = open_storage(settings)
        self.use_lock: BinaryIO | None = None
        self.engine = _connect(sa.make_url(settings.database))
        self._reading = self.engine.execution_options(read_only=True)

    @contextmanager
    def transaction(self, *, read_only: bool = False) -> Iterator[Transaction]:
        engine = self._reading if read_only else self.engine
        if read_only and engine.dialect.name == "postgresql":
            # One snapshot, as on SQLite: else a job could be seen as done, without its results.
            engine = engine.execution_options(isolation_level="REPEATABLE READ")
        with (
            _explaining_outages(),
            self.storage.explaining_full_disk(),
            Transaction(engine, self.settings, self.storage) as db,
        ):
            yield db
            db.commit()
        for action in db.after_commit:
            with suppress(StorageUnavailableError):  # Logged, and the commit has succeeded.
                action()

    def purge_deleted_rows(self) -> bool:
        """Leave nothing of them in SQLite's files. False if a long transaction is in the way.

        `secure_delete` misses the copies that moving rows between pages leaves, and the log.
        """
        if self.engine.dialect.name != "sqlite":
            return True
        # Writers wait for as long as this waits for readers, so it soon gives up.
        connection = sqlite3.connect(str(self.engine.url.database), timeout=1, isolation_level=None)

        def empty_log() -> bool:
            is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not is_busy

        with closing(connection):
            try:
                return empty_log() and bool(connection.execute("VACUUM")) and empty_log()
            except sqlite3.OperationalError as error:
                logger.warning("The database could not be rewritten yet: %s", error)
                return False


@contextmanager
def _explaining_outages() -> Iterator[None]:
    try:
        yield
    except sa.exc.TimeoutError as error:
        raise DatabaseUnavailableError("The server is too busy. Try again in a moment.") from error
    except sa.exc.DBAPIError as error:
        if not (isinstance(error, sa.exc.OperationalError) or error.connection_invalidated):
            raise
        # Only the first line, since the others may quote what was being stored.
        logger.warning("The database failed", extra={"cause": str(error.orig).partition("\n")[0]})
        code = getattr(error.orig, "sqlite_errorname", None) or getattr(
            error.orig, "sqlstate", None
        )
        if code in _DISK_FULL_CODES:
            cause = "The database's disk is full. Nothing can be saved until an admin frees space."
        else:
            cause = "The database is not answering. Try again in a moment."
        raise DatabaseUnavailableError(cause) from error


def _connect(url: sa.URL) -> sa.Engine:
    pool = {"pool_size": READING_TURNS + WRITING_TURNS, "max_overflow": _SPARE_CONNECTIONS}
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query}),
            client_encoding="utf8",
            pool_pre_ping=True,
            **pool,
        )

    engine = sa.create_engine(url, connect_args={"timeout": 30, "isolation_level": None}, **pool)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        # SQLite has no row locks, and fails a reader that turns into a writer instead of waiting.
        read_only = connection.get_execution_options().get("read_only")
        connection.exec_driver_sql("BEGIN" if read_only else "BEGIN IMMEDIATE")

    return engine
