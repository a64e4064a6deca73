"""Putting queries to the corpus and the web's providers, and making one list of what they return."""

import collections
import datetime
import itertools
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factwright_actors.common import provider_searches
from factwright_actors.common.provider_searches import ProviderSearch
from factwright_actors.common.source_quality import SourceQuality
from factwright_actors.search.workspace import Workspace
from factwright_core import text
from factwright_core.domain import parts
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Notice
from factwright_core.errors import SearchError
from factwright_core.messages.parts import SearchOwn
from factwright_core.messages.retrieval import Results, SearchCorpus, SearchWeb
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.text import urls

_Request = SearchCorpus | SearchWeb

_ONE_COLLECTION = {"wikipedia", "factcheck"}
"""Providers that are a poor stand-in for a search of the whole web."""
_RESULTS_OF_A_SITE = 5
_RANK_STEP = 0.008
"""What one place in a list of results is worth, on the scale of relevance and standing."""


@dataclass(frozen=True, kw_only=True)
class Query:
    text: str
    language: str
    domains: tuple[str, ...] = ()
    """Search only these sites."""
    since: datetime.date | None = None
    until: datetime.date | None = None

    @property
    def label(self) -> str:
        """The search, as a dossier lists it."""
        days = [f"{word} {day}" for word, day in (("since", self.since), ("until", self.until)) if day]
        return f"{self.text} [{', '.join((self.language, *self.domains, *days))}]"


async def search(ctx: Context, work: Workspace, queries: Sequence[Query], literal: bool) -> dict[Hit, list[str]]:
    """The allowed results, best first, each with the words that found it."""
    log = work.log
    requests = {request: query for query in queries for request in _requests(work, query, literal)}
    answers = await _ask(ctx, work, requests)
    replies = [(x, reply) for x in requests if (reply := answers[x])]
    troubles = {
        f"{request.provider}: {reply.outcome}": reply.detail
        for request, reply in replies
        if isinstance(request, SearchWeb) and not reply.answered
    }
    if troubles and not any(reply.answered for _, reply in replies) and not work.pages:
        raise SearchError("no search succeeded: " + "; ".join(f"{who} ({why})" for who, why in troubles.items()))
    log.notices += [Notice("search_incomplete", f"Some searches were lost ({who}).") for who in troubles]
    log.notices += [Notice(parts.FAILED, why) for who, why in troubles.items() if parts.is_own(who)]

    def known(hit: Hit) -> Hit:
        url = log.known_as(hit.url)
        return hit if hit.exact else replace(hit, url=url)

    lists = [(x.query, [known(hit) for hit in reply.hits if _recent(hit, requests[x].since)]) for x, reply in replies]
    fused = _fuse(lists, work.quality)
    return {hit: fused[hit] for hit in _screen(list(fused), work, literal)}


async def _ask(ctx: Context, work: Workspace, requests: Mapping[_Request, Query]) -> dict[_Request, Results | None]:
    """A corpus finds something for any words, so its answer is never a reason to skip a provider."""
    in_corpus = [x for x in requests if isinstance(x, SearchCorpus)]
    on_web = [x for x in requests if isinstance(x, SearchWeb)]
    general = set(work.settings.providers) - _ONE_COLLECTION or _ONE_COLLECTION
    searches = [
        ProviderSearch(request=x, provider=x.provider, question=requests[x], enough=x.provider in general)
        for x in on_web
    ]
    patience = work.settings.search.patience
    asking: list[Awaitable[Sequence[Results | None]]] = [
        together(map(ctx.call, in_corpus)),
        provider_searches.ask(ctx, searches, work.log, patience, has_pages=bool(work.pages)),
    ]
    return dict(zip([*in_corpus, *on_web], itertools.chain(*await together(asking)), strict=True))


def _requests(work: Workspace, query: Query, literal: bool) -> list[_Request]:
    settings, words, sites = work.settings, query.text, query.domains
    limit = min(settings.search.results, _RESULTS_OF_A_SITE) if sites else settings.search.results
    until = min(filter(None, (work.guard.cutoff, query.until)), default=None)
    corpus = SearchCorpus(query=words, limit=limit, until=until, since=query.since, domains=sites, literal=literal)

    def asking(kind: type[SearchWeb], provider: str) -> SearchWeb:
        return kind(provider=provider, query=words, language=query.language, limit=limit, until=until, domains=sites)

    web = [asking(SearchWeb, x) for x in settings.web_providers if not (sites and x == "factcheck")]
    own: list[_Request] = [corpus] if settings.uses_corpus else []
    own += [asking(SearchOwn, x) for x in settings.own_providers]
    # In the user's own pages, a rule's guess at a site finds nothing better than the same words do without it.
    return [*(own if literal or not sites else []), *(web if settings.uses_web else [])]


def _recent(hit: Hit, since: datetime.date | None) -> bool:
    return not (since and hit.published and hit.published < since)


def _fuse(lists: Sequence[tuple[str, Sequence[Hit]]], quality: SourceQuality) -> dict[Hit, list[str]]:
    """A hit counts by its best place in any list, so each query's finds get a turn, and then by its standing."""
    hits: dict[str, Hit] = {}
    places: dict[str, list[tuple[int, str]]] = collections.defaultdict(list)
    for words, results in lists:
        for place, hit in enumerate(results):
            key = urls.exact(hit.url)
            hits[key] = hits[key].joined(hit) if key in hits else hit
            places[key].append((place, words))

    def worth(key: str) -> tuple[float, int]:
        return quality.of(hits[key].url, hits[key].title) - _RANK_STEP * min(places[key])[0], len(places[key])

    return {
        hits[key]: list(dict.fromkeys(words for _, words in sorted(places[key])))
        for key in sorted(hits, key=worth, reverse=True)
    }


def _screen(hits: Sequence[Hit], work: Workspace, revisit: bool) -> list[Hit]:
    kept = []
    for hit in hits:
        if work.log.settled(hit.url):
            kept += [hit] if revisit and work.number(hit.url) else []
        elif reason := work.guard.hit(hit):
            work.log.mark(hit.url, "blocked", reason)
        else:
            work.log.mark(hit.url, "skipped", "other results were more promising")
            kept.append(hit)
    # Two snippets may match where the pages do not, so a seeming copy is only sent to the back.
    copies = [
        bool(hit.snippet) and any(text.repeats(hit.snippet, other.snippet) for other in kept[:i])
        for i, hit in enumerate(kept)
    ]
    return [hit for _, hit in sorted(zip(copies, kept, strict=True), key=lambda pair: pair[0])]
