"""Copies a data folder into a database and a bucket. The folder stays as it is, and a repeat adds what is missing."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, insert, select

from factwright_core.errors import FactwrightError, InputError
from factwright_core.settings.sections import ServeSettings
from factwright_serving.endpoint.state import checks, database, jobs, opening, replicas, tables
from factwright_serving.endpoint.state.bucket import Bucket
from factwright_serving.endpoint.state.database import Database
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.folders import CHECKS

_ROWS_AT_ONCE = 100


class Moved(NamedTuple):
    checks: int
    jobs: int


def move(settings: ServeSettings) -> Moved:
    """What was added. Replicas may be running on the database."""
    folder = settings.folder
    if not (settings.database and settings.storage):
        raise InputError("Say where the data is to go: set serve.database and serve.storage.")
    if not opening.database_of(folder).is_file():
        raise InputError(f"{folder} has no {database.FILE}. Give the folder that `factwright serve` used.")
    bucket = Bucket(settings.storage)
    try:
        with _copy_of(folder) as source, contextlib.closing(database.open_postgresql(settings.database)) as target:
            with source.transaction() as db:
                owners = checks.owners(db)
            moved = [_move_owner(owner, source, target, folder / CHECKS, bucket) for owner in owners]
    except UnavailableError as error:
        raise FactwrightError(f"The move was cut short: {error.cause}. Repeat the command.") from None
    return Moved(sum(x.checks for x in moved), sum(x.jobs for x in moved))


@contextlib.contextmanager
def _copy_of(folder: Path) -> Iterator[Database]:
    """In today's format, so that the release that wrote the folder can still open it."""
    with opening.locked(folder), tempfile.TemporaryDirectory(prefix="factwright-") as scratch:
        for file in folder.glob(f"{database.FILE}*"):
            shutil.copyfile(file, Path(scratch, file.name))
        with contextlib.closing(database.open_sqlite(Path(scratch, database.FILE))) as copy:
            replicas.retire_all(copy)
            yield copy


def _move_owner(owner: str, source: Database, target: Database, folders: Path, bucket: Bucket) -> Moved:
    """Folders go first, and then all rows in one transaction, so that no job is ever there in part."""
    own_checks, own_jobs = (select(x.c.id).where(x.c.owner == owner) for x in (tables.checks, tables.jobs))
    with target.transaction() as db:
        there = set(db.scalars(own_checks))
    with source.transaction() as old:
        wanted = (x for x in old.scalars(own_checks).all() if x not in there and (folders / x).is_dir())
        saved = {check: bucket.upload(check, folders / check) for check in wanted}
        with target.transaction(owner) as new:
            had_checks, had_jobs = set(new.scalars(own_checks)), set(new.scalars(own_jobs))
            new_checks = [x for x in old.scalars(own_checks) if x not in had_checks]
            new_jobs = [x for x in old.scalars(own_jobs) if x not in had_jobs]
            for rows in _rows(old, tables.checks, "id", new_checks):
                new.execute(insert(tables.checks), [row | {"saved": saved.get(row["id"])} for row in rows])
            for table, column, ids in (
                *((x, "check_id", new_checks) for x in (tables.requests, tables.results, tables.summaries)),
                *((tables.jobs, "id", new_jobs), (tables.items, "job", new_jobs)),
            ):
                for rows in _rows(old, table, column, ids):
                    new.execute(insert(table), rows)
            _copy_keys(old, new, owner)
            checks.removed(new, set(checks.to_remove(new, None)).intersection(new_checks))  # they are back
            for check in new.scalars(
                jobs.AWAITED.where(tables.items.c.check_id.in_(own_checks.where(~checks.OPEN)))
            ).all():
                jobs.deliver(new, check)  # it has ended here since an earlier move
            dropped = checks.drop_unwanted(new, tables.checks.c.owner == owner)  # cancelled since an earlier move
    return Moved(len(new_checks) - len(dropped), len(new_jobs))


def _rows(db: Connection, table: Table, column: str, ids: list[str]) -> Iterator[list[dict[str, Any]]]:
    size = 1 if table is tables.requests else _ROWS_AT_ONCE  # a request may hold a video
    for start in range(0, len(ids), size):
        found = db.execute(select(table).where(table.c[column].in_(ids[start : start + size])))
        if rows := [dict(row) for row in found.mappings()]:
            yield rows


def _copy_keys(old: Connection, new: Connection, owner: str) -> None:
    """A key that the database has already keeps its meaning."""
    own = select(tables.idempotency_keys).filter_by(owner=owner)
    used = {row.name for row in new.execute(own)}
    if rows := [dict(row) for row in old.execute(own).mappings() if row.name not in used]:
        new.execute(insert(tables.idempotency_keys), rows)
