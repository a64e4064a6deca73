"""Runs a search with the provider that it names, and says how it went."""

from collections.abc import Awaitable, Callable, Mapping

from msgspec.structs import replace

from factwright_core.domain.pages import Hit
from factwright_core.errors import WithdrawnError, suggest
from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import Results, SearchWeb
from factwright_providers.web.errors import Failure, ServiceError, WebError
from factwright_providers.web.search import factcheck, scrapers, searxng, serper, tavily, wikipedia
from factwright_providers.web.search.paging import HitCollector
from factwright_providers.web.service import Service

Search = Callable[[SearchWeb, Service, Pacer, HitCollector], Awaitable[None]]
"""Adds pages of hits to the collector while it wants more. Raises `WebError` when the service fails."""


class Providers:
    def __init__(self, services: Mapping[str, Service]) -> None:
        self._services = services
        self._searches: dict[str, Search] = {
            "serper": serper.search,
            "tavily": tavily.search,
            "searxng": searxng.search,
            "wikipedia": wikipedia.search,
            "factcheck": factcheck.search,
            "ddgs": scrapers.Scrapers().search,
        }

    async def search(self, request: SearchWeb, pacer: Pacer) -> Results:
        name = request.provider
        if name not in self._searches:
            return Results(outcome="failed", detail=f"No provider {name!r}. {suggest(name, self._searches)}")
        service = self._services[name]
        if service.setup_problem:
            return Results(outcome="refused", detail=service.setup_problem)
        if not request.query.strip() or request.limit < 1:
            return Results(outcome="empty")
        collector = HitCollector(request)
        failure: Failure | None = None
        detail = ""
        try:
            await self._searches[name](request, service, pacer, collector)
        except WithdrawnError as error:
            if not collector.hits:
                return Results(outcome="throttled", detail=f"{name}: {error}", skipped=True)
        except WebError as error:
            failure = error.outcome if isinstance(error, ServiceError) else "failed"
            detail = service.hide_key(f"{name}: {error}")
        hits = tuple(_without_key(hit, service.hide_key) for hit in collector.hits)
        return Results(outcome="ok" if hits else failure or "empty", hits=hits, detail=detail)


def _without_key(hit: Hit, hide: Callable[[str], str]) -> Hit:
    reviews = tuple(replace(x, claim=hide(x.claim), rating=hide(x.rating)) for x in hit.reviews)
    return replace(hit, url=hide(hit.url), title=hide(hit.title), snippet=hide(hit.snippet), reviews=reviews)
