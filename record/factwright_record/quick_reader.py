"""A record that is opened for a moment, by many at once, to show a part of it."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from factwright_record.reader import Row, RunReader
from factwright_record.store import DOSSIER, OWN


class Progress(NamedTuple):
    claims: int
    ended: int
    last: int
    """Grows with every result, a second one for the same claim too."""


class QuickReader(RunReader):
    """Nothing here takes longer for a run with more spans or results."""

    def _takes_locks(self, path: Path) -> bool:
        """Readers that overlap would leave the log's files behind in a finished run."""
        return False

    def progress(self) -> Progress:
        return Progress._make(
            self._one(
                """SELECT (SELECT count(*) FROM claims), (SELECT count(*) FROM results),
                          (SELECT coalesce(max(rowid), 0) FROM results)"""
            )
        )

    def started(self) -> int | None:
        """In nanoseconds since the epoch."""
        first = self._one(f"SELECT start_ns FROM spans WHERE {OWN} ORDER BY rowid LIMIT 1")
        return first[0] if first else None

    def stage(self, claim: str) -> int:
        """Grows with each iteration of the claim's planner, and with its dossier."""
        query = "SELECT count(*) FROM notes WHERE claim = ? AND (name LIKE 'iteration-%' OR name = ?)"
        return int(self._one(query, claim, DOSSIER)[0])

    def row(self, claim: str, span: str) -> Row | None:
        return next(iter(self._rows("span_id = ? AND claim = ?", span, claim)), None)

    def original(self, row: Row) -> Row:
        """The span that holds the request and the response: another, if this one took them from the record."""
        reused = row.attributes.get("factwright.reused")
        return (reused and self.answered(reused)) or row

    def holds(self, digest: str) -> bool:
        return self._one("SELECT 1 FROM blobs WHERE digest = ?", digest) is not None

    def plain(self, digest: str | None) -> Any:
        """A request or a response as dicts and lists, whichever release wrote it."""
        return msgspec.msgpack.decode(self.blob(digest)) if digest else None
