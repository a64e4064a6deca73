"""An owner's checks, newest first, those that have not ended too."""

import itertools
import unicodedata
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, select

from factwright_core.domain.results import EditorsRating, Revision
from factwright_serving.endpoint.replies import CheckStatus
from factwright_serving.endpoint.state import checks, jobs, tables

SIZE = 25

_CHECKS, _SUMMARIES = tables.checks.c, tables.summaries.c
_NEWEST_FIRST = (
    select(_CHECKS.id, _CHECKS.status, _CHECKS.created, _CHECKS.ended, _SUMMARIES.claim, _SUMMARIES.parent)
    .join(tables.summaries)
    .order_by(_CHECKS.created.desc())
)


class HistoryEntry(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    claim: str
    status: CheckStatus
    created: float
    """In seconds since the epoch."""
    parent: str | None
    job: str | None = None
    """One that waits for it."""
    given: str | None = None
    """The verdict's label."""
    rating: EditorsRating | None = None
    revision: Revision | None = None


class History(msgspec.Struct, frozen=True):
    entries: list[HistoryEntry]
    more: bool
    size: int


def page(db: Connection, owner: str, search: str, offset: int, parent: str | None) -> History:
    """Those whose claim has every word of `search`. SQLite knows the case of ASCII letters only, so Python looks."""
    query = _NEWEST_FIRST.where(_CHECKS.owner == owner, *([_SUMMARIES.parent == parent] if parent else []))
    words = _folded(search).split()

    def matches(stored: bytes) -> bool:
        claim = _folded(stored.decode()) if words else ""
        return all(word in claim for word in words)

    with db.execute(query.execution_options(yield_per=500)) as rows:
        found = list(itertools.islice((row for row in rows if matches(row.claim)), offset, offset + SIZE + 1))
    return History([_entry(db, row) for row in found[:SIZE]], len(found) > SIZE, SIZE)


def rated(db: Connection, owner: str) -> list[checks.Entry]:
    """The revisions that carry a person's rating."""
    revisions = _CHECKS.id.in_(select(_SUMMARIES.check_id).where(_SUMMARIES.parent.is_not(None)))
    ended = checks.entries(db, _CHECKS.owner == owner, revisions, _CHECKS.status.in_(("done", "partial")))
    return [entry for entry in ended if checks.result(db, entry.id).rating]


def _entry(db: Connection, row: Row[*tuple[Any, ...]]) -> HistoryEntry:
    entry = HistoryEntry(id=row.id, claim=row.claim.decode(), status=row.status, created=row.created, parent=row.parent)
    if not row.ended:
        return replace(entry, job=next(iter(jobs.awaiting(db, row.id)), None))
    result = checks.result(db, row.id)
    given = result.verdict.label if result.verdict else None
    return replace(entry, given=given, rating=result.rating, revision=result.revision)


def _folded(text: str) -> str:
    """Without case, accents or vowel marks."""
    return "".join(x for x in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(x))
