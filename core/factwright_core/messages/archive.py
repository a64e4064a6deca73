"""Searching the desk's earlier fact-checks."""

import datetime

import msgspec

from factwright_core.domain.archive import FactCheck
from factwright_core.messages.retrieval import retrieval_span
from factwright_core.messages.wire import Effect


class Nearby(msgspec.Struct, frozen=True):
    check: FactCheck
    cosine: float
    closeness: float
    """Of its meaning and its words together, in [0, 1]."""


class SearchArchive(Effect[tuple[Nearby, ...]], frozen=True, kw_only=True):
    role = "archive"

    query: str
    limit: int
    until: datetime.date | None = None

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span("archive", self.query)


class SearchArchiveMedia(Effect[tuple[FactCheck, ...]], frozen=True, kw_only=True):
    """The fact-checks that have a confirmed copy of the picture or video."""

    role = "archive"

    digest: str

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span("archive", f"media {self.digest}")
