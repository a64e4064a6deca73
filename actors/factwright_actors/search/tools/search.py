"""The search tool: from queries to numbered pages."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from factwright_actors.search import fetching, sourcing
from factwright_actors.search.sourcing import Query
from factwright_actors.search.tools.outputs import Found, Output, Remark
from factwright_actors.search.workspace import Mistake, Workspace
from factwright_core import text
from factwright_core.domain.pages import Hit
from factwright_core.runtime.context import Context
from factwright_core.text import urls

_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z][a-z0-9-]+|[\d.]+(:\d+)?")


class Search(msgspec.Struct, frozen=True):
    """{"words": "...", "site": "", "language": "", "since": "", "until": ""}
    Finds pages, and shows the lines of each that best fit these words. Use a few telling words, as the page's author
    would write them. Put a name or phrase in double quotation marks to find it exactly. The other fields may be
    empty: "site" is a host name to search alone, "language" is the words' two-letter code, and the dates, as
    YYYY-MM-DD, bound the day of publication where it is known."""

    words: str
    site: str = ""
    language: str = ""
    since: str = ""
    until: str = ""

    def query(self, work: Workspace) -> Query:
        if not self.words.strip():
            raise Mistake('A search needs "words".')
        domains = tuple(map(urls.host, self.site.replace(",", " ").split()))
        if not all(map(_DOMAIN.fullmatch, domains)):
            raise Mistake(f'{self.site!r} is not a host name. Give one such as example.org, or leave "site" empty.')
        language = self.language[:2].lower() if re.fullmatch(r"[A-Za-z]{2}(-\w+)?", self.language) else ""
        return Query(
            text=self.words.strip(),
            language=language or work.dossier.claim.language or "en",
            domains=domains,
            since=_day(self.since),
            until=_day(self.until),
        )


@dataclass(frozen=True, kw_only=True)
class Reach:
    """How a reasoner's searches are run."""

    pages_each: int
    """New pages for each search, within `search.pages` for all."""
    literal: bool
    """Its queries are chosen keywords, and not statements with a guess at a site. They may find more in a page that
    it has seen."""


async def run(ctx: Context, work: Workspace, searches: Sequence[Search], reach: Reach) -> list[Output]:
    """A turn's searches are made together, and their results come as one list, best first."""
    remarks, queries = list[Output](), []
    for search in searches:
        try:
            queries.append(_new(work, search.query(work)))
        except Mistake as mistake:
            remarks.append(Remark(str(mistake), mistake=True))
    if not queries:
        return remarks
    work.quality = work.quality.favouring(domain for query in queries for domain in query.domains)
    results = await sourcing.search(ctx, work, queries, reach.literal)
    hits = _first_new(work, results, min(work.settings.search.pages, reach.pages_each * _distinct(queries)))
    unread = [hit for hit in hits if not work.opened(hit.url)]
    for document in await fetching.gather(ctx, work.settings, unread, work.guard, work.log):
        work.admit(document)
    found = [Found(page, results[hit]) for hit in hits if (page := work.opened(hit.url))]
    return [*found, *remarks, *(_shortfalls(queries, found) if reach.literal else ())]


def _shortfalls(queries: Sequence[Query], found: Sequence[Found]) -> Iterator[Remark]:
    """A search by meaning always returns something, so what it has not found must be said."""
    for query in queries:
        pages = [x.page.document.page for x in found if query.text in x.queries]
        if not pages:
            yield Remark(f"Nothing to show for: {query.label}")
        for term in text.exact_terms(query.text) if pages else ():
            if not any(text.has_phrase(f"{page.title} {page.text}", term) for page in pages):
                yield Remark(f'No result has the exact words "{term}".')


def _new(work: Workspace, query: Query) -> Query:
    if query.label.casefold() in map(str.casefold, (*work.dossier.queries, *work.queries)):
        raise Mistake(f"This search has been made already: {query.label}. Try other words, or read a page.")
    work.queries.append(query.label)
    return query


def _distinct(queries: Sequence[Query]) -> int:
    """A query that only adds a word to another finds much the same, and shares its room."""
    wordings = {(text.vocabulary(query.text), query.domains) for query in queries}
    return sum(
        not any(sites == own and other < words and len(words - other) == 1 for other, sites in wordings)
        for words, own in wordings
    )


def _first_new(work: Workspace, hits: dict[Hit, list[str]], count: int) -> list[Hit]:
    """The best hits, until `count` of them are pages that this task has not opened."""
    taken = []
    for hit in hits:
        if not count:
            break
        taken.append(hit)
        count -= work.opened(hit.url) is None
    return taken


def _day(typed: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(typed.strip()) if typed.strip() else None
    except ValueError:
        raise Mistake(f"{typed!r} is not a day. Write it as YYYY-MM-DD, or leave it empty.") from None
