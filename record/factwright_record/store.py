"""`trace.sqlite`: a run's settings, claims, spans and results. docs/record.md describes the format."""

import contextlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Result
from factwright_core.errors import InputError, RecordError, refuse_newer
from factwright_core.messages import wire
from factwright_core.messages.journal import Blob, Commit, Span, Spend

T = TypeVar("T")

FORMAT = 1
FILE = "trace.sqlite"
DOSSIER, STARTING_POINT, SETUP, PIPELINE = "dossier", "opening", "setup", "pipeline"
"""The names of a claim's notes."""
INHERITED = "factwright.inherited"
"""The attribute of a span that was copied from a parent run."""
OWN = f"""json_extract(attributes, '$."{INHERITED}"') IS NULL"""
OUTRUN = "an earlier answer stands"

_APPLICATION_ID = int.from_bytes(b"FcWr")
_SCHEMA = f"""
BEGIN;
CREATE TABLE meta (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE claims (id TEXT PRIMARY KEY, position INTEGER NOT NULL, json TEXT NOT NULL);
CREATE TABLE results (claim TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE notes (claim TEXT, name TEXT, body TEXT NOT NULL, PRIMARY KEY (claim, name));
CREATE TABLE spans (
    span_id TEXT PRIMARY KEY, trace_id TEXT NOT NULL, parent_id TEXT, claim TEXT NOT NULL, name TEXT NOT NULL,
    start_ns INTEGER NOT NULL, end_ns INTEGER NOT NULL, error TEXT, attributes TEXT NOT NULL,
    key TEXT, request TEXT, response TEXT
);
CREATE UNIQUE INDEX effects ON spans (key) WHERE key IS NOT NULL AND error IS NULL;
CREATE INDEX spans_by_claim ON spans (claim);
CREATE TABLE spend (
    claim TEXT PRIMARY KEY, calls INTEGER, input_tokens INTEGER, output_tokens INTEGER, cost REAL,
    searches INTEGER, fetches INTEGER
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_ADD_SPEND = """
INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    calls = calls + excluded.calls, input_tokens = input_tokens + excluded.input_tokens,
    output_tokens = output_tokens + excluded.output_tokens, cost = coalesce(cost + excluded.cost, cost, excluded.cost),
    searches = searches + excluded.searches, fetches = fetches + excluded.fetches
"""


class DamagedRecordError(InputError):
    def __init__(self, folder: Path, why: object) -> None:
        super().__init__(
            f"{folder / FILE} is damaged: {why}. Restore it from a copy, with any {FILE}-wal that lay beside it, "
            "or begin again with another --out. The files beside it have not been touched."
        )


class Store:
    def __init__(self, folder: Path, *, create: bool = False, small: bool = False) -> None:
        """Large pages are written a quarter faster, but would be most of a record that stays `small`."""
        self.path, path = folder, folder / FILE
        if not create and not path.is_file():
            raise InputError(f"{folder} is not a run: it has no {FILE}. Give a folder that --out made.")
        # An empty file is also how a new record begins, but then nothing has been written beside it.
        if (
            path.is_file()
            and not path.stat().st_size
            and (not create or any(x.stat().st_size for x in folder.glob("*.jsonl")))
        ):
            raise DamagedRecordError(folder, "it is empty, as after a failed copy")
        try:
            self._db = sqlite3.connect(
                self._address(path), timeout=60, isolation_level=None, check_same_thread=False, uri=True
            )
            self._open(path, create, 4096 if small else 16384)
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                raise DamagedRecordError(folder, error) from None
            raise InputError(f"{path}: {error}. Is it a run's record, on a disk that can be written?") from None

    def _address(self, path: Path) -> str:
        return path.absolute().as_uri()

    def _open(self, path: Path, create: bool, page_size: int) -> None:
        if create and not self._db.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
            self._db.execute(f"PRAGMA page_size = {page_size}")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(_SCHEMA)
        if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError(f"{path} is not a Factwright record. Choose another folder.")
        refuse_newer(path, self._one("PRAGMA user_version")[0], FORMAT)

    def close(self) -> None:
        self._db.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def meta(self, name: str, kind: type[T]) -> T | None:
        return self._decoded("SELECT json FROM meta WHERE name = ?", name, kind)

    def put_meta(self, name: str, value: object) -> None:
        self._db.execute("REPLACE INTO meta VALUES (?, ?)", (name, _json(value)))

    def ids(self, offset: int = 0, limit: int = -1) -> list[str]:
        """In input order."""
        return [key for (key,) in self._all("SELECT id FROM claims ORDER BY position LIMIT ? OFFSET ?", limit, offset)]

    def claim(self, key: str) -> Claim | None:
        return self._decoded("SELECT json FROM claims WHERE id = ?", key, Claim)

    def claims(self) -> list[Claim]:
        return list(filter(None, map(self.claim, self.ids())))

    def put_claims(self, claims: Iterable[Claim]) -> None:
        rows = [(claim.id, position, _json(claim)) for position, claim in enumerate(claims)]
        self._db.executemany("REPLACE INTO claims VALUES (?, ?, ?)", rows)

    def result(self, claim: str) -> Result | None:
        return self._decoded("SELECT json FROM results WHERE claim = ?", claim, Result)

    def results(self) -> list[Result]:
        return list(self.each_result())

    def each_result(self) -> Iterator[Result]:
        """In input order, and one at a time: a large run's would not fit in memory."""
        return self.each_result_as(Result)

    def each_result_as(self, kind: type[T]) -> Iterator[T]:
        """`kind` has those of a result's fields that are worth decoding."""
        return filter(None, (self._decoded("SELECT json FROM results WHERE claim = ?", x, kind) for x in self.ids()))

    def finish(self, result: Result) -> Result:
        """Stores the result, with the usage of every attempt at its claim."""
        spend = self.spend(result.id)
        roots = f"SELECT total(end_ns - start_ns) FROM spans WHERE claim = ? AND parent_id IS NULL AND {OWN}"
        usage = msgspec.structs.replace(
            spend.usage,
            cost=spend.cost and round(spend.cost, 9),
            seconds=round(self._one(roots, result.id)[0] / 1e9, 3),
        )
        result = msgspec.structs.replace(result, usage=usage)
        self._db.execute("REPLACE INTO results VALUES (?, ?)", (result.id, result.to_json()))
        return result

    def spend(self, claim: str | None = None) -> Spend:
        """What one claim has used, or the whole run."""
        sums = ", ".join(f"sum({name})" for name in Spend.__struct_fields__)
        query = f"SELECT {sums} FROM spend"
        row = self._one(query) if claim is None else self._one(f"{query} WHERE claim = ?", claim)
        return Spend(**{name: x for name, x in zip(Spend.__struct_fields__, row, strict=True) if x is not None})

    def has_answers(self) -> bool:
        """Whether any claim has been finished, or any model or search provider has answered."""
        finished = self._one("SELECT 1 FROM results WHERE json_extract(json, '$.status') != 'failed'")
        return bool(finished or self.spend().calls or self.spend().searches)

    def is_new(self) -> bool:
        return not self._one("SELECT 1 FROM spans")

    def start_over(self) -> None:
        for table in ("meta", "results", "notes", "spans", "blobs", "spend"):
            self._db.execute(f"DELETE FROM {table}")

    def recall(self, key: str) -> bytes | None:
        row = self._one("SELECT data FROM spans JOIN blobs ON digest = response WHERE key = ? AND error IS NULL", key)
        return self._unpacked(row[0]) if row else None

    def commit(self, claim: str, commit: Commit) -> bytes | None:
        """Idempotent. Returns the earlier response to the same effect, if there is one: that one stands."""
        span = commit.span
        earlier = self.recall(commit.key) if commit.key else None
        added = self._db.execute(
            "INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(span.span_id, span.trace_id, span.parent_id, claim, span.name, span.start, span.end),
                span.error or (None if earlier is None else OUTRUN),
                *(
                    _json(span.attributes),
                    commit.key,
                    *(x and self.put_blob(x) for x in (commit.request, commit.response)),
                ),
            ),
        )
        if added.rowcount and commit.spend:
            self._db.execute(_ADD_SPEND, (claim, *msgspec.structs.astuple(commit.spend)))
        return earlier

    def spans(self, claim: str | None = None) -> Iterator[tuple[str, Span]]:
        """Those of one claim or of all, in the order committed, each after the id of its claim."""
        columns = "claim, trace_id, span_id, parent_id, name, start_ns, end_ns, error, attributes"
        where, values = ("", ()) if claim is None else ("WHERE claim = ?", (claim,))
        with self._reading():
            for owner, *fields, labels in self._db.execute(
                f"SELECT {columns} FROM spans {where} ORDER BY rowid", values
            ):
                named = dict(zip(Span.__struct_fields__, fields, strict=False))
                yield owner, Span(**named, attributes=msgspec.json.decode(labels))

    def note(self, claim: str, name: str, kind: type[T]) -> T | None:
        with self._reading():
            return wire.decode(self.blob(digest), kind) if (digest := self.note_digest(claim, name)) else None

    def note_digest(self, claim: str, name: str) -> str | None:
        row = self._one("SELECT body FROM notes WHERE claim = ? AND name = ?", claim, name)
        return row[0] if row else None

    def put_note(self, claim: str, name: str, body: Blob) -> None:
        self.put_notes([claim], name, body)

    def put_notes(self, claims: Iterable[str], name: str, body: Blob) -> None:
        digest = self.put_blob(body)
        self._db.executemany("REPLACE INTO notes VALUES (?, ?, ?)", [(claim, name, digest) for claim in claims])

    def adopt(self, spans: Iterable[Sequence[object]], blobs: Iterable[Blob]) -> None:
        """Adds rows of another record, as they lie there."""
        self._db.executemany("INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", spans)
        for blob in blobs:
            self.put_blob(blob)

    def blob(self, digest: str) -> bytes:
        if not (row := self._one("SELECT data FROM blobs WHERE digest = ?", digest)):
            raise DamagedRecordError(self.path, "a part of it is missing")
        return self._unpacked(row[0])

    def put_blob(self, blob: Blob) -> str:
        self._db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (blob.digest, blob.packed))
        return blob.digest

    def _one(self, query: str, *values: object) -> Any:
        with self._reading():
            return self._db.execute(query, values).fetchone()

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._reading():
            return self._db.execute(query, values).fetchall()

    def _decoded(self, query: str, key: str, kind: type[T]) -> T | None:
        with self._reading():
            return msgspec.json.decode(row[0], type=kind) if (row := self._one(query, key)) else None

    def _unpacked(self, data: bytes) -> bytes:
        with self._reading():
            return zlib.decompress(data)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        """SQLite has no checksums, so damage also shows as a value of the wrong type, or one that cannot be decoded."""
        try:
            yield
        except (sqlite3.DatabaseError, zlib.error, ValueError, TypeError) as error:
            if isinstance(error, sqlite3.DatabaseError) and not _is_damage(error):
                raise InputError(
                    f"{self.path / FILE} cannot be read: {error}. Check its disk, and try again."
                ) from None
            raise DamagedRecordError(self.path, str(error)[:200]) from None


def unwritable(folder: Path, error: Exception) -> RecordError:
    if isinstance(error, sqlite3.DatabaseError) and _is_damage(error):
        error = DamagedRecordError(folder, error)
    if isinstance(error, DamagedRecordError):
        return RecordError(str(error))
    why = error.strerror if isinstance(error, OSError) else error
    return RecordError(f"{folder} cannot be written: {why}. If the disk is full, make room and repeat the command.")


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """As against trouble with the disk. A missing table is a plain error, and text that is not UTF-8 has no code."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
