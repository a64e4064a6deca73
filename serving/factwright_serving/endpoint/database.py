"""`endpoint.sqlite`: its format, and its one holder."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import filelock

from factwright_core.errors import InputError, refuse_newer

FORMAT = 1
FILE = "endpoint.sqlite"

_APPLICATION_ID = int.from_bytes(b"FcWe")
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE checks (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, fingerprint TEXT NOT NULL, deadline REAL, setup TEXT NOT NULL,
    status TEXT NOT NULL, crashes INTEGER NOT NULL DEFAULT 0, created REAL NOT NULL, ended REAL, record TEXT
);
CREATE INDEX checks_by_question ON checks (owner, fingerprint);
CREATE INDEX checks_by_status ON checks (status, owner);
CREATE TABLE orders (check_id TEXT PRIMARY KEY REFERENCES checks ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE results (check_id TEXT PRIMARY KEY REFERENCES checks ON DELETE CASCADE, json BLOB NOT NULL);
CREATE TABLE jobs (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, created REAL NOT NULL, cancelled INTEGER NOT NULL DEFAULT 0, ended REAL
);
CREATE TABLE items (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, position INTEGER NOT NULL, check_id TEXT NOT NULL,
    claim TEXT NOT NULL, turn INTEGER, PRIMARY KEY (job, position)
);
CREATE INDEX items_by_check ON items (check_id);
CREATE TABLE tickets (
    owner TEXT NOT NULL, name TEXT NOT NULL, request TEXT NOT NULL,
    check_id TEXT REFERENCES checks ON DELETE CASCADE, job TEXT REFERENCES jobs ON DELETE CASCADE,
    PRIMARY KEY (owner, name)
);
CREATE INDEX tickets_by_check ON tickets (check_id);
CREATE INDEX tickets_by_job ON tickets (job);
CREATE VIEW awaited AS
    SELECT check_id, owner FROM jobs JOIN items ON items.job = jobs.id WHERE jobs.ended IS NULL AND turn IS NULL;
CREATE INDEX open_jobs ON jobs (owner) WHERE ended IS NULL;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextlib.contextmanager
def open_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """No other server may use the folder until the block ends."""
    with contextlib.ExitStack() as held:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(folder / ".lock", blocking=False, thread_local=False))
            # The web app reads from other threads, and cached statements are not safe between them.
            db = sqlite3.connect(folder / FILE, check_same_thread=False, cached_statements=0)
            held.callback(db.close)
            _prepare(db, folder / FILE)
        except filelock.Timeout:
            raise InputError(f"{folder} is in use by another server. Stop it, or give another --data.") from None
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(f"{folder}: {error}. Give --data a folder on a local disk that can be written.") from None
        yield db


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    if not db.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
        db.executescript(_SCHEMA)
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise InputError(f"{path} is not an endpoint's database. Give another --data.")
    refuse_newer(path, db.execute("PRAGMA user_version").fetchone()[0], FORMAT)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA journal_size_limit = 16000000")  # one large upload would leave the log that size
