"""The endpoint's database: `endpoint.sqlite` in the data folder, or PostgreSQL for several replicas."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import Connection, Engine

from factwright_core.errors import InputError, refuse_newer
from factwright_serving.endpoint.state.errors import UnavailableError

P = ParamSpec("P")
T = TypeVar("T")

FORMAT = 4
FILE = "endpoint.sqlite"

_APPLICATION_ID = int.from_bytes(b"FcWe")
_THREADS = 8
_PATIENCE = 30
"""Seconds that a caller waits for the database, and that a transaction may hold a lock while it does nothing."""
_CONNECTION = {
    "connect_timeout": "5",
    "client_encoding": "utf8",
    "application_name": "factwright",
    "tcp_user_timeout": "15000",
    "keepalives_idle": "5",
    "keepalives_interval": "5",
}
"""A server whose machine is gone is noticed in seconds. The URL's own parameters win."""
_LOCK_OWNER = sa.text("INSERT INTO owners VALUES (:name) ON CONFLICT (name) DO UPDATE SET name = excluded.name")


class Database:
    """Transactions for one owner follow one another, on whichever replica. Nothing else is ever locked for long."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._threads = engine, ThreadPoolExecutor(_THREADS, "database")
        self._turns: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextlib.contextmanager
    def transaction(self, owner: str | None = None) -> Iterator[Connection]:
        try:
            with self._engine.begin() as db:
                if owner is not None:
                    lock_owner(db, owner)
                yield db
        except (sa.exc.DataError, sa.exc.IntegrityError):  # our own mistakes, which no waiting would mend
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            raise UnavailableError("database", getattr(error, "orig", error)) from None

    async def run(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A transaction that changes no check or job."""
        return await self._off_the_loop(None, asyncio.Lock(), lambda db: work(db, *args, **kwargs))

    async def change(
        self, owner: str, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """An owner's changes wait here, so that they hold no more than one of the threads."""
        return await self._off_the_loop(owner, self._turns[owner], lambda db: work(db, *args, **kwargs))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._engine.dispose()

    async def _off_the_loop(self, owner: str | None, turn: asyncio.Lock, work: Callable[[Connection], T]) -> T:
        def transact() -> T:
            with self.transaction(owner) as db:
                return work(db)

        try:
            async with asyncio.timeout(_PATIENCE), turn:
                return await asyncio.wrap_future(self._threads.submit(transact))
        except TimeoutError:
            raise UnavailableError("database", f"it has not answered in {_PATIENCE} seconds") from None


def lock_owner(db: Connection, owner: str) -> None:
    db.execute(_LOCK_OWNER, {"name": owner})


def open_sqlite(path: Path) -> Database:
    """The caller must be the folder's only user."""
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": _PATIENCE})

    @sa.event.listens_for(engine, "connect")
    def configure(raw: Any, _: object) -> None:
        raw.isolation_level = None  # the driver's own transactions leave out changes to tables
        if not raw.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
            raw.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")
        raw.execute("PRAGMA foreign_keys = ON")
        raw.execute("PRAGMA journal_size_limit = 16000000")  # one large upload would leave the log that size

    sa.event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN"))

    def prepare(db: Connection) -> None:
        if sa.inspect(db).get_table_names() and db.scalar(sa.text("PRAGMA application_id")) != _APPLICATION_ID:
            raise InputError(f"{path} is not an endpoint's database. Give another --data.")
        refuse_newer(path, db.scalar(sa.text("PRAGMA user_version")), FORMAT)
        if _migrate(db, path):
            db.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")

    cure = "Give --data a folder on a local disk that can be written, or restore a damaged file from a copy."
    return _opened(engine, prepare, str(path), cure)


def open_postgresql(address: str) -> Database:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("serve.database: write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")
    url = url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query})
    engine = sa.create_engine(url, pool_size=_THREADS, pool_pre_ping=True)
    name = f"serve.database ({url.host or 'localhost'}/{url.database or ''})"

    @sa.event.listens_for(engine, "begin")
    def limit(db: Connection) -> None:  # a replica that is cut off must not keep an owner locked
        db.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{_PATIENCE}s'")

    def prepare(db: Connection) -> None:
        db.execute(sa.select(sa.func.pg_advisory_xact_lock(_APPLICATION_ID)))  # replicas start together
        _migrate(db, name)

    cure = "Check the address and the password, and that the database exists and is Factwright's alone."
    return _opened(engine, prepare, name, cure)


def _opened(engine: Engine, prepare: Callable[[Connection], None], name: str, cure: str) -> Database:
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(engine.dispose)
        try:
            with engine.begin() as db:
                prepare(db)
        except sa.exc.DBAPIError as error:
            raise InputError(f"{name}: {str(error.orig).splitlines()[0].rstrip('.')}. {cure}") from None
        on_failure.pop_all()
    return Database(engine)


def _migrate(db: Connection, name: object) -> bool:
    """Says whether there was anything to do."""
    found = MigrationContext.configure(db).get_current_revision() or "0"
    if not found.isdecimal():
        raise InputError(f"{name} belongs to another program. Give Factwright a database of its own.")
    refuse_newer(name, int(found), FORMAT)
    if outdated := int(found) < FORMAT:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", f"{__package__}:migrations")
        command.upgrade(config, str(FORMAT))
    return outdated
