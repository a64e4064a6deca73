"""Opens what the settings name: a data folder that one server owns, or a database and a bucket that several share."""

import contextlib
import itertools
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from factwright_core.errors import InputError
from factwright_core.settings.sections import ServeSettings
from factwright_serving.endpoint.state import database, replicas
from factwright_serving.endpoint.state.bucket import Bucket
from factwright_serving.endpoint.state.database import Database
from factwright_serving.endpoint.state.folders import CHECKS, Folders
from factwright_serving.endpoint.state.tables import new_id


@dataclass(frozen=True)
class State:
    database: Database
    folders: Folders
    replica: str = field(default_factory=new_id)
    """This one's id, which is new at every start."""


def verify(settings: ServeSettings) -> None:
    if bool(settings.database) != bool(settings.storage):
        raise InputError("Replicas share both jobs and records. Set serve.database and serve.storage, or neither.")
    if settings.replicas > 1 and not settings.database:
        raise InputError(
            "serve.replicas: a data folder has one server. For more, set serve.database and serve.storage."
        )


@contextlib.contextmanager
def open_state(settings: ServeSettings) -> Iterator[State]:
    verify(settings)
    if settings.database and settings.storage:
        bucket = Bucket(settings.storage)
        with _workplace(settings.folder) as own, contextlib.closing(database.open_postgresql(settings.database)) as db:
            yield State(db, Folders(own, bucket))
    else:
        with locked(settings.folder), contextlib.closing(database.open_sqlite(database_of(settings.folder))) as db:
            replicas.retire_all(db)
            yield State(db, Folders(settings.folder, None))


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """No other server may use the folder until the block ends."""
    if (lock := _lock(folder, ".lock")) is None:
        raise InputError(f"{folder} is in use by another server. Stop it, or give another --data.")
    try:
        yield
    finally:
        lock.release()


def database_of(folder: Path) -> Path:
    path = folder / database.FILE
    if not (path.exists() and path.stat().st_size) and any((folder / CHECKS).glob("*")):
        raise InputError(
            f"{folder} has checks, but {path.name} is missing or empty. Restore it, or give another --data."
        )
    return path


@contextlib.contextmanager
def _workplace(folder: Path) -> Iterator[Path]:
    """Replicas on one machine may have the same data folder. Each takes the first free place in it."""
    number, lock = next((n, lock) for n in itertools.count() if (lock := _lock(folder, f".replica-{n}.lock")))
    shutil.rmtree(own := folder / f"replica-{number}", ignore_errors=True)
    try:
        yield own
    finally:
        shutil.rmtree(own, ignore_errors=True)
        lock.release()


def _lock(folder: Path, name: str) -> filelock.BaseFileLock | None:
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (lock := filelock.FileLock(folder / name, blocking=False, thread_local=False)).acquire()
    except filelock.Timeout:
        return None
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Give --data a folder that can be written.") from None
    return lock
