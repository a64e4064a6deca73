"""robots.txt as RFC 9309 reads it, fetched once for each site however many pages ask."""

import asyncio
import dataclasses
import time
from collections.abc import Awaitable, Callable

from protego import Protego
from yarl import URL

from factwright_core.runtime.tasks import cancel
from factwright_providers.web.errors import ForbiddenError, OutageError, WebError
from factwright_providers.web.service_config import PRODUCT
from factwright_providers.web.transport import Reply

MAX_BYTES = 512 * 1024

_KEEP_RULES = 24 * 3600
_KEEP_FAILURE = 30
_SITES = 4096
_LONGEST_CRAWL_DELAY = 30

Get = Callable[[URL], Awaitable[Reply]]


@dataclasses.dataclass(frozen=True)
class _Entry:
    rules: Protego | WebError
    expires: float


class Robots:
    def __init__(self) -> None:
        self._sites: dict[URL, asyncio.Task[_Entry]] = {}

    async def check(self, url: URL, get: Get) -> float:
        """Raises unless `url` may be fetched. Returns the seconds that the site wants between requests."""
        site = url.origin()
        task = self._sites.pop(site, None)
        if task is None or _is_stale(task):
            task = asyncio.create_task(_load(site, get))
        self._sites[site] = task
        if len(self._sites) > _SITES:
            del self._sites[next(iter(self._sites))]
        rules = (await asyncio.shield(task)).rules  # One page's cancellation must not fail the others.
        if isinstance(rules, WebError):
            raise type(rules)(*rules.args)
        if not rules.can_fetch(str(url), PRODUCT):
            raise ForbiddenError("robots.txt disallows it")
        return min(rules.crawl_delay(PRODUCT) or 0, _LONGEST_CRAWL_DELAY)

    async def close(self) -> None:
        await cancel(self._sites.values())
        self._sites.clear()


def _is_stale(task: asyncio.Task[_Entry]) -> bool:
    if not task.done():
        return False
    return task.cancelled() or task.exception() is not None or task.result().expires <= time.monotonic()


async def _load(site: URL, get: Get) -> _Entry:
    try:
        reply = await get(site.with_path("/robots.txt"))
        if reply.status == 429 or reply.status >= 500:
            raise OutageError(f"HTTP {reply.status} for robots.txt")
    except WebError as error:
        # An outage is told only to the pages that were waiting for the file.
        return _Entry(error, time.monotonic() + (0 if error.passing else _KEEP_FAILURE))
    text = reply.body.decode("utf-8-sig", errors="ignore") if reply.status < 300 else ""
    return _Entry(await asyncio.to_thread(Protego.parse, text), time.monotonic() + _KEEP_RULES)
