"""Searching and reading: the same replies serve a corpus and the web."""

import datetime
from typing import Literal

import msgspec

from factwright_core.domain.pages import Hit, Page
from factwright_core.messages.encoders import Vectors
from factwright_core.messages.wire import Effect


class Results(msgspec.Struct, frozen=True, kw_only=True):
    outcome: Literal["ok", "empty", "throttled", "refused", "failed"]
    """`refused` is a bad key or spent credit; `failed` an outage or an unreadable reply."""
    hits: tuple[Hit, ...] = ()
    detail: str = ""
    skipped: bool = False
    """It is `throttled` because it was withdrawn while it waited for its turn."""

    @property
    def answered(self) -> bool:
        return self.outcome in ("ok", "empty")


class EmbeddedPassages(msgspec.Struct, frozen=True):
    texts: tuple[str, ...]
    vectors: Vectors


class Fetched(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    page: Page | None = None
    """`page.url` is where the text really came from, without any archive prefix."""
    problem: str = ""
    """Why there is no page, or why an archived copy stands in for it."""
    redirects: tuple[str, ...] = ()
    """Every address that the request passed through. An archive's short link is followed by its original."""
    archived: datetime.date | None = None
    """The day of the snapshot or revision, when the text is not today's."""
    passages: EmbeddedPassages | None = None
    """Those of a page that the index holds, so that they need not be embedded again."""
    passing: bool = False
    """Whether the problem may pass, so that a later request could get more."""
    not_text: bool = False
    """The problem is that it is no document. It may be a picture or a recording."""


class SearchWeb(Effect[Results], frozen=True, kw_only=True):
    role = "web"

    provider: str
    query: str
    language: str = "en"
    limit: int = 10
    until: datetime.date | None = None
    """The last day wanted. Providers take it as a hint; the caller checks again."""
    domains: tuple[str, ...] = ()
    """Search only these sites."""

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span(self.provider, self.query)


class FetchPage(Effect[Fetched], frozen=True, kw_only=True):
    role = "web"
    scope = "run"

    url: str
    as_of: datetime.date | None = None
    """Read the page as it stood at the end of this day, from an archive or a revision history."""


class ReadFile(Effect[Fetched], frozen=True, kw_only=True):
    """A document in the record."""

    role = "web"
    scope = "run"

    digest: str
    suffix: str


class SearchCorpus(Effect[Results], frozen=True, kw_only=True):
    role = "index"

    query: str
    limit: int = 10
    until: datetime.date | None = None
    since: datetime.date | None = None
    domains: tuple[str, ...] = ()
    """Search only these sites."""
    literal: bool = False
    """The words were chosen to be on the page, so they count as much as their meaning."""

    def span(self) -> tuple[str, dict[str, str]]:
        return retrieval_span("corpus", self.query)


class ReadCorpus(Effect[Fetched], frozen=True, kw_only=True):
    role = "index"
    scope = "run"

    url: str
    claim: str | None = None
    """Whose file of the knowledge store to look in first. Being in the key, it keeps that page from other claims."""


def retrieval_span(source: str, query: str) -> tuple[str, dict[str, str]]:
    return f"retrieval {source}", {
        "gen_ai.operation.name": "retrieval",
        "gen_ai.data_source.id": source,
        "gen_ai.retrieval.query.text": query,
    }
