"""A record that is only read: to score it, or to start another run from it."""

import contextlib
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from factwright_core.domain import pipeline
from factwright_core.domain.dossiers import Dossier, State
from factwright_core.domain.labels import Scheme
from factwright_core.errors import InputError
from factwright_core.messages.journal import Blob
from factwright_record.store import DOSSIER, INHERITED, OUTRUN, OWN, PIPELINE, Store

UNREADABLE = (InputError, sqlite3.DatabaseError, msgspec.DecodeError)
"""What reading a damaged record raises."""

_DIGEST = re.compile(rb"\xd9\x20([0-9a-f]{32})")
"""How a blob's digest looks inside MessagePack."""


class Row(NamedTuple):
    """A line of the `spans` table, with its attributes decoded."""

    span_id: str
    trace_id: str
    parent_id: str | None
    claim: str
    name: str
    start: int
    end: int
    error: str | None
    attributes: dict[str, Any]
    key: str | None
    request: str | None
    response: str | None

    @property
    def step(self) -> str | None:
        return self.attributes.get("factwright.step")


class RunReader(Store):
    """Leaves the folder as it is, byte for byte, and works while the run goes on or on a read-only disk."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._db.execute("PRAGMA query_only = ON")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _address(self, path: Path) -> str:
        # A read-only connection leaves the log's files behind, and the last ordinary one folds a log into the file.
        if path.with_name(f"{path.name}-wal").exists():
            return f"{super()._address(path)}?mode=ro"
        return super()._address(path) + ("" if self._takes_locks(path) else "?immutable=1")

    def _takes_locks(self, path: Path) -> bool:
        """They need files beside the record, and keep a long reading whole if the run is resumed meanwhile."""
        return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)

    def back_up(self, path: Path) -> None:
        """Writes the record as it is at this moment to a file of its own."""
        with contextlib.closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            self._db.backup(copy)

    def scheme(self) -> Scheme:
        if (scheme := self.meta("scheme", Scheme)) is None:
            raise InputError(f"{self.path} holds no checked claims. Give a folder that `factwright run` made.")
        return scheme

    def fingerprint(self) -> str:
        """Tells this run from any other, and stays the same as it grows or moves."""
        first = self._one(f"SELECT span_id FROM spans WHERE {OWN} ORDER BY rowid LIMIT 1")
        # A replay that only restored results has no span of its own.
        first = first or self._one("SELECT span_id FROM spans WHERE claim IN (SELECT claim FROM results) LIMIT 1")
        return str(first[0]) if first else ""

    def notes(self, claim: str) -> dict[str, bytes]:
        """By name, in the order written."""
        rows = self._all("SELECT name, body FROM notes WHERE claim = ? ORDER BY rowid", claim)
        return {name: self.blob(digest) for name, digest in rows}

    def states(self, claim: str) -> list[State]:
        """The planner's state after no iteration, after one, and so on, without what a longer attempt left behind."""
        found: list[State] = []
        for (name,) in self._all("SELECT name FROM notes WHERE claim = ? ORDER BY rowid", claim):
            if name == f"iteration-{len(found)}" and (state := self.note(claim, name, State)):
                found.append(state)
        return found

    def dossier(self, claim: str) -> Dossier | None:
        """As it was given to the judge, or else as far as it has got."""
        return self.note(claim, DOSSIER, Dossier) or next((x.dossier for x in reversed(self.states(claim))), None)

    def pipelines(self, claims: Iterable[str]) -> dict[str, pipeline.Versions]:
        """For each of these claims, the versions of the pipeline that checked it."""
        return {claim: self.note(claim, PIPELINE, pipeline.Versions) or pipeline.UNSTATED for claim in claims}

    def sources(self) -> list[tuple[str, str]]:
        """Each kind of search that was made, with its provider, in the order of first use."""
        return self._all(
            """SELECT json_extract(attributes, '$."factwright.effect"') AS effect,
                      json_extract(attributes, '$."gen_ai.data_source.id"') AS source
               FROM spans WHERE name LIKE 'retrieval %' AND key IS NOT NULL GROUP BY 1, 2 ORDER BY min(start_ns)"""
        )

    def end(self, claim: str) -> int | None:
        """When its last attempt ended, in nanoseconds since the epoch."""
        row = self._one("SELECT end_ns FROM spans WHERE claim = ? AND parent_id IS NULL ORDER BY rowid DESC", claim)
        return row[0] if row else None

    def rows(self, claim: str) -> list[Row]:
        """The claim's spans of every attempt, in the order committed."""
        return self._rows("claim = ?", claim)

    def answered(self, key: str) -> Row | None:
        return next(iter(self._rows("key = ? AND error IS NULL", key)), None)

    def attempts(self, claim: str, key: str, step: str) -> list[Row]:
        """The tries at one effect in one step of the claim's last attempt, which is the one that gave its result."""
        last = f"SELECT trace_id FROM spans WHERE claim = ?1 AND parent_id IS NULL AND {OWN} ORDER BY rowid DESC"
        rows = self._rows(f"claim = ?1 AND key = ?2 AND trace_id = ({last})", claim, key)
        return [row for row in rows if row.step == step and row.error != OUTRUN]

    def copy_spans(self, child: Store, rows: Iterable[Row], notes: Iterable[bytes] = ()) -> None:
        """Copies spans, with the answers that they reused and every blob that they or the `notes` refer to."""
        rows = list(rows)
        reused = {row.attributes.get("factwright.reused") for row in rows} - {row.key for row in rows}
        rows += filter(None, (self.answered(key) for key in reused if key))
        wanted = {digest for row in rows for digest in (row.request, row.response) if digest}
        marked = [
            (*row[:8], msgspec.json.encode({**row.attributes, INHERITED: True}).decode(), *row[9:]) for row in rows
        ]
        child.adopt(marked, self.blobs(notes, wanted))

    def blobs(self, named_in: Iterable[bytes], wanted: Iterable[str] = ()) -> Iterator[Blob]:
        """With those that they name in turn."""
        digests = {*wanted, *(digest.decode() for body in named_in for digest in _DIGEST.findall(body))}
        waiting = list(digests)
        while waiting:
            if row := self._one("SELECT digest, data FROM blobs WHERE digest = ?", waiting.pop()):
                yield Blob(*row)
                named = {digest.decode() for digest in _DIGEST.findall(self._unpacked(row[1]))} - digests
                digests |= named
                waiting += named

    def _rows(self, condition: str, *values: str) -> list[Row]:
        rows = self._all(f"SELECT * FROM spans WHERE {condition} ORDER BY rowid", *values)
        with self._reading():
            return [Row._make((*row[:8], msgspec.json.decode(row[8]), *row[9:])) for row in rows]
