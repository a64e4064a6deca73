"""Getting the pages behind hits: from the corpus, the web or an archive, or failing those the snippet."""

import asyncio
import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from factwright_actors.common.leaks import LeakGuard
from factwright_actors.common.source_log import SourceLog
from factwright_actors.search.layout import Layout
from factwright_core import text
from factwright_core.domain.pages import Hit, Page
from factwright_core.domain.results import Evidence, Supplied
from factwright_core.errors import ClaimBudgetError
from factwright_core.messages import wire
from factwright_core.messages.retrieval import Fetched, FetchPage, ReadCorpus
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import cancel, together
from factwright_core.settings import Settings
from factwright_core.text import archive_links

_ENOUGH_PAGES = 4


@dataclass(frozen=True)
class Document:
    page: Page
    kind: Literal["page", "snippet"]
    fetched: Fetched
    supplied: Supplied | None = None
    stored: str | None = None
    """For a page that came with its hit, and so cannot be fetched again: the digest of `fetched` in the record."""

    @functools.cached_property
    def layout(self) -> Layout:
        return Layout(self.page.text, self.page.outline)

    @functools.cached_property
    def _headers(self) -> dict[str, str]:
        return self.page.row_headers()

    def in_context(self, passage: str) -> str:
        return text.in_context(self.page.url, self.page.title, passage, self._headers.get(passage, ""))

    def with_context(self, passage: Evidence) -> Evidence:
        """For a quote of one line."""
        number = self.layout.numbers[passage.quote]
        return replace(passage, context=self.layout.context(number, number))

    def quoted(self, quote: str, relevance: float = 0.0) -> Evidence:
        page = self.page
        return Evidence(
            id="",
            kind=self.kind,
            url=page.url,
            quote=quote,
            headers=self._headers.get(quote, ""),
            title=page.title,
            published=page.published,
            archived=self.fetched.archived,
            relevance=relevance,
            reviews=page.reviews,
            supplied=self.supplied,
        )


async def gather(
    ctx: Context, settings: Settings, hits: Sequence[Hit], guard: LeakGuard, log: SourceLog, *, patient: bool = False
) -> list[Document]:
    fetches = [asyncio.ensure_future(_fetch(ctx, settings, x, guard, log)) for x in hits]
    try:
        awaited = tuple(range(len(hits)))
        if settings.uses_web and hits and not patient:
            held = len({item.url for item in log.dossier.evidence})
            wanted = min(_ENOUGH_PAGES - held, math.ceil(len(hits) / 2))
            awaited = await ctx.decide(
                "slow-pages",
                [hit.url for hit in hits],
                tuple[int, ...],
                lambda: _timely(fetches, wanted, settings.search.patience),
            )
        arrived = dict(zip(awaited, await together(fetches[i] for i in awaited), strict=True))
    finally:
        await cancel(fetches)
    slow = Fetched(problem="too slow, and there was enough to read")
    documents = [_admit(hit, arrived.get(i, slow), guard, log) for i, hit in enumerate(hits)]
    return await together(_kept(ctx, hit, x) for hit, x in zip(hits, documents, strict=True) if x)


async def _kept(ctx: Context, hit: Hit, document: Document) -> Document:
    stored = await ctx.store(wire.encode(document.fetched)) if hit.page else hit.stored
    return dataclasses.replace(document, stored=stored)


async def _timely(fetches: Sequence[asyncio.Future[Fetched]], wanted: int, patience: float) -> tuple[int, ...]:
    """Which fetches end within `patience` seconds, or after that before `wanted` pages have come."""
    _, pending = await asyncio.wait(fetches, timeout=patience)
    while pending and sum(fetch.done() and fetch.result().page is not None for fetch in fetches) < wanted:
        _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
    return tuple(i for i, fetch in enumerate(fetches) if fetch.done())


async def _fetch(ctx: Context, settings: Settings, hit: Hit, guard: LeakGuard, log: SourceLog) -> Fetched:
    url, supplied = hit.url, log.dossier.supplied_at(hit.url)
    if digest := supplied.digest if supplied else hit.stored:
        return wire.decode(await ctx.load(digest), Fetched)
    if hit.page:
        return Fetched(page=hit.page) if hit.page.text else Fetched(problem="its text is empty")
    fetched = Fetched()
    if settings.uses_corpus:
        fetched = await ctx.call(ReadCorpus(url=url, claim=ctx.header.claim if settings.knowledge_store else None))
    if not settings.uses_web:
        return fetched
    try:
        if fetched.page is None:
            fetched = await ctx.call(FetchPage(url=url))
        if guard.changed(fetched) and not guard.route(fetched):
            earlier = await ctx.call(FetchPage(url=url, as_of=guard.cutoff))
            return earlier if earlier.page else fetched
    except ClaimBudgetError as error:
        log.out_of_budget(error)
        return replace(fetched, problem=str(error))
    return fetched


def _admit(hit: Hit, fetched: Fetched, guard: LeakGuard, log: SourceLog) -> Document | None:
    original = fetched.redirects[1] if fetched.redirects[1:] and archive_links.short_link(hit.url) else None
    mark = functools.partial(log.mark, hit.url, original=original)
    if fetched.page and (own := log.dossier.supplied_at(hit.url)):  # no leak policy overrules a person
        mark("read", f"supplied by {own.supplied.by}")
        return Document(replace(fetched.page, url=hit.url), "page", fetched, own.supplied)
    if page := fetched.page:
        if reason := guard.page(hit, fetched):
            mark("blocked", reason)
            return None
        copy = f"from an archived copy of {fetched.archived}" if fetched.archived else ""
        mark("read", "; ".join(filter(None, [copy, page.unread])))
        page = replace(page, url=hit.url, title=page.title or hit.title, published=page.published or hit.published)
        return Document(replace(page, reviews=page.reviews or hit.reviews), "page", fetched)
    if reason := guard.route(fetched):
        mark("blocked", reason)
        return None
    mark("failed", fetched.problem)
    if not hit.snippet or guard.snippet(hit):
        return None
    page = Page(url=hit.url, text=hit.snippet, title=hit.title, published=hit.published, reviews=hit.reviews)
    return Document(page, "snippet", fetched)
