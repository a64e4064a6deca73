"""From a URL to a page: live where possible, and from an archive where not."""

import asyncio
import datetime
from concurrent.futures import ThreadPoolExecutor

import msgspec

from factwright_core.domain.pages import Page
from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import Fetched, FetchPage
from factwright_core.settings.sections import HttpSettings
from factwright_core.text.urls import unwrap
from factwright_providers.reading import UnreadableError, read_document
from factwright_providers.web import revisions, walls, wayback
from factwright_providers.web.errors import OutageError, UnavailableError, WebError
from factwright_providers.web.service import Service
from factwright_providers.web.sites import Sites
from factwright_providers.web.transport import Reply


class Fetcher:
    def __init__(self, http: HttpSettings, sites: Sites, archive: Service, wikipedia: Service) -> None:
        self._http = http
        self._sites = sites
        self._archive = archive
        self._wikipedia = wikipedia
        # Not the loop's own pool, where a queue of long PDFs would hold up DNS.
        # One thread for PDFs and one for the rest: more would only contend for the interpreter.
        self._readers = {pdf: ThreadPoolExecutor(1, thread_name_prefix="reader") for pdf in (True, False)}

    async def fetch(self, request: FetchPage, pacer: Pacer) -> Fetched:
        trail = [request.url]
        try:
            if request.as_of:
                fetched = await self._past(request.url, request.as_of, pacer, trail)
            elif self._http.archive and wayback.linked_stamp(request.url):
                fetched = await self._snapshot(request.url, None, pacer, trail)
            else:
                fetched = await self._present(request.url, pacer, trail)
        except (WebError, UnreadableError) as error:
            fetched = Fetched(problem=str(error), passing=_may_pass(error))
        return msgspec.structs.replace(fetched, redirects=tuple(trail)) if len(trail) > 1 else fetched

    def close(self) -> None:
        for reader in self._readers.values():
            reader.shutdown(wait=False, cancel_futures=True)

    async def _present(self, url: str, pacer: Pacer, trail: list[str]) -> Fetched:
        teaser, passing = None, False
        try:
            reply = await self._sites.get(url, pacer, trail)
            if walls.redirects_to_front_page(self._sites.guard.check_url(url), reply.url):
                raise UnavailableError("it redirects to the front page")
            page = await self._read(reply, str(reply.url) if len(trail) > 1 else url)
            if not (problem := walls.wall(reply.body, page)):
                return Fetched(page=page)
            teaser = page if problem == walls.PAYWALL else None
        except UnavailableError as error:
            problem, passing = str(error), error.passing
        if not self._http.archive:
            return Fetched(page=teaser, problem=problem, passing=passing)
        try:
            copy = await self._snapshot(url, None, pacer, trail)
        except (WebError, UnreadableError) as error:
            return Fetched(page=teaser, problem=f"{problem}; archive: {error}", passing=passing or _may_pass(error))
        if teaser and copy.page and len(copy.page.text) <= len(teaser.text):
            return Fetched(page=teaser, problem=f"{problem}; archive: the snapshot holds no more")
        return msgspec.structs.replace(copy, problem=problem)

    async def _past(self, url: str, as_of: datetime.date, pacer: Pacer, trail: list[str]) -> Fetched:
        original, outage = unwrap(url), None
        if article := revisions.article(self._sites.guard.check_url(original), self._wikipedia):
            try:
                return await revisions.read_revision(self._wikipedia, pacer, original, *article, as_of)
            except WebError as error:
                if not self._http.archive:
                    raise
                outage = error if error.passing else None
        try:
            return await self._snapshot(url, as_of, pacer, trail)
        except (WebError, UnreadableError) as error:
            if outage:
                raise OutageError(f"{outage}; archive: {error}") from None
            raise

    async def _snapshot(self, url: str, as_of: datetime.date | None, pacer: Pacer, trail: list[str]) -> Fetched:
        if not self._http.archive:
            raise UnavailableError("only the archive could have it, and `http.archive` is off")
        checked = self._sites.guard.check_url(unwrap(url))
        if await self._sites.is_private(checked) and "wayback" not in self._http.endpoints:
            raise UnavailableError("a private address is not disclosed to the public archive")
        original = str(checked)
        found = await wayback.snapshot(self._archive, pacer, original, trail, as_of, wayback.linked_stamp(url))
        page = await self._read(found.reply, unwrap(url) if found.url == original else found.url)
        if (problem := walls.wall(found.reply.body, page)) not in ("", walls.PAYWALL):
            raise UnavailableError("the snapshot is of a bot check")
        return Fetched(page=page, archived=found.day, problem=problem)

    async def _read(self, reply: Reply, url: str) -> Page:
        loop, reader = asyncio.get_running_loop(), self._readers[reply.body.startswith(b"%PDF")]
        page = await loop.run_in_executor(reader, read_document, reply.body, url, reply.content_type)
        return msgspec.structs.replace(page, url=unwrap(url))


def _may_pass(error: Exception) -> bool:
    return isinstance(error, WebError) and error.passing
