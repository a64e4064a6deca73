"""A desk's fact-checks in Qdrant, one point each, searchable by meaning and by keyword. Calls block."""

import datetime
import uuid
from collections.abc import Sequence

import numpy as np

from factwright_core import text
from factwright_core.domain.archive import FactCheck
from factwright_core.messages import wire
from factwright_core.messages.archive import Nearby, SearchArchive
from factwright_core.messages.vectors import Matrix
from factwright_providers.index import keywords
from factwright_providers.index.qdrant import Point, Points

_KEYWORD_WEIGHT = 0.2
_CANDIDATES = 50
_STEM = 5


class ArchiveIndex:
    def __init__(self, points: Points) -> None:
        self._points = points
        self.checks: dict[str, FactCheck] = {}
        """By the ids of their points."""

    def update(self, checks: Sequence[FactCheck]) -> list[FactCheck]:
        """Removes what the archive no longer holds, and returns what the index still lacks."""
        self.checks, held = {_id(check): check for check in checks}, set(self._points.ids())
        if stale := held - self.checks.keys():
            self._points.delete(sorted(stale))
        return [check for key, check in self.checks.items() if key not in held]

    def add(self, checks: Sequence[FactCheck], vectors: Matrix) -> None:
        def point(check: FactCheck, vector: Matrix) -> Point:
            day = (check.published or datetime.date.min).toordinal()
            return Point(_id(check), vector.tolist(), keywords.of_text(_stems(indexed(check))), check.url, day)

        self._points.add([point(*pair) for pair in zip(checks, vectors, strict=True)])

    def search(self, wanted: SearchArchive, vector: Matrix) -> list[Nearby]:
        """Undated ones pass the date."""
        last_day, stems = wanted.until.toordinal() if wanted.until else None, _stems(wanted.query)
        cosines = self._points.nearest(vector.tolist(), _CANDIDATES, last_day)
        words = self._points.nearest(keywords.of_query(stems), _CANDIDATES, last_day) if stems else {}
        if others := sorted(words.keys() - cosines.keys()):
            cosines |= {key: float(np.dot(row, vector)) for key, row in self._points.meanings(others).items()}
        best = max(words.values(), default=0) or 1

        def nearby(key: str) -> Nearby:
            closeness = (max(0, cosines[key]) + _KEYWORD_WEIGHT * words.get(key, 0) / best) / (1 + _KEYWORD_WEIGHT)
            return Nearby(self.checks[key], round(cosines[key], 4), round(min(1, closeness), 4))

        found = map(nearby, sorted(cosines.keys() & self.checks.keys()))  # on a server, another process may be ahead
        return sorted(found, key=lambda x: -x.closeness)[: wanted.limit]


def indexed(check: FactCheck) -> str:
    return "\n".join(dict.fromkeys(filter(None, (check.claim, check.title, check.summary))))


def _stems(words: str) -> list[str]:
    return [word if word[0].isdigit() else word[:_STEM] for word in text.keywords(words)]


def _id(check: FactCheck) -> str:
    """A new rating needs no new point."""
    return str(uuid.UUID(wire.digest(wire.encode((check.url, check.published, indexed(check))))))
