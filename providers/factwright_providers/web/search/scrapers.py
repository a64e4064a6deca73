"""Keyless search through ddgs.

Its engines are driven one by one, because `DDGS.text` reports a block as "no results" and may pick
engines that we must not use.
"""

import asyncio
import dataclasses
import functools
import itertools
import math
import re
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from yarl import URL

from factwright_core.domain.pages import Hit
from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import SearchWeb
from factwright_providers.web.errors import ServiceError, UnavailableError, WebError
from factwright_providers.web.search import locales
from factwright_providers.web.search.paging import HitCollector, with_site_operators
from factwright_providers.web.service import Service
from factwright_providers.web.transport import Reply

if TYPE_CHECKING:
    from ddgs.base import BaseSearchEngine

ENGINES = ("duckduckgo", "mojeek")

_BLOCKS = (202, 403, 418, 429)
_CHALLENGE = re.compile(r"captcha|anomaly", re.I)
_PAUSE = 20
_LONGEST_QUERY = 499


class Scrapers:
    def __init__(self) -> None:
        self._order = list(ENGINES)

    async def search(self, request: SearchWeb, service: Service, pacer: Pacer, collector: HitCollector) -> None:
        """Asks engines in turn until one has hits. One that fails goes to the back of the queue."""
        errors: dict[str, WebError] = {}
        for name in tuple(self._order):
            try:
                await _search(name, request, service, pacer, collector)
            except WebError as error:
                errors[name] = error
                self._order.remove(name)
                self._order.append(name)
            if collector.hits:
                return
        if errors:
            blocked = any(isinstance(e, ServiceError) and e.outcome == "throttled" for e in errors.values())
            detail = "; ".join(f"{name}: {error}" for name, error in errors.items())
            raise ServiceError("throttled" if blocked else "failed", detail)


async def _search(name: str, request: SearchWeb, service: Service, pacer: Pacer, collector: HitCollector) -> None:
    engine = await asyncio.to_thread(_engine, name, service.http.timeout)
    pace = dataclasses.replace(service.pace, key=f"ddgs:{name}", attempts=1, pause=_PAUSE, throttles=_BLOCKS)
    payload = _payload(engine, request, 1)
    for following in itertools.count(2):
        reply = await pace.send(pacer, functools.partial(asyncio.to_thread, _ask, engine, payload))
        if reply.status != 200:
            raise ServiceError("throttled" if reply.status in _BLOCKS else "failed", f"HTTP {reply.status}")
        text = reply.body.decode()
        hits = await asyncio.to_thread(_hits, engine, text)
        if not hits and _CHALLENGE.search(text) and not _CHALLENGE.search(request.query):
            await pacer.pause(pace.key, _PAUSE)
            raise ServiceError("throttled", "it asks for a CAPTCHA")
        if not collector.add(hits):
            return
        if name == "duckduckgo":
            payload = await asyncio.to_thread(_next_form, text, payload)
        else:
            payload = _payload(engine, request, following)
        if not payload:
            return


def _engine(name: str, timeout: float) -> "BaseSearchEngine[Any]":
    from ddgs.engines import ENGINES as INSTALLED

    if name not in INSTALLED["text"]:
        raise UnavailableError("this version of ddgs has disabled it")
    return INSTALLED["text"][name](timeout=math.ceil(timeout))


def _payload(engine: "BaseSearchEngine[Any]", request: SearchWeb, page: int) -> dict[str, str]:
    country = locales.country(request.language)
    room = _LONGEST_QUERY - len(with_site_operators(replace(request, query="")))
    return engine.build_payload(
        query=with_site_operators(replace(request, query=request.query[:room])),
        region=f"{country}-{locales.language(request.language)}" if country else "wt-wt",
        safesearch="moderate",
        timelimit=f"1990-01-01..{request.until}" if request.until else None,
        page=page,
    )


def _next_form(text: str, sent: dict[str, str]) -> dict[str, str]:
    """What DuckDuckGo's button for the next page would send, or nothing if there is no such button.

    The form has a token, `vqd`, which ddgs leaves out. DuckDuckGo blocks whoever asks for a later page without it.
    """
    from lxml import html

    further = "//form[.//input[@name='vqd'] and .//input[@name='s']/@value > $offset]"
    for form in html.fromstring(text).xpath(further, offset=float(sent.get("s", 0))):
        # `b` marks a first page. The region and the dates must hold for every page.
        return {name: value for name, value in sent.items() if name != "b"} | dict(form.form_values())
    return {}


def _ask(engine: "BaseSearchEngine[Any]", payload: dict[str, str]) -> Reply:
    from ddgs.exceptions import DDGSException, TimeoutException

    sent = {"params" if engine.search_method == "GET" else "data": payload}
    try:
        response = engine.http_client.request(engine.search_method, engine.search_url, **sent)
    except DDGSException as error:
        raise UnavailableError("timed out" if isinstance(error, TimeoutException) else "no connection") from None
    return Reply(URL(engine.search_url), response.status_code, response.text.encode())


def _hits(engine: "BaseSearchEngine[Any]", text: str) -> list[Hit]:
    from lxml.etree import LxmlError

    try:
        results = engine.post_extract_results(engine.extract_results(text))
    except (LxmlError, ValueError):
        raise ServiceError("failed", "the reply is not a page of results") from None
    return [Hit(url=result.href, title=result.title, snippet=result.body) for result in results if result.href]
