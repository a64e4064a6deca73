"""A search engine that speaks as SearXNG does, the sites that it finds, and an archive that has nothing."""

import asyncio
import random

from aiohttp import web

from factwright_bench.load import pages, prose, workload
from factwright_bench.load.counts import Counts
from factwright_providers.web.service_config import hits_a_request

_ROBOTS = "User-agent: *\nDisallow: /admin/\nDisallow: /login\nAllow: /\n"


class WebServer:
    def __init__(self, counts: Counts, compression: float) -> None:
        self._counts, self._compression = counts, compression
        self.sites: list[str] = []
        """The base addresses that it listens at."""
        self.app = web.Application()
        self.app.router.add_get("/search", self._search)
        self.app.router.add_get("/{provider}/search", self._search)
        self.app.router.add_get("/robots.txt", self._robots)
        self.app.router.add_get("/news/{name}", self._page)

    async def _search(self, request: web.Request) -> web.Response:
        query, number = request.query["q"], request.query["pageno"]
        provider = request.match_info.get("provider", "")
        self._counts.note(f"{query} {number}")
        await asyncio.sleep(workload.SEARCH_SECONDS / self._compression)
        self._counts.searches += 1
        chance = random.Random(f"{query} {number}{provider}")
        return web.json_response({"results": [self._hit(chance) for _ in range(hits_a_request(provider))]})

    def _hit(self, chance: random.Random) -> dict[str, str]:
        title, suffix = prose.headline(chance), ".pdf" if chance.random() < workload.PDF else ""
        slug = "-".join(word for word in title.lower().split() if word.isalpha())
        return {
            "url": f"{chance.choice(self.sites)}/news/{slug}-{chance.getrandbits(40):010x}{suffix}",
            "title": title,
            "content": prose.sentences(chance, 2)[:160],
            "publishedDate": pages.PUBLISHED,
        }

    async def _robots(self, request: web.Request) -> web.Response:
        return web.Response(text=_ROBOTS)

    async def _page(self, request: web.Request) -> web.Response:
        self._counts.note(str(request.url))
        self._counts.pages += 1
        fate = pages.fate(request.path)
        seconds = 2 * workload.FETCH_TIMEOUT if fate == "hangs" else workload.PAGE_SECONDS
        await asyncio.sleep(seconds / self._compression)
        if fate != "served":
            raise web.HTTPForbidden
        body, kind = pages.page(request.path, request.url.host or "")
        return web.Response(body=body, content_type=kind)
